#include "bench/study/advice.h"

#include <algorithm>
#include <cmath>

namespace placard::study {
namespace {

/// Times this close count as the same.
constexpr double kTie = 1.03;

std::size_t recommended_row(const std::vector<SavingsRow>& rows, std::size_t renderer) {
  const auto time_of = [&](const SavingsRow& row) {
    // A row that draws just the quad's fragments can be faster only by chance.
    const bool pays = row.counts.fragments < rows[0].counts.fragments &&
                      row.timings[renderer].median_ms * kTie < rows[0].timings[renderer].median_ms;
    return &row == rows.data() || (pays && !row.any_size && row.timings[0].changed_pixels == 0)
               ? row.timings[renderer].median_ms
               : HUGE_VAL;
  };
  const double fastest = time_of(*std::min_element(
      rows.begin(), rows.end(), [&](const auto& a, const auto& b) { return time_of(a) < time_of(b); }));
  // The rows are sorted from the simplest mesh, so the first that qualifies is the one to recommend.
  return std::find_if(rows.begin(), rows.end(),
                      [&](const SavingsRow& row) { return time_of(row) <= fastest * kTie; }) -
         rows.begin();
}

std::optional<double> pays_from(const std::vector<int>& heights, const std::vector<Timing>& mesh,
                                const std::vector<Timing>& quad) {
  const auto loss = [&](std::size_t k) { return std::log(mesh[k].median_ms * kTie / quad[k].median_ms); };
  std::size_t first = heights.size();
  while (first > 0 && loss(first - 1) < 0) --first;
  if (first == heights.size()) return std::nullopt;
  if (first == 0) return heights[0];
  const double share = loss(first - 1) / (loss(first - 1) - loss(first));
  return heights[first - 1] * std::pow(1.0 * heights[first] / heights[first - 1], share);
}

}  // namespace

void advise(Savings& savings) {
  for (std::size_t k = 0; k < savings.renderers.size(); ++k)
    savings.renderers[k].recommended_row = recommended_row(savings.rows, k);
  for (SweepRow& row : savings.sweep) {
    for (std::size_t k = 0; k < row.timings.size(); ++k)
      row.pays_from.push_back(pays_from(savings.sweep_heights, row.timings[k], savings.sweep[0].timings[k]));
  }
}

}  // namespace placard::study
