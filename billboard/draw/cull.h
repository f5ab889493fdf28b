#pragma once

#include <array>

#include "billboard/prepare/instance_tree.h"
#include "billboard/scene/view.h"
#include "placard/isa.h"

namespace placard::billboard {

/// One row of the matrix from eye offsets to clip space, and how much a layer's cards can add to its value.
struct ClipRow {
  Vec3 gradient;
  double constant = 0;
  double per_side = 0;    ///< The most that one unit along a card's right vector can change it.
  double per_up = 0;      ///< What one unit along the up vector adds, where all cards share that vector.
  double per_any_up = 0;  ///< The most that it can change it, where they do not.
};

/// One tile's frustum, for one layer. The rows for x and y are centred on the tile, so that depth adds little
/// slack to the bounds of anything near it.
struct TileFrustum {
  TileFrustum(const Shape& shape, const View& view, const raster::Box& area);

  const View* view;
  raster::Box area;
  bool pixel_units;
  double snap_reach;  ///< How far the layer's `snap` may move a card's corner, in samples.
  double center_x, center_y;
  ClipRow x, y, depth;  ///< x and y measure pixels from the centre, times w.
};

/// For each node or instance of a batch, the pixels and depths that it can reach in the tile.
struct CullResults : raster::BoxColumns {
  Column<float> nearest;
  Column<float> depth;  ///< An instance's view depth; for a node, no more than that of any instance in it.
};

/// Each returns a bit for each lane that may draw in the tile.
struct CullKernels {
  std::uint32_t (*nodes)(const NodeBatch& nodes, std::size_t count, const TileFrustum& frustum,
                         CullResults& out);
  std::uint32_t (*instances)(const Positions& positions, std::size_t count, const Reach<float>& reach,
                             const TileFrustum& frustum, CullResults& out);
  /// Keeps every instance, and fills only their depths.
  std::uint32_t (*depths)(const Positions& positions, std::size_t count, const TileFrustum& frustum,
                          CullResults& out);
};
CullKernels cull_kernels_for(Isa isa);

}  // namespace placard::billboard
