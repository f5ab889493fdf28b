#define HWY_COMPILE_ONLY_SCALAR

#include "billboard/scene/view.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/checks.h"
#include "base/vectors.h"
#include "billboard/scene/angles-inl.h"

namespace placard::billboard {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
/// Directions and focal lengths keep this many bits. The rest is where two spellings of one camera differ.
constexpr int kKeptBits = 36;

double to_grid(double value, int exponent) {
  return std::ldexp(std::round(std::ldexp(value, -exponent)), exponent);
}

Vec3 trimmed(const Vec3& v) {
  return {to_grid(v.x, -kKeptBits), to_grid(v.y, -kKeptBits), to_grid(v.z, -kKeptBits)};
}

double trimmed(double positive) { return to_grid(positive, std::ilogb(positive) + 1 - kKeptBits); }

/// The short decimal that went into a matrix, if one lies within `noise` of the value recovered from it.
double as_typed(double value, double noise) {
  for (const double scale : {1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6}) {
    const double decimal = std::round(value * scale) / scale;
    if (std::abs(decimal - value) <= noise) return decimal;
  }
  return value;
}

double cotangent(double degrees) {
  const auto [sin, cos] = sin_cos(degrees);
  return cos / sin;
}

Vec3 right_of(const LookAt& camera, const Vec3& back) {
  if (camera.up) {
    base::check_direction("up", *camera.up);
  }
  const Vec3 side = cross(unit(up_of(camera)), back);
  if (dot(side, side) < kParallel)
    refuse("up", "is parallel to the line from eye to target; leave it out to look straight down or up");
  return unit(side);
}

void read(const LookAt& camera, View& view) {
  base::check_vector("eye", camera.eye);
  base::check_vector("target", camera.target);
  if (length(camera.eye - camera.target) < base::kSmallestSize)
    refuse("eye", "is equal to target, so there is no direction to look in");
  view.eye = camera.eye;
  view.back = unit(camera.eye - camera.target);
  view.right = right_of(camera, view.back);
  view.up = cross(view.back, view.right);

  raster::Projection& projection = view.projection;
  projection.perspective = !camera.ortho_height;
  if (camera.ortho_height) {
    base::check_size("ortho_height", *camera.ortho_height);
    base::check_number("near", camera.near_plane);
    projection.focal_y = projection.height / *camera.ortho_height;
  } else {
    check_range("fov_y", camera.fov_y, 1e-6, 179.999);
    base::check_size("near", camera.near_plane);
    projection.focal_y = projection.height / 2.0 * cotangent(camera.fov_y / 2);
  }
  projection.focal_x = projection.focal_y;
  projection.near_depth = camera.near_plane;
  projection.far_depth = camera.far_plane.value_or(kInfinity);
  if (camera.far_plane) base::check_number("far", *camera.far_plane);
  if (projection.far_depth <= projection.near_depth)
    refuse("far", fmt::format("must be beyond near, which is {}", camera.near_plane));
}

Vec3 row_of(const Matrix4& matrix, std::size_t row) {
  return {matrix[row][0], matrix[row][1], matrix[row][2]};
}

void check_entries(std::string_view key, const Matrix4& matrix) {
  for (const auto& row : matrix) {
    for (const double value : row) base::check_number(key, value);
  }
}

constexpr std::string_view kMatrixForm =
    "; a matrix is four rows, for column vectors, so it may need transposing";

void check_view(const Matrix4& view) {
  check_entries("view", view);
  if (length(row_of(view, 3)) > 1e-6 || std::abs(view[3][3] - 1) > 1e-6) {
    refuse("view", fmt::format("its last row must be [0, 0, 0, 1]{}", kMatrixForm));
  }
  for (std::size_t row = 0; row < 3; ++row) {
    const Vec3 a = row_of(view, row);
    const Vec3 b = row_of(view, (row + 1) % 3);
    if (length(a) < base::kSmallestSize || std::abs(dot(a, b)) > 1e-2 * length(a) * length(b)) {
      refuse("view", "its first three rows must be directions at right angles");
    }
  }
}

void check_projection(const Matrix4& p) {
  check_entries("projection", p);
  const auto absent = [](auto... entries) { return ((std::abs(entries) < base::kSmallestSize) && ...); };
  const bool perspective = absent(p[3][3], p[0][3], p[1][3]) && !absent(p[3][2]) && !absent(p[2][3]);
  const bool orthographic = absent(p[3][2], p[0][2], p[1][2]) && !absent(p[3][3]) && !absent(p[2][2]);
  const bool upright =
      absent(p[0][1], p[1][0], p[2][0], p[2][1], p[3][0], p[3][1]) && !absent(p[0][0]) && !absent(p[1][1]);
  if (!upright || !(perspective || orthographic)) {
    refuse("projection",
           fmt::format("is not a perspective or orthographic projection without skew{}", kMatrixForm));
  }
}

/// The point that the view matrix takes to the origin, by Cramer's rule.
Vec3 eye_of(const Matrix4& view) {
  const Vec3 a = row_of(view, 0);
  const Vec3 b = row_of(view, 1);
  const Vec3 c = row_of(view, 2);
  const Vec3 eye =
      (cross(b, c) * view[0][3] + cross(c, a) * view[1][3] + cross(a, b) * view[2][3]) / -dot(a, cross(b, c));
  const double noise = 0x1p-48 * length(eye);
  return {as_typed(eye.x, noise), as_typed(eye.y, noise), as_typed(eye.z, noise)};
}

double sign_of(double value) { return value < 0 ? -1 : 1; }

void read(const CameraMatrices& camera, View& view) {
  check_view(camera.view);
  check_projection(camera.projection);
  const Matrix4& p = camera.projection;
  raster::Projection& projection = view.projection;
  projection.perspective = std::abs(p[3][2]) >= base::kSmallestSize;
  const Vec3 z_row = row_of(camera.view, 2);
  const double w = projection.perspective ? std::abs(p[3][2]) * length(z_row) : p[3][3];
  const double y_sign = camera.clip == ClipSpace::kVulkan ? -1 : 1;
  const Vec3 x_per_unit = row_of(camera.view, 0) * (p[0][0] / w);
  const Vec3 y_per_unit = row_of(camera.view, 1) * (y_sign * p[1][1] / w);

  // `ends` are the depths at the two ends of the clip range, and `forward` the sign of z in front of the eye.
  std::array<double, 2> ends{camera.clip == ClipSpace::kGl ? -1.0 : 0.0, 1.0};
  double forward = sign_of(p[3][2]);
  if (projection.perspective) {
    for (double& end : ends) {
      const double inverse = (end - p[2][2] / p[3][2]) * w / p[2][3];
      end = inverse > 1 / base::kLargestNumber ? 1 / inverse : kInfinity;
    }
  } else {
    for (double& end : ends) end = (end * w - p[2][3]) / p[2][2] / length(z_row);
    const bool both_on_one_side = ends[0] * ends[1] > 0;
    forward = both_on_one_side ? sign_of(ends[0]) : -sign_of(dot(cross(x_per_unit, y_per_unit), z_row));
    for (double& end : ends) end *= forward;
  }
  const auto [near_depth, far_depth] = std::minmax(ends[0], ends[1]);
  if (!(near_depth < far_depth) || (projection.perspective && near_depth < base::kSmallestSize)) {
    refuse("projection", fmt::format("leaves no depths in front of the eye; check `clip`{}", kMatrixForm));
  }
  projection.near_depth = as_typed(near_depth, 0x1p-40 * std::abs(near_depth));
  projection.far_depth =
      far_depth == kInfinity ? kInfinity : as_typed(far_depth, 0x1p-30 * std::abs(far_depth));

  view.eye = eye_of(camera.view);
  base::check_vector("view: the eye", view.eye);
  view.back = unit(z_row) * -forward;
  view.right = unit(x_per_unit - view.back * dot(x_per_unit, view.back));
  view.up = cross(view.back, view.right);
  view.up = view.up * sign_of(dot(view.up, y_per_unit));

  const std::size_t shift = projection.perspective ? 2 : 3;
  projection.focal_x = length(x_per_unit) * projection.width / 2;
  projection.focal_y = length(y_per_unit) * projection.height / 2;
  projection.center_x += p[0][shift] / p[3][shift] * projection.width / 2;
  projection.center_y -= y_sign * p[1][shift] / p[3][shift] * projection.height / 2;
  for (const double focal : {projection.focal_x, projection.focal_y})
    base::check_size("projection: the scale in pixels", focal);
  for (const double center : {projection.center_x, projection.center_y})
    base::check_number("projection: the centre", center);
}

}  // namespace

std::array<double, 2> sin_cos(double degrees) {
  const auto [sin, cos] = HWY_NAMESPACE::rotation_of(HWY_NAMESPACE::splat(degrees));
  return {hwy::HWY_NAMESPACE::GetLane(sin), hwy::HWY_NAMESPACE::GetLane(cos)};
}

Vec3 up_of(const LookAt& camera) {
  const Vec3 side = cross(kWorldUp, unit(camera.eye - camera.target));
  return camera.up.value_or(dot(side, side) >= kParallel ? kWorldUp : Vec3{0, 0, -1});
}

View view_of(const Camera& camera, int width, int height) {
  View view;
  raster::Projection& projection = view.projection;
  projection.width = width;
  projection.height = height;
  projection.center_x = (width - 1) / 2.0;
  projection.center_y = (height - 1) / 2.0;
  std::visit([&](const auto& spelling) { read(spelling, view); }, camera);
  for (Vec3* direction : {&view.right, &view.up, &view.back}) *direction = trimmed(*direction);
  for (double* focal : {&projection.focal_x, &projection.focal_y}) *focal = trimmed(*focal);
  return view;
}

}  // namespace placard::billboard
