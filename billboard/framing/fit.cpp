// A frustum holds a body if each of its planes does, so a fit needs only how far the bodies reach along each
// plane's normal.

#include <algorithm>

#include "base/checks.h"
#include "base/vectors.h"
#include "billboard/framing/centring.h"
#include "billboard/prepare/instance_tree.h"
#include "billboard/scene/validate.h"
#include "billboard/scene/view.h"
#include "placard/framing.h"

namespace placard {
namespace {

using billboard::PointsOfMeshes;
using billboard::Reach;
using billboard::Shape;

/// How far something reaches along each of six vectors.
class Support {
 public:
  explicit Support(const std::array<Vec3, 6>& vectors) : vectors_(vectors) {
    most.fill(-billboard::Bounds::kFar);
  }

  /// Bodies are then cylinders about this axis, as upright cards sweep out; or with none, spheres.
  void turn_about(const std::optional<Vec3>& axis) {
    for (std::size_t k = 0; k < most.size(); ++k) {
      per_up_[k] = axis ? dot(vectors_[k], *axis) : 0;
      per_side_[k] = length(vectors_[k] - axis.value_or(Vec3()) * per_up_[k]);
    }
    spheres_ = !axis;
  }

  void add(const Vec3& position, Reach<double> reach) {
    if (spheres_) reach.side = length({reach.side, std::max(-reach.low, reach.high), 0});
    for (std::size_t k = 0; k < most.size(); ++k)
      most[k] = std::max(most[k], dot(vectors_[k], position) + reach.side * per_side_[k] +
                                      std::max(reach.low * per_up_[k], reach.high * per_up_[k]));
  }

  /// Billboards that are sized in pixels count as points.
  void add(const Layer& layer, const Shape& shape) {
    turn_about(shape.upright() ? std::optional(shape.axis) : std::nullopt);
    for (const Instance& instance : layer.instances)
      add(instance.position, shape.units == Units::kPixels ? Reach<double>{} : reach_of(instance, shape));
  }

  void include(const Vec3& point) {
    for (std::size_t k = 0; k < most.size(); ++k) most[k] = std::max(most[k], dot(vectors_[k], point));
  }
  [[nodiscard]] bool holds(const billboard::OrientedBox& box) const {
    return holds_all([&](const Vec3& vector) { return box.reach(vector); });
  }
  [[nodiscard]] bool holds(const Vec3& centre, double radius) const {
    return holds_all([&](const Vec3& vector) { return dot(vector, centre) + radius * length(vector); });
  }

  /// An empty scene counts as its origin. A mesh that is not among `meshes` counts as the cylinder that it
  /// sweeps out.
  void add(const Scene& scene, const PointsOfMeshes& meshes) {
    for (const Layer& layer : scene.layers) {
      if (layer.asset) add(layer, Shape::of(layer));
      if (const auto points = meshes.find(layer.mesh.get()); points != meshes.end()) {
        for (const Instance& instance : layer.instances) points->second.extend(instance, {}, *this);
      } else if (layer.mesh) {
        add(layer, Shape::around_mesh(layer));
      }
    }
    if (most[0] == -billboard::Bounds::kFar) most.fill(0);
  }

  /// Vectors 2k and 2k + 1 are taken as a pair that face apart.
  [[nodiscard]] double middle(std::size_t k) const { return (most[2 * k] - most[2 * k + 1]) / 2; }
  [[nodiscard]] double half(std::size_t k) const { return (most[2 * k] + most[2 * k + 1]) / 2; }

  std::array<double, 6> most{};

 private:
  template <class Measure>
  [[nodiscard]] bool holds_all(const Measure& measure) const {
    return std::equal(vectors_.begin(), vectors_.end(), most.begin(),
                      [&](const Vec3& vector, double limit) { return measure(vector) <= limit; });
  }

