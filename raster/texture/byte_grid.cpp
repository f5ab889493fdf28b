#include "raster/texture/byte_grid.h"

#include <algorithm>

namespace placard::raster {
namespace {

void raise_to(std::uint8_t* out, const std::uint8_t* values, int count) {
  for (int i = 0; i < count; ++i) out[i] = std::max(out[i], values[i]);
}

/// A polyline is highest at an end of the stretch or at a corner within it. The result is transposed.
ByteGrid peaks_down(const ByteGrid& grid, std::span<const Stretch> stretches) {
  const int columns = grid.columns;
  ByteGrid result{static_cast<int>(stretches.size()), columns};
  std::vector<std::uint8_t> buffer(columns);
  std::uint8_t* highest = buffer.data();
  for (int j = 0; j < result.columns; ++j) {
    std::fill_n(highest, columns, 0);
    for (const int end : {stretches[j].low, stretches[j].high}) {
      const std::uint8_t* before = grid.row(end / 256);
      const std::uint8_t* after = grid.row((end + 255) / 256);
      const auto share = static_cast<std::uint16_t>(end % 256);
      for (int i = 0; i < columns; ++i) {
        const auto sum = static_cast<std::uint16_t>(before[i] * (256 - share) + after[i] * share + 255);
        highest[i] = std::max(highest[i], static_cast<std::uint8_t>(sum >> 8));
      }
    }
    for (int row = stretches[j].low / 256 + 1; row <= stretches[j].high / 256; ++row)
      raise_to(highest, grid.row(row), columns);
    std::uint8_t* out = &result.cells[j];
    for (std::size_t i = 0; i < buffer.size(); ++i) out[i * stretches.size()] = highest[i];
  }
  return result;
}

}  // namespace

ByteGrid peaks(const ByteGrid& grid, std::span<const Stretch> columns, std::span<const Stretch> rows) {
  // A blend of peaks is no less than the peak of the blend, so the axes can be taken one at a time.
  return peaks_down(peaks_down(grid, rows), columns);
}

ByteGrid merged(ByteGrid coarse, const ByteGrid& fine) {
  const int columns = coarse.columns;
  const int step = fine.columns / columns;
  for (int j = 0; j < fine.rows; ++j) {
    std::uint8_t* out = coarse.row(j / (fine.rows / coarse.rows));
    const std::uint8_t* in = fine.row(j);
    if (step == 1) raise_to(out, in, columns);
    for (int k = 0; k < step && step > 1; ++k) {
      for (int i = 0; i < columns; ++i) out[i] = std::max(out[i], in[i * step + k]);
    }
  }
  return coarse;
}

ByteGrid distances(ByteGrid marks, int farthest) {
  // Two sweeps, each taking a row's distances from the row before (Rosenfeld and Pfaltz, 1966). Along a row
  // the reach doubles instead, so that no cell waits for its neighbour.
  const int columns = marks.columns;
  const auto far = static_cast<std::uint8_t>(farthest);
  for (std::uint8_t& cell : marks.cells) cell = cell != 0 ? 0 : far;
  std::vector<std::uint8_t> padded(columns + 2 * farthest, far);
  std::uint8_t* source = &padded[farthest];
  const auto spread = [columns, source](const std::uint8_t* from, std::uint8_t* to, int step) {
    std::copy_n(from, columns, source);
    for (int i = 0; i < columns; ++i) {
      const std::uint8_t nearest = std::min(source[i], std::min(source[i - step], source[i + step]));
      to[i] = std::min(to[i], static_cast<std::uint8_t>(nearest + step));
    }
  };
  for (int j = 0; j < marks.rows; ++j) {
    for (int step = 1; step < farthest; step *= 2) spread(marks.row(j), marks.row(j), step);
    if (j > 0) spread(marks.row(j - 1), marks.row(j), 1);
  }
  for (int j = marks.rows - 1; j > 0; --j) spread(marks.row(j), marks.row(j - 1), 1);
  return marks;
}

}  // namespace placard::raster
