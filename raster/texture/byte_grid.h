#pragma once

#include <cstdint>
#include <span>
#include <vector>

// Whole-grid operations for making occupancy maps. They work a row at a time, which compilers vectorize.

namespace placard::raster {

struct ByteGrid {
  int columns, rows;
  std::vector<std::uint8_t> cells = std::vector<std::uint8_t>(static_cast<std::size_t>(columns) * rows);

  [[nodiscard]] std::uint8_t* row(int j) { return &cells[static_cast<std::size_t>(j) * columns]; }
  [[nodiscard]] const std::uint8_t* row(int j) const { return &cells[static_cast<std::size_t>(j) * columns]; }
};

/// Positions from `low` to `high`, in 1/256 of the step between rows or columns.
struct Stretch {
  int low, high;
};

/// Returns an upper bound on the grid's bilinear interpolation over each rectangle that a stretch of columns
/// and a stretch of rows make.
ByteGrid peaks(const ByteGrid& grid, std::span<const Stretch> columns, std::span<const Stretch> rows);

/// The greater of each cell of `coarse` and those of `fine` that divide it.
ByteGrid merged(ByteGrid coarse, const ByteGrid& fine);

/// Returns the Chebyshev distance from each cell to the nearest that is not zero, up to `farthest`.
ByteGrid distances(ByteGrid marks, int farthest);

}  // namespace placard::raster
