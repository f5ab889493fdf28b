#include "golden/shared/clip.h"

#include <cmath>

#include "base/vectors.h"

namespace placard::golden {
namespace {

/// Gives 1 at the near plane and 0 at the far one, once divided by w.
Row reversed_depth_row(const billboard::View& view, double deepest) {
  const raster::Projection& p = view.projection;
  if (p.perspective && std::isinf(p.far_depth)) return {{}, p.near_depth};
  const double far_depth =
      std::isinf(p.far_depth) ? deepest + (deepest - p.near_depth) / 16 + 1 : p.far_depth;
  const double scale = (p.perspective ? p.near_depth : 1) / (far_depth - p.near_depth);
  return {view.back * scale, far_depth * scale};
}

}  // namespace

Row Row::plus(const Row& other, double factor) const {
  return {gradient + other.gradient * factor, constant + other.constant * factor};
}

std::array<Row, 4> clip_rows(const billboard::View& view, const ClipConvention& convention, double deepest) {
  const raster::Projection& p = view.projection;
  const Row w = p.perspective ? Row{view.back * -1, 0} : Row{{}, 1};
  const Row x = Row{view.right * (2 * p.focal_x / p.width), 0}.plus(w, (2 * p.center_x + 1) / p.width - 1);
  const Row y = Row{view.up * (-2 * p.focal_y / p.height), 0}.plus(w, (2 * p.center_y + 1) / p.height - 1);
  Row z = reversed_depth_row(view, deepest);
  if (!convention.reversed) z = w.plus(z, -1);
  if (convention.from_minus_one) z = z.plus(z, 1).plus(w, -1);
  return {x, Row{}.plus(y, convention.y_down ? 1 : -1), z, w};
}

Frustum::Frustum(const billboard::View& view) {
  const auto [x, y, z, w] = clip_rows(view, {}, view.projection.near_depth);
  sides_ = {w.plus(x, 1),
            w.plus(x, -1),
            w.plus(y, 1),
            w.plus(y, -1),
            Row{view.back * -1, -view.projection.near_depth},
            Row{view.back, view.projection.far_depth}};
}

unsigned Frustum::sides_excluding(const Vec3& centre, double radius) const {
  unsigned bits = 0;
  for (const Row& side : sides_)
    bits = 2 * bits + (dot(side.gradient, centre) + side.constant < -radius * length(side.gradient) ? 1 : 0);
  return bits;
}

}  // namespace placard::golden
