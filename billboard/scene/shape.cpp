#include "billboard/scene/shape.h"

#include <limits>

#include "base/vectors.h"
#include "billboard/scene/mesh_geometry.h"
#include "billboard/scene/placement.h"

namespace placard::billboard {

Shape Shape::of(const Layer& layer, int samples) {
  const Asset& asset = *layer.asset;
  const bool has_axis = layer.facing == Facing::kAxial || layer.facing == Facing::kAxialPlane;
  const double unit_size = layer.units == Units::kPixels ? samples : 1;
  Shape shape{layer.facing,
              has_axis ? unit(layer.axis) : kWorldUp,
              layer.units,
              0,
              0,
              layer.anchor || layer.anchors_at_pivots ? 0 : asset.bottom * unit_size,
              static_cast<int>(asset.images.size())};
  for (std::size_t k = 0; k < std::max<std::size_t>(asset.frames.size(), 1); ++k) {
    const raster::Placement image = placement_of(asset.images[k], *asset.texture);
    const double height = asset.height.value_or(layer.units == Units::kPixels ? image.height : 1);
    const double width = asset.width.value_or(height * image.width / image.height);
    shape.width = std::max(shape.width, width * unit_size);
    shape.height = std::max(shape.height, height * unit_size);
    if (!asset.frames.empty()) shape.frame_sizes.push_back({width * unit_size, height * unit_size});
    if (k == 0) shape.texel_size = height / image.height / samples;
  }
  shape.anchor = layer.anchor.value_or(shape.anchor);
  if (layer.anchors_at_pivots) shape.frame_anchors = asset.pivots;
  shape.cross_fades = layer.cross_fade && shape.selects_by_view();
  if (layer.mesh) shape.mesh_within = layer.mesh_within;
  if (layer.snap) shape.snap_grid = samples;
  return shape;
}

Shape Shape::around_mesh(const Layer& layer, int samples) {
  const MeshExtent extent = extent_of(*layer.mesh);
  // Vertices are stored in single precision, from the middle of the mesh.
  const double margin = length(extent.high - extent.low) * 0x1p-20;
  Shape shape{Facing::kFixed,
              kWorldUp,
              Units::kWorld,
              2 * (extent.radius + margin),
              extent.high.y - extent.low.y + 2 * margin,
              extent.low.y - margin};
  shape.mesh_within = std::numeric_limits<double>::infinity();
  if (layer.asset) {
    shape.mesh_within = layer.mesh_within;
    shape.texel_size = of(layer, samples).texel_size;
  }
  return shape;
}

bool Shape::draws_as_mesh(const Instance& instance, const Vec3& offset,
                          const raster::Projection& projection) const {
  const double distance =
      mesh_distance(projection, std::max(std::abs(instance.scale_x), std::abs(instance.scale_y)));
  return dot(offset, offset) < distance * distance;
}

double Shape::mesh_distance(const raster::Projection& projection, double scale) const {
  const double pixels = texel_size * projection.focal_y * scale;
  return mesh_within.value_or(projection.perspective ? pixels
                              : pixels > 1           ? std::numeric_limits<double>::infinity()
                                                     : 0);
}

}  // namespace placard::billboard
