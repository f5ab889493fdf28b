#pragma once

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

  static Shape of(const Layer& layer);
  [[nodiscard]] bool upright() const {
    return facing == Facing::kAxial || facing == Facing::kAxialPlane || facing == Facing::kFixed;
  }
};

}  // namespace placard::billboard
