#include "golden/shared/clip.h"

#include <cmath>

#include "base/vectors.h"

namespace placard::golden {

namespace {

/// Gives 1 at the near plane and 0 at the far one, once divided by w.
Eigen::RowVector4d reversed_depth_row(const billboard::View& view, double deepest) {
  const raster::Projection& p = view.projection;
  if (p.perspective && std::isinf(p.far_depth)) return {0, 0, 0, p.near_depth};
  const double far_depth =
      std::isinf(p.far_depth) ? deepest + (deepest - p.near_depth) / 16 + 1 : p.far_depth;
  return matrix_row(view.back, far_depth) * ((p.perspective ? p.near_depth : 1) / (far_depth - p.near_depth));
}

}  // namespace

Eigen::Matrix4d clip_matrix(const billboard::View& view, const ClipConvention& convention, double deepest) {
  const raster::Projection& p = view.projection;
  const Eigen::RowVector4d w = p.perspective ? matrix_row(view.back * -1, 0) : matrix_row({}, 1);
  Eigen::Matrix4d clip;
  clip.row(0) =
      matrix_row(view.right, 0) * (2 * p.focal_x / p.width) + w * ((2 * p.center_x + 1) / p.width - 1);
  clip.row(1) =
      matrix_row(view.up, 0) * (-2 * p.focal_y / p.height) + w * ((2 * p.center_y + 1) / p.height - 1);
  clip.row(2) = reversed_depth_row(view, deepest);
  clip.row(3) = w;
  if (!convention.y_down) clip.row(1) *= -1;
  if (!convention.reversed) clip.row(2) = w - clip.row(2);
  if (convention.from_minus_one) clip.row(2) = 2 * clip.row(2) - w;
  return clip;
}

Frustum::Frustum(const billboard::View& view) {
  const Eigen::Matrix4d clip = clip_matrix(view, {}, view.projection.near_depth);
  sides_ << clip.row(3) + clip.row(0), clip.row(3) - clip.row(0), clip.row(3) + clip.row(1),
      clip.row(3) - clip.row(1), matrix_row(view.back * -1, -view.projection.near_depth),
      matrix_row(view.back, view.projection.far_depth);
  for (auto side : sides_.rowwise()) side /= side.head<3>().norm();
}

unsigned Frustum::sides_excluding(const Vec3& centre, double radius) const {
  const Eigen::Matrix<double, 6, 1> distances = sides_ * matrix_row(centre, 1).transpose();
  unsigned bits = 0;
  for (const double distance : distances) bits = 2 * bits + (distance < -radius ? 1 : 0);
  return bits;
}

}  // namespace placard::golden
