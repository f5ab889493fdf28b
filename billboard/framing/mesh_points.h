#pragma once

#include <map>

#include "base/vectors.h"
#include "billboard/draw/model_transform.h"
#include "billboard/prepare/box_tree.h"

namespace placard::billboard {

/// A box that has been turned and stretched.
struct OrientedBox {
  Vec3 centre;
  std::array<Vec3, 3> half_sides;

  /// The most that any of its points measures along a vector.
  [[nodiscard]] double reach(const Vec3& vector) const {
    double most = dot(vector, centre);
    for (const Vec3& half : half_sides) most += std::abs(dot(vector, half));
    return most;
  }
};

/// A mesh's vertices under a tree of boxes, so that its outermost are found without a look at the rest.
class MeshPoints {
 public:
  explicit MeshPoints(const TriangleMesh& mesh);

  /// Grows an extent to hold an instance, with points measured from `origin`. The extent has
  /// `include(point)`, `holds(box)` and `holds(centre, radius)`.
  template <class Extent>
  void extend(const Instance& instance, const Vec3& origin, Extent& extent) const {
    const Vec3 position = instance.position - origin;
    if (!extent.holds(position, radius_ * std::max(std::abs(instance.scale_x), std::abs(instance.scale_y))))
      descend(ModelTransform::at(position, instance, {}), boxes_.top_level(), 0, extent);
  }

 private:
  template <class Extent>
  // NOLINTNEXTLINE(misc-no-recursion): one call for each level of the tree
  void descend(const ModelTransform& model, int level, std::size_t batch, Extent& extent) const {
    const std::array<Vec3, 3> axes{model.axis(0), model.axis(1), model.axis(2)};
    const auto placed = [&](const Vec3& point) {
      return model.offset + (axes[0] * point.x + axes[1] * point.y + axes[2] * point.z);
    };
    for (std::size_t lane = 0; lane < boxes_.batch_size(level, batch); ++lane) {
      if (level == 0) {
        extent.include(placed(points_[batch * kBatch + lane]));
        continue;
      }
      // Boxes count as a little smaller, so that rounding does not open all those on a flat side.
      constexpr double kShrink = 1 - 0x1p-20;
      const NodeBatch& nodes = boxes_.nodes(level, batch);
      const OrientedBox box{
          placed(nodes.center[lane]),
          {axes[0] * (nodes.half_x[lane] * kShrink), axes[1] * (nodes.half_y[lane] * kShrink),
           axes[2] * (nodes.half_z[lane] * kShrink)}};
      if (!extent.holds(box)) descend(model, level - 1, batch * kBatch + lane, extent);
    }
  }

  std::vector<Vec3> points_;
  BoxTree boxes_;
  double radius_ = 0;
};

using PointsOfMeshes = std::map<const TriangleMesh*, MeshPoints>;

PointsOfMeshes points_of_meshes(const Scene& scene);

}  // namespace placard::billboard
