#include "billboard/shape.h"

#include "billboard/textures.h"
#include "billboard/vectors.h"

namespace placard::billboard {

Shape Shape::of(const Layer& layer) {
  const Asset& asset = *layer.asset;
  const bool has_axis = layer.facing == Facing::kAxial || layer.facing == Facing::kAxialPlane;
  Shape shape{layer.facing, has_axis ? unit(layer.axis) : kWorldUp, layer.units, 0, 0,
              asset.bottom, static_cast<int>(asset.images.size())};
  for (std::size_t k = 0; k < std::max<std::size_t>(asset.frames.size(), 1); ++k) {
    const raster::Placement image = placement_of(asset.images[k], *asset.texture);
    const double height = asset.height.value_or(layer.units == Units::kPixels ? image.height : 1);
    const double width = asset.width.value_or(height * image.width / image.height);
    shape.width = std::max(shape.width, width);
    shape.height = std::max(shape.height, height);
    if (!asset.frames.empty()) shape.frame_sizes.push_back({width, height});
  }
  return shape;
}

}  // namespace placard::billboard
