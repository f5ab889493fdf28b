#pragma once

#include <array>
#include <vector>

#include "billboard/view.h"
#include "placard/scene.h"

// What any GPU back end does on the CPU for a frame.

namespace placard::golden {

/// One instance as the vertex shader reads it.
struct GpuInstance {
  std::array<float, 4> position_image;  ///< The position minus the eye, and the image or -1.
  std::array<float, 4> yaw_roll_scale;
  Color tint;
};

/// Consecutive instances of one layer.
struct Run {
  std::size_t layer, first, count;
};

struct DrawList {
  std::vector<std::vector<GpuInstance>> instances;  ///< For each layer, those in view, in drawing order.
  std::vector<Run> runs;  ///< Tested ones from near to far, then blended from far to near.
  /// Rows, for positions relative to the eye. Depth runs from 1 at the near plane to 0, and y points down.
  std::array<std::array<float, 4>, 4> view_projection{};
};

DrawList draw_list_of(const Scene& scene, const billboard::View& view);

}  // namespace placard::golden
