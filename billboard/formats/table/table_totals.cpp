#include "billboard/formats/table/table_totals.h"

#include <bit>
#include <cmath>

#include "billboard/formats/table/csv_numbers.h"

namespace placard::io {
namespace {

bool is_number(std::string_view cell) { return NumberReader(',').read(cell, 1).has_value(); }

bool says_total(std::string_view label) {
  const std::string word = folded(label);
  return contains(word, "total") || contains(word, "gesamt") || word == "sum" || word == "summe" ||
         word == "somme" || word == "suma";
}

}  // namespace

bool Totals::sums_up(const Sums& sums, const RowNumbers& row, std::string_view label) const {
  if (sums.rows < 2) return false;
  bool any_sum = false;
  bool far_beyond_the_rest = false;
  for (std::uint32_t fields = row.present; fields != 0; fields &= fields - 1) {
    const std::size_t field = std::countr_zero(fields);
    const double size = std::abs(row.values[field]);
    // A spreadsheet saves its totals as it shows them, rounded. Other columns than the place may hold means.
    if (std::abs(sums.values[field] - row.values[field]) > 1e-4 * size + 1e-9) {
      if (gives_place(field)) return false;
      continue;
    }
    any_sum = any_sum || size > 0;
    far_beyond_the_rest = far_beyond_the_rest || size > 2 * largest_[field];
  }
  if (!any_sum) return false;
  // On a grid a place may well be the sum of those before it, so something else must set the row apart.
  constexpr std::size_t kRowsPastChance = 10;
  if (is_number(label)) return far_beyond_the_rest && sums.rows >= kRowsPastChance;
  return far_beyond_the_rest || rows_are_numbered_ || says_total(label);
}

bool Totals::is_total(const RowNumbers& row, std::string_view label) {
  if (sums_up(all_, row, label) ||
      (since_last_total_.rows < all_.rows && sums_up(since_last_total_, row, label))) {
    since_last_total_ = {};
    return true;
  }
  if (all_.rows++ == 0) rows_are_numbered_ = is_number(label);
  ++since_last_total_.rows;
  for (std::uint32_t fields = row.present; fields != 0; fields &= fields - 1) {
    const std::size_t field = std::countr_zero(fields);
    all_.values[field] += row.values[field];
    since_last_total_.values[field] += row.values[field];
    largest_[field] = std::max(largest_[field], std::abs(row.values[field]));
  }
  return false;
}

}  // namespace placard::io
