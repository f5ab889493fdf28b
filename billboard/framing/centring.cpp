#include "billboard/framing/centring.h"

#include <algorithm>
#include <utility>

#include "billboard/draw/place.h"
#include "billboard/prepare/instance_tree.h"

namespace placard::billboard {
namespace {

/// How far a drawing reaches to the right, left, top and bottom of a view. Points are measured from the eye.
class PictureExtent {
 public:
  explicit PictureExtent(const View& view)
      : view_(view), outward_{view.right, view.right * -1, view.up, view.up * -1} {}

  void include(const Vec3& point) {
    const double w = view_.projection.perspective ? -dot(point, view_.back) : 1;
    for (std::size_t k = 0; k < 4 && w > 0; ++k) {
      const double reach = dot(outward_[k], point) / w;
      if (!is_empty_ && reach <= sides_[k].reach) continue;
      const Vec3 normal = view_.projection.perspective ? outward_[k] + view_.back * reach : outward_[k];
      sides_[k] = {reach, w, normal, length(normal), view_.projection.perspective ? 0 : reach};
    }
    is_empty_ = is_empty_ && w <= 0;
  }

  [[nodiscard]] bool holds(const OrientedBox& box) const {
    return holds_all([&](const Side& side) { return box.reach(side.normal); });
  }
  [[nodiscard]] bool holds(const Vec3& centre, double radius) const {
    return holds_all(
        [&](const Side& side) { return dot(side.normal, centre) + radius * side.normal_length; });
  }

  /// The step that would make opposite margins equal, if the same points stayed outermost.
  [[nodiscard]] Vec3 step_to_centre() const {
    constexpr double kToleratedPixels = 0.5;
    Vec3 step;
    for (std::size_t k = 0; k < 4 && !is_empty_; k += 2) {
      const double excess = sides_[k].reach - sides_[k + 1].reach;
      if (std::abs(excess) * view_.projection.focal_y > kToleratedPixels)
        step = step + outward_[k] * (excess / (1 / sides_[k].w + 1 / sides_[k + 1].w));
    }
    return step;
  }

 private:
  /// The outermost point's reach over its w, and the plane through that point and the eye.
  struct Side {
    double reach, w;
    Vec3 normal;
    double normal_length, limit;
  };

  template <class Measure>
  [[nodiscard]] bool holds_all(const Measure& measure) const {
    return !is_empty_ && std::all_of(sides_.begin(), sides_.end(),
                                     [&](const Side& side) { return measure(side) <= side.limit; });
  }

  const View& view_;
  std::array<Vec3, 4> outward_;
  std::array<Side, 4> sides_{};
  bool is_empty_ = true;
};

void include_cards(const Layer& layer, const View& view, PictureExtent& extent) {
  Shape shape = Shape::of(layer);
  // Snapping follows the camera, so the camera must not follow it.
  shape.snap_grid = 0;
  const Place place = place_for(supported_isas().front());
  InstanceBatch batch{};
  raster::Cards cards;
  std::size_t count = 0;
  const auto flush = [&] {
    place(batch, std::exchange(count, 0), 0, shape, view, cards);
    for (std::size_t lane = 0; lane < cards.count; ++lane) {
      const auto from_view = [&](const raster::ViewColumns& vector) {
        return view.right * vector.x[lane] + view.up * vector.y[lane] - view.back * vector.depth[lane];
      };
      const Vec3 across = from_view(cards.across);
      const Vec3 upward = from_view(cards.upward);
      if (across == Vec3{} || upward == Vec3{}) continue;
      for (const Vec3& side : {Vec3{}, across, upward, across + upward})
        extent.include(from_view(cards.corner) + side);
    }
  };
  for (const Instance& instance : layer.instances) {
    const Vec3 position = instance.position - view.eye;
    const auto [side, low, high] = reach_of(instance, shape);
    const double unit =
        shape.units == Units::kWorld
            ? 1
            : (view.projection.perspective ? -dot(position, view.back) : 1) / view.projection.focal_y;
    if (extent.holds(position, (side + std::max(-low, high)) * unit)) continue;
    batch.set(count++, instance, 0);
    if (count == kBatch) flush();
  }
  flush();
}

void include_meshes(const Layer& layer, const MeshPoints& points, const View& view, PictureExtent& extent) {
  const Shape shape = layer.asset ? Shape::of(layer) : Shape();
  for (const Instance& instance : layer.instances) {
    if (!layer.asset || shape.draws_as_mesh(instance, instance.position - view.eye, view.projection))
      points.extend(instance, view.eye, extent);
  }
}

}  // namespace

LookAt centred_on_drawing(LookAt camera, const Scene& scene, const PointsOfMeshes& meshes) {
  constexpr int kMostRounds = 8;
  for (int round = 0; round < kMostRounds; ++round) {
    const View view = view_of(camera, scene.width, scene.height);
    PictureExtent extent(view);
    for (const Layer& layer : scene.layers) {
      if (layer.asset) include_cards(layer, view, extent);
      if (layer.mesh) include_meshes(layer, meshes.at(layer.mesh.get()), view, extent);
    }
    const Vec3 step = extent.step_to_centre();
    camera.eye = camera.eye + step;
    camera.target = camera.target + step;
    if (step == Vec3{} || !view.projection.perspective) break;
  }
  return camera;
}

}  // namespace placard::billboard
