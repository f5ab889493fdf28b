#pragma once

#include <cstdint>
#include <vector>

#include "base/workers.h"
#include "raster/texture/byte_grid.h"

namespace placard::raster {

struct Material;

/// Maps of each image that say where fragments can be dropped unsampled, and where they need no cutout test.
/// They err only towards doing the work. Map 2k serves primitives that read any levels down to k, and map 2k
/// + 1 those that read only k and the level before it.
///
/// A map divides the image's range of s and t into equal cells, each a byte. Bits 0 to 2 are the Chebyshev
/// distance to the nearest cell in which alpha may matter. Bits 4 to 6 are the distance to the nearest such
/// cell that is not wholly inside the cutout. Bits 3 and 7 are flags of the
/// cell itself.
struct Occupancy {
  static constexpr int kFarthest = 7;
  static constexpr int kMayShow = 0x08;
  static constexpr int kMayBeCut = 0x80;
  static constexpr int kEmptyCell = 0;  ///< A cell of no map, with neither flag.

  /// One map's size. Each image has its own copy of `cells` cells, one after another from `first_cell`.
  struct Map {
    std::int32_t first_cell, cells, columns, rows;
  };

  /// The ranges of s and t outside which a map shows nothing. A side is open where the image's border shows.
  struct Window {
    float s_low, s_high, t_low, t_high;
  };

  std::vector<Map> maps;
  std::vector<Window> windows;  ///< Each image's windows lie together, in the order of `maps`.
  std::vector<std::uint8_t> cells;
};

/// Divides an image's range of s and t into equal cells, and marks with 1 those in which one level's filtered
/// alpha may matter.
ByteGrid mark_showing(const Material& material, std::size_t image, int level_number, int map_columns,
                      int map_rows);

/// Unless `by_alpha`, only what lies outside the cutout is dropped, as on a GPU.
Occupancy occupancy_of(const Material& material, bool by_alpha, const base::Workers& workers);

}  // namespace placard::raster
