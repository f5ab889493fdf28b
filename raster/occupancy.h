#pragma once

#include <cstdint>
#include <vector>

#include "raster/workers.h"

namespace placard::raster {

struct Material;

/// A coarse grid over the unit square, for each image and mip level, that says which fragments can be dropped
/// unsampled and which need no cutout test. It errs only towards doing the work.
struct Occupancy {
  static constexpr int kMayShow = 1;   ///< Alpha may matter here, at this level or on the way to the next.
  static constexpr int kMayBeCut = 2;  ///< The cell is not wholly inside the cutout.
  static constexpr int kCellsPerWord = 16;

  /// (u, v) lies in the cell nearest to (u, v) * (side - 1).
  [[nodiscard]] int side() const { return 1 << side_bits; }

  int side_bits = 0;
  /// Two bits a cell, by image, level, row and column.
  std::vector<std::int32_t> cells;
};

Occupancy occupancy_of(const Material& material, const Workers& workers);

}  // namespace placard::raster
