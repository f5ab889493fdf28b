#include "billboard/shape.h"

#include "billboard/textures.h"
#include "billboard/vectors.h"

namespace placard::billboard {

Shape Shape::of(const Layer& layer) {
  const Asset& asset = *layer.asset;
  const raster::Placement first = placement_of(asset.images[0], *asset.texture);
  const double height = asset.height.value_or(layer.units == Units::kPixels ? first.height : 1);
  const bool has_axis = layer.facing == Facing::kAxial || layer.facing == Facing::kAxialPlane;
  return {layer.facing,
          has_axis ? unit(layer.axis) : kWorldUp,
          layer.units,
          asset.width.value_or(height * first.width / first.height),
          height,
          asset.bottom,
          static_cast<int>(asset.images.size())};
}

}  // namespace placard::billboard
