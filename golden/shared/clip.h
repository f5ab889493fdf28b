#pragma once

#include <array>

#include "billboard/scene/view.h"

namespace placard::golden {

/// A linear function of an offset from the eye.
struct Row {
  Vec3 gradient;
  double constant;

  [[nodiscard]] Row plus(const Row& other, double factor) const;
};

struct ClipConvention {
  bool y_down = false;
  bool reversed = false;  ///< Depth is 1 at the near plane and 0 at the far one.
  bool from_minus_one = false;
};

/// The rows that give clip x, y, z and w. An orthographic camera with no far plane gets one behind `deepest`.
std::array<Row, 4> clip_rows(const billboard::View& view, const ClipConvention& convention, double deepest);

class Frustum {
 public:
  explicit Frustum(const billboard::View& view);

  /// A bit for each of its six sides that a ball lies wholly outside. The centre is an offset from the eye.
  [[nodiscard]] unsigned sides_excluding(const Vec3& centre, double radius) const;

 private:
  std::array<Row, 6> sides_{};
};

}  // namespace placard::golden
