#pragma once

#include <Eigen/Core>

#include "billboard/scene/view.h"

namespace placard::golden {

struct ClipConvention {
  bool y_down = false;
  bool reversed = false;  ///< Depth is 1 at the near plane and 0 at the far one.
  bool from_minus_one = false;
};

inline Eigen::RowVector4d matrix_row(const Vec3& gradient, double constant) {
  return {gradient.x, gradient.y, gradient.z, constant};
}

/// Takes an offset from the eye to clip space. An orthographic camera with no far plane gets one behind
/// `deepest`.
Eigen::Matrix4d clip_matrix(const billboard::View& view, const ClipConvention& convention, double deepest);

class Frustum {
 public:
  explicit Frustum(const billboard::View& view);

  /// Returns a bit for each of its six sides that a ball lies wholly outside. The centre is an offset from
  /// the eye.
  [[nodiscard]] unsigned sides_excluding(const Vec3& centre, double radius) const;

 private:
  Eigen::Matrix<double, 6, 4> sides_;  ///< Each row gives the distance inside one side.
};

}  // namespace placard::golden
