// The vertex transform and image selection.

#include "billboard/place.h"

#include "billboard/vectors.h"
#include "raster/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "billboard/place.cpp"
#include <hwy/foreach_target.h>

#include "billboard/angles-inl.h"
#include "billboard/world-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::billboard::HWY_NAMESPACE {
namespace {

/// A direction that leans out of the view plane by less than this is in it, and keeps its position's depth.
constexpr double kLeastLean = 0x1p-26;
/// Nearer than this, squared, a position is at the eye.
constexpr double kAtEye = 0x1p-200;

HWY_INLINE Triple normalized(const Triple& vector) {
  return vector * (splat(1.0) / hn::Sqrt(dot(vector, vector)));
}

/// The direction that the billboard is seen from, of any length.
HWY_INLINE Triple toward_viewer(const Triple& offset, Facing facing, const View& view) {
  const bool faces_plane =
      facing == Facing::kScreen || facing == Facing::kWorld || facing == Facing::kAxialPlane;
  if (faces_plane || !view.projection.perspective) return lanes_of(view.back);
  return select(dot(offset, offset) < splat(kAtEye), lanes_of(view.back), offset * splat(-1.0));
}

/// The right vector of a billboard seen along its axis.
Vec3 right_at_pole(const Vec3& axis, const View& view) {
  const Vec3 right = view.right - axis * dot(view.right, axis);
  return dot(right, right) >= kParallel ? right : view.up - axis * dot(view.up, axis);
}

struct Frame {
  Triple right, up;
};

HWY_INLINE Frame frame_of(const Triple& normal, Doubles yaw, const Shape& shape, const View& view) {
  const Triple axis = lanes_of(shape.axis);
  if (shape.facing == Facing::kScreen) return {lanes_of(view.right), lanes_of(view.up)};
  if (shape.facing == Facing::kFixed) {
    const Rotation turn = rotation_of(yaw);
    return {{turn.cos, splat(0.0), hn::Neg(turn.sin)}, axis};
  }
  Triple side = cross(axis, normal);
  const DoubleMask at_pole = dot(side, side) < splat(kParallel) * dot(normal, normal);
  if (!hn::AllFalse(kD, at_pole)) side = select(at_pole, lanes_of(right_at_pole(shape.axis, view)), side);
  const Triple right = normalized(side);
  return {right, shape.upright() ? axis : cross(normalized(normal), right)};
}

HWY_INLINE Doubles image_by_view(const Triple& normal, Doubles yaw, int image_count) {
  const DoubleMask overhead =
      normal.x * normal.x + normal.z * normal.z < splat(kParallel) * dot(normal, normal);
  const Doubles azimuth = angle_of(hn::IfThenZeroElse(overhead, hn::Neg(normal.z)),
                                   hn::IfThenElse(overhead, splat(1.0), normal.x));
  const Doubles count = splat(1.0 * image_count);
  const Doubles index = hn::Floor((azimuth - yaw) * count / splat(360.0) + splat(0.5));
  return index - count * hn::Floor(index / count);
}

/// As (x, y, depth).
HWY_INLINE Triple to_view(const Triple& vector, const View& view) {
  return {dot(vector, lanes_of(view.right)), dot(vector, lanes_of(view.up)),
          hn::Neg(dot(vector, lanes_of(view.back)))};
}

HWY_INLINE Triple direction_to_view(const Triple& direction, const View& view) {
  const Triple turned = to_view(direction, view);
  return {turned.x, turned.y, hn::IfThenZeroElse(hn::Abs(turned.z) < splat(kLeastLean), turned.z)};
}

/// The world size of one of the layer's units. Behind the eye a pixel has none.
HWY_INLINE Doubles unit_size(Doubles depth, Units units, const raster::Projection& projection) {
  if (units == Units::kWorld) return splat(1.0);
  return hn::IfThenElseZero(depth >= splat(0.0),
                            (projection.perspective ? depth : splat(1.0)) / splat(projection.focal_y));
}

HWY_INLINE void store_view(const Triple& vector, raster::ViewColumns& out, std::size_t i) {
  store(vector.x, &out.x[i]);
  store(vector.y, &out.y[i]);
  store(vector.z, &out.depth[i]);
}

}  // namespace

void place(const InstanceBatch& batch, std::size_t count, const Shape& shape, const View& view,
           raster::Cards& cards) {
  cards.count = count;
  cards.paint = batch.paint;
  for (std::size_t i = 0; i < count; i += kDoubleLanes) {
    const Triple offset = from_eye(batch.position, i, view.eye);
    const Triple normal = toward_viewer(offset, shape.facing, view);
    const Doubles yaw = load_widened(&batch.yaw[i]);
    const Frame frame = frame_of(normal, yaw, shape, view);
    Triple right = direction_to_view(frame.right, view);
    Triple up = direction_to_view(frame.up, view);

    const Doubles roll = load_widened(&batch.roll[i]);
    if (!hn::AllTrue(kD, roll == splat(0.0))) {
      const Rotation turn = rotation_of(roll);
      const Triple rolled_right = right * turn.cos + up * turn.sin;
      up = up * turn.cos - right * turn.sin;
      right = rolled_right;
    }

    const Triple position = to_view(offset, view);
    const Doubles unit = unit_size(position.z, shape.units, view.projection);
    const Doubles scale_y = load_widened(&batch.scale_y[i]) * unit;
    const Triple across = right * (splat(shape.width) * (load_widened(&batch.scale_x[i]) * unit));
    store_view(position - across * splat(0.5) + up * (splat(shape.bottom) * scale_y), cards.corner, i);
    store_view(across, cards.across, i);
    store_view(up * (splat(shape.height) * scale_y), cards.upward, i);

    const Doubles given = load_widened(&batch.paint.image[i]);
    const Doubles by_view =
        shape.image_count > 1 ? image_by_view(normal, yaw, shape.image_count) : splat(0.0);
    store(hn::IfThenElse(given < splat(0.0), by_view, given), &cards.paint.image[i]);
  }
}

}  // namespace placard::billboard::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace placard::billboard {
Place place_for(Isa isa) { return PLACARD_FOR_ISA(isa, place); }
}  // namespace placard::billboard
#endif
