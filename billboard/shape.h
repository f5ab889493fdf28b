#pragma once

#include <algorithm>

#include "placard/scene.h"

namespace placard::billboard {

/// How a layer turns an instance into a card, with every default filled in.
struct Shape {
  Facing facing = Facing::kAxial;
  Vec3 axis;  ///< Of unit length: the layer's under the axial modes, otherwise +Y.
  Units units = Units::kWorld;
  double width = 1;
  double height = 1;
  double bottom = 0;
  int image_count = 1;
  /// For a sprite sheet, each frame's width and height. Those above are then the greatest.
  std::vector<std::array<double, 2>> frame_sizes{};

  static Shape of(const Layer& layer);
  [[nodiscard]] bool selects_by_view() const { return image_count > 1 && frame_sizes.empty(); }
  /// For an instance's `image`, which may be kImageByView.
  [[nodiscard]] std::array<double, 2> size_of(int image) const {
    return frame_sizes.empty() ? std::array{width, height} : frame_sizes[std::max(image, 0)];
  }
  [[nodiscard]] bool upright() const {
    return facing == Facing::kAxial || facing == Facing::kAxialPlane || facing == Facing::kFixed;
  }
};

}  // namespace placard::billboard
