#include "golden/judge/envelope/card_bounds.h"

#include <cmath>
#include <numbers>

#include "base/vectors.h"

namespace placard::envelope {
namespace {

/// Keeps a box's sides within an int.
constexpr double kFarOff = 1e6;

double nearness_at(double depth, const raster::Projection& projection) {
  return projection.perspective ? 1 / depth : -depth;
}

}  // namespace

double direction_error_across(double direction_error, double across_length) {
  // Well within the rule for poles, every device takes the same way out.
  if (across_length < std::sqrt(kParallel) / 10) return 0;
  return std::min(direction_error / across_length, std::numbers::pi);
}

CardBounds::CardBounds(const golden::Card& card, const Instance& instance, const ModelLayer& layer,
                       const Tolerances& tolerances)
    : card(card) {
  // Corners that coincide stay together however they are rounded. A mesh's, on one line, can be rounded
  // apart.
  const int flat_sides = static_cast<int>(card.across == Vec3{}) + static_cast<int>(card.upward == Vec3{});
  if (flat_sides > (layer.fill.cutout ? 1 : 0)) return;
  find_errors(instance, layer, tolerances.model.view, tolerances.precision);
  if (layer.snaps) snap(tolerances.model.view.projection, tolerances.precision);
  find_planes(tolerances.model.view.projection);
  find_box(tolerances);
}

CardBounds::CardBounds(const golden::Card& card, double rounding_error, double turning_error,
                       const Tolerances& tolerances)
    : card(card),
      is_triangle(true),
      corner_error(rounding_error + turning_error),
      rounding_error_(rounding_error) {
  if (card.across == Vec3{} || card.upward == Vec3{} || card.across == card.upward) return;
  find_planes(tolerances.model.view.projection);
  find_box(tolerances);
}

void CardBounds::find_errors(const Instance& instance, const ModelLayer& layer, const billboard::View& view,
                             const Precision& precision) {
  const Vec3 offset = instance.position - view.eye;
  const double distance = length(offset);
  position_error = precision.float_error * (distance + std::min(length(view.eye), precision.world_extent));

  const Facing facing = layer.shape.facing;
  const bool faces_eye =
      (facing == Facing::kViewpoint || facing == Facing::kAxial || facing == Facing::kFixed) &&
      view.projection.perspective && distance > 0;
  toward_viewer = faces_eye ? offset / -distance : view.back;
  viewer_error = faces_eye ? position_error / distance : precision.float_error;

  const Vec3 position = golden::in_view(offset, view);
  double squared_radius = 0;
  for (const Vec3& corner : card.corners())
    squared_radius = std::max(squared_radius, dot(corner - position, corner - position));
  const double radius = std::sqrt(squared_radius);

  rotation_error = layer.uses_sines ? 2 * precision.angle_error : 0;
  if (facing != Facing::kScreen && facing != Facing::kFixed)
    rotation_error += direction_error_across(viewer_error, length(cross(layer.shape.axis, toward_viewer)));
  if (layer.shape.units == Units::kPixels) {
    may_vanish = position.z <= position_error;
    if (view.projection.perspective) rotation_error += position_error / position.z;
  }
  rounding_error_ = position_error + precision.float_error * radius;
  corner_error = rounding_error_ + rotation_error * radius;
}

/// Where rounding could take the corner to either of two pixels, the card stays between them and may slide to
/// both.
void CardBounds::snap(const raster::Projection& projection, const Precision& precision) {
  const double w = projection.perspective ? card.corner.z : 1;
  const double depth_error = projection.perspective ? corner_error : 0;
  slide_ = billboard::kSnapReach * std::max(w + depth_error, 0.0);
  if (w <= depth_error) return;

  const Vec3 clip = golden::to_clip(card.corner, w, projection);
  const Eigen::Array2d focal{projection.focal_x, projection.focal_y};
  const Eigen::Array2d pixel = Eigen::Array2d{clip.x, clip.y} / w + 0.5;
  const Eigen::Array2d slope = Eigen::Array2d{card.corner.x, card.corner.y}.abs() / w;
  const Eigen::Array2d error =
      precision.float_error * pixel.abs().max(Eigen::Array2d(projection.width, projection.height)) +
      focal * (corner_error + slope * depth_error) / (w - depth_error);
  const Eigen::Array2d nearest_corner = (pixel - error + billboard::kSnapReach).floor();
  if ((nearest_corner != (pixel + error + billboard::kSnapReach).floor()).any()) return;

  const Eigen::Array2d move = (nearest_corner - pixel) * w / focal;
  card.corner = card.corner + Vec3{move[0], -move[1], 0};
  // A device works the move out from its own corner.
  slide_ = error.maxCoeff() * (w + depth_error);
}

void CardBounds::find_planes(const raster::Projection& projection) {
  const auto clip = [&](const Vec3& vector, double flat_w) {
    return golden::to_clip(vector, projection.perspective ? vector.z : flat_w, projection);
  };
  const Vec3 origin = clip(card.corner, 1);
  const Vec3 across = clip(card.across, 0);
  const Vec3 upward = clip(card.upward, 0);
  const double determinant = dot(cross(across, upward), origin);
  const double sign = std::copysign(1.0, determinant);
  u = {cross(upward, origin) * sign};
  v = {cross(origin, across) * sign};
  q = {cross(across, upward) * sign};
  scale = std::abs(determinant);
  if (scale == 0) return;
  nearness = {projection.perspective ? q / scale
                                     : (u * card.across.z + v * card.upward.z + q * card.corner.z) / -scale};
}

void CardBounds::find_box(const Tolerances& tolerances) {
  const raster::Projection& projection = tolerances.model.view.projection;
  const Precision& precision = tolerances.precision;
  const bool reaches_eye = projection.perspective && corner_error > projection.near_depth / 2;
  const double cut = reaches_eye ? projection.near_depth / 2 : projection.near_depth - corner_error;
  Range x{kInfinity, -kInfinity};
  Range y = x;
  Range depth = x;
  const auto include = [&](const Vec3& point) {
    const Vec3 clip = golden::to_clip(point, projection.perspective ? point.z : 1, projection);
    x = x.hull(Range::around(clip.x / clip.z, 0));
    y = y.hull(Range::around(clip.y / clip.z, 0));
    depth = depth.hull({point.z, point.z});
  };
  std::array<Vec3, 4> corners = card.corners();
  if (is_triangle) corners[2] = corners[3];
  for (std::size_t k = 0; k < 4; ++k) {
    const Vec3& from = corners[k];
    const Vec3& to = corners[(k + 1) % 4];
    if (from.z >= cut) include(from);
    if ((from.z < cut) == (to.z < cut)) continue;
    const Vec3 crossing = from + (to - from) * ((cut - from.z) / (to.z - from.z));
    include({crossing.x, crossing.y, cut});
  }
  if (depth.low > depth.high) return;
  const Range corner_nearness{nearness_at(depth.high, projection), nearness_at(depth.low, projection)};

  // An error in the world looks largest where the card is nearest, of the part that is on the screen.
  double pixels_per_unit = std::max(projection.focal_x, projection.focal_y);
  double slide = slide_;
  double leverage = 1;
  const int side = std::max(projection.width, projection.height);
  if (projection.perspective) {
    const Range columns = x.clamped(-1, projection.width);
    const Range rows = y.clamped(-1, projection.height);
    const double on_screen = nearness.x * (nearness.x > 0 ? columns.high : columns.low) +
                             nearness.y * (nearness.y > 0 ? rows.high : rows.low) + nearness.z;
    const double greatest =
        scale == 0 ? corner_nearness.high : std::clamp(on_screen, corner_nearness.low, corner_nearness.high);
    pixels_per_unit = (pixels_per_unit + side / 2.0) * greatest;
    slide *= greatest;
    for (const Vec3& corner : corners) greatest_w = std::max(greatest_w, std::abs(corner.z));
    // With a corner behind the eye, the visible part lies beyond the projected corners, where their errors
    // grow.
    if (std::any_of(corners.begin(), corners.end(), [](const Vec3& corner) { return corner.z <= 0; }))
      leverage = std::max(greatest_w * greatest, 1.0);
  }
  const double on_the_grid = precision.snap_error + precision.float_error * side;
  jitter = on_the_grid + rounding_error_ * pixels_per_unit;
  pixel_error = on_the_grid + (leverage - 1) * precision.snap_error + corner_error * pixels_per_unit + slide;

  const double reach = pixel_error + tolerances.pattern.reach;
  const auto first = [&](const Range& range) {
    return static_cast<int>(std::ceil(range.widened(reach).clamped(-kFarOff, kFarOff).low));
  };
  const auto end = [&](const Range& range) {
    return static_cast<int>(std::floor(range.widened(reach).clamped(-kFarOff, kFarOff).high)) + 1;
  };
  box =
      raster::intersection({first(x), first(y), end(x), end(y)}, {0, 0, projection.width, projection.height});
  // A device may carry the depth plane a little past the card's edge.
  if (scale > 0 && depth.low - corner_error > cut)
    nearest = nearness_at(depth.low - corner_error, projection) + 2 * reach * nearness.slope();
}

}  // namespace placard::envelope
