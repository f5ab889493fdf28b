#pragma once

#include <cstdint>
#include <vector>

#include "raster/workers.h"

namespace placard::raster {

struct Material;

/// Maps of each image that say where fragments can be dropped unsampled, and where they need no cutout test.
/// They err only towards doing the work. Map k serves quads that read no level deeper than k.
///
/// A map divides the image's range of s and t into equal cells. Each holds two distances, in king's moves: in
/// its low four bits, to the nearest cell in which alpha may matter; in its high four, to the nearest such
/// cell that is not wholly inside the cutout.
struct Occupancy {
  static constexpr int kFarthest = 15;

  /// Map k of every image, one after another from `first_cell`.
  struct Level {
    std::int32_t first_cell, cells, columns, rows;
  };

  std::vector<Level> levels;
  std::vector<std::uint8_t> cells;  ///< With room to read a word at the last.
};

Occupancy occupancy_of(const Material& material, const Workers& workers);

}  // namespace placard::raster
