#pragma once

#include <cstdint>

#include "billboard/formats/table/table_header.h"

namespace placard::io {

/// The numbers in a row's cells, by field.
struct RowNumbers {
  std::array<double, kFieldCount> values;
  std::uint32_t present = 0;  ///< A bit for each field.

  [[nodiscard]] bool has(std::size_t field) const { return (present >> field & 1) != 0; }
  void set(std::size_t field, double value) {
    values[field] = value;
    present |= 1U << field;
  }
};

/// Tells rows of totals and subtotals by their sums.
class Totals {
 public:
  /// Takes each row in turn. `label` is its first cell.
  bool is_total(const RowNumbers& row, std::string_view label);

 private:
  struct Sums {
    std::array<double, kFieldCount> values{};
    std::size_t rows = 0;
  };

  [[nodiscard]] bool sums_up(const Sums& sums, const RowNumbers& row, std::string_view label) const;

  Sums all_, since_last_total_;
  std::array<double, kFieldCount> largest_{};
  bool rows_are_numbered_ = false;
};

}  // namespace placard::io