  std::array<Vec3, 6> vectors_;
  std::array<double, 6> per_up_{}, per_side_{};
  bool spheres_ = true;
};

Support box_around(const Scene& scene, const PointsOfMeshes& meshes) {
  Support box({{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}});
  box.add(scene, meshes);
  return box;
}

/// The shares of the frame's width and height that are left once margins and pixel-sized billboards have
/// room.
std::array<double, 2> usable_shares(const Scene& scene, const Fit& fit) {
  double across = 0;
  double below = 0;
  double above = 0;
  for (const Layer& layer : scene.layers) {
    if (layer.units != Units::kPixels) continue;
    const Shape shape = Shape::of(layer);
    for (const Instance& instance : layer.instances) {
      const auto [side, low, high] = reach_of(instance, shape);
      across = std::max(across, side);
      below = std::max(below, -low);
      above = std::max(above, high);
    }
  }
  // Shifting the view evens out the room above and below. Under perspective it would move near and far places
  // by different amounts.
  const double upward = fit.orthographic && !fit.all_around ? (below + above) / 2 : std::max(below, above);
  const double margin = fit.margin;
  constexpr double kLeast = 0.1;
  return {std::max(1 - 2 * (margin + across / scene.width), kLeast),
          std::max(1 - 2 * (margin + upward / scene.height), kLeast)};
}

/// An orthographic eye stands this share of the view's height clear of the nearest body.
constexpr double kClearance = 1.0 / 16;
constexpr int kCentringRounds = 4;

}  // namespace

LookAt fit_camera(const Scene& scene, const Fit& fit) {
  billboard::validate(scene);
  base::check_direction("from", fit.from);
  check_range("margin", fit.margin, 0, 0.45);
  const billboard::View view =
      billboard::view_of(LookAt{.eye = fit.from, .fov_y = fit.fov_y}, scene.width, scene.height);
  const auto [share_x, share_y] = usable_shares(scene, fit);
  const PointsOfMeshes meshes = billboard::points_of_meshes(scene);
  const std::array<double, 2> slopes{
      fit.orthographic ? 0 : share_x * scene.width / 2 / view.projection.focal_x,
      fit.orthographic ? 0 : share_y * scene.height / 2 / view.projection.focal_y};
  const Support box = fit.all_around ? box_around(scene, meshes) : box_around({}, {});
  const Vec3 pivot{box.middle(0), box.middle(1), box.middle(2)};
  const auto planes_at = [&](const std::array<double, 2>& slope) {
    Support planes({view.back * slope[0] + view.right, view.back * slope[0] - view.right,
                    view.back * slope[1] + view.up, view.back * slope[1] - view.up, view.back,
                    view.back * -1});
    planes.turn_about(kWorldUp);
    fit.all_around ? planes.add(pivot, {length({box.half(0), 0, box.half(2)}), -box.half(1), box.half(1)})
                   : planes.add(scene, meshes);
    return planes;
  };
  const Support planes = planes_at(slopes);

  // Data that is all at one point has no size to go by.
  const auto or_one = [](double size) { return size > 1e-6 ? size : 1; };
  LookAt camera{.fov_y = fit.fov_y};
  double gap = 0;
  if (fit.orthographic) {
    camera.ortho_height =
        or_one(2 * std::max(planes.half(0) / share_x * scene.height / scene.width, planes.half(1) / share_y));
    // Billboards that are sized in pixels may lean towards the eye by as much as they were left room for.
    gap = *camera.ortho_height * (kClearance + 1 - share_y);
  } else {
    const double nearest_eye = std::max(planes.half(0) / slopes[0], planes.half(1) / slopes[1]);
    gap = or_one(std::max(nearest_eye - planes.most[4], planes.half(2) * kClearance));
  }
  camera.near_plane = std::min(camera.near_plane, gap / 2);
  const double distance = planes.most[4] + gap;

  // The eye may slide along the axis that has room to spare. The narrowest frustum from this distance says
  // where the picture is centred, which in perspective is not the middle of the slack.
  std::array<double, 2> narrowest = slopes;
  Support snug = planes;
  for (int round = 0; round < kCentringRounds && !fit.orthographic; ++round) {
    for (std::size_t k = 0; k < 2; ++k)
      narrowest[k] = std::clamp(
          narrowest[k] + (snug.half(k) - narrowest[k] * distance) / (planes.half(2) + gap), 0.0, slopes[k]);
    snug = planes_at(narrowest);
  }
  const auto centred = [&](std::size_t k) {
    const double slack = std::max(slopes[k] * distance - planes.half(k), 0.0);
    return std::clamp(snug.middle(k), planes.middle(k) - slack, planes.middle(k) + slack);
  };
  camera.eye = view.right * centred(0) + view.up * centred(1) + view.back * distance;

  // An orbit turns about the target, which must then lie over the pivot.
  const Vec3 level{view.back.x, 0, view.back.z};
  const double to_pivot = fit.all_around && dot(level, level) > kParallel
                              ? dot(camera.eye - pivot, level) / dot(level, level)
                              : 0;
  camera.target = camera.eye - view.back * (to_pivot > 0 ? to_pivot : planes.half(2) + gap);
  // So far each card has counted as all that it could sweep out. A still camera can centre on the cards as
  // they face it.
  return fit.all_around ? camera : billboard::centred_on_drawing(camera, scene, meshes);
}

MapExtent map_extent(const Scene& scene) {
  billboard::validate(scene);
  const Support box = box_around(scene, {});
  return {-box.most[1], box.most[0], box.most[2]};
}

LookAt map_camera(const Scene& scene, const MapBounds& bounds, const std::optional<MapExtent>& extent) {
  billboard::validate_settings(scene);
  const auto [west, south, east, north] = bounds;
  if (!(west < east && south < north))
    throw InputError("the bounds must run from west to east, and from south to north");
  const double height = std::max(north - south, (east - west) * scene.height / scene.width);
  const Vec3 eye{(west + east) / 2, (extent ? *extent : map_extent(scene)).top + height * kClearance,
                 -(south + north) / 2};
  return {.eye = eye, .target = eye - kWorldUp * height, .ortho_height = height, .near_plane = 0};
}

}  // namespace placard
