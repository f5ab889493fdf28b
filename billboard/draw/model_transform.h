#pragma once

#include <optional>

#include "billboard/scene/shape.h"
#include "billboard/scene/view.h"
#include "raster/setup/triangles.h"

namespace placard::billboard {

/// Where an instance puts its mesh: point m goes to eye + offset + m.x * axes[0] + m.y * axes[1] + m.z *
/// axes[2].
struct ModelTransform {
  std::array<Vec3, 3> directions;  ///< The axes before they are scaled.
  std::array<double, 3> scales;
  Vec3 offset;

  /// Returns nothing for an instance that is flat or is drawn as a billboard. Points are relative to
  /// `origin`.
  static std::optional<ModelTransform> of(const Instance& instance, const Vec3& origin, const Shape& shape,
                                          const View& view);
  /// Places an instance at `position` from the eye, whether or not it is drawn as a mesh.
  static ModelTransform at(const Vec3& position, const Instance& instance, const Vec3& origin);

  [[nodiscard]] Vec3 axis(std::size_t k) const;
  /// Multiplies a matrix row for offsets from the eye by this transform, which gives the row for the mesh's
  /// points.
  [[nodiscard]] std::array<double, 4> row(const Vec3& gradient, double constant) const;
};

raster::Pose pose_of(const ModelTransform& model, Color tint, std::int32_t order, const View& view,
                     bool srgb);

/// What blended triangles are sorted by.
float sorting_depth(const raster::Triangle& triangle, const raster::Pose& pose);

}  // namespace placard::billboard
