// The vertex transform and image selection.

#include "billboard/draw/place.h"

#include "base/vectors.h"
#include "raster/simd/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "billboard/draw/place.cpp"
#include <hwy/foreach_target.h>

#include "billboard/draw/world-inl.h"
#include "billboard/scene/angles-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::billboard::HWY_NAMESPACE {
namespace {

/// A direction that leans out of the view plane by less than this is in it, and keeps its position's depth.
constexpr double kLeastLean = 0x1p-26;
/// Nearer than this, squared, a position is at the eye.
constexpr double kAtEye = 0x1p-160;
/// A corner no deeper than this has no place on the screen to snap to.
constexpr double kLeastSnappedDepth = 0x1p-100;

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

/// The right vector of a billboard that turns about the axis, not yet of unit length.
HWY_INLINE Triple side_of(const Triple& normal, Doubles squared_length, const Shape& shape,
                          const View& view) {
  const Triple side = cross(lanes_of(shape.axis), normal);
  const DoubleMask at_pole = dot(side, side) < splat(kParallel) * squared_length;
  return HWY_LIKELY(hn::AllFalse(kD, at_pole))
             ? side
             : select(at_pole, lanes_of(right_at_pole(shape.axis, view)), side);
}

/// The horizontal part of each direction to the viewer.
struct Bearings {
  Column<float> x, minus_z;

  HWY_INLINE void set(const Triple& normal, Doubles squared_length, std::size_t i) {
    const Doubles squared_level = normal.x * normal.x + normal.z * normal.z;
    const DoubleMask overhead = squared_level < splat(kParallel) * squared_length;
    store(hn::IfThenElse(overhead, splat(1.0), normal.x), &x[i]);
    store(hn::IfThenZeroElse(overhead, hn::Neg(normal.z)), &minus_z[i]);
  }
};

HWY_INLINE void select_images(const InstanceBatch& batch, const Bearings& bearings, const Shape& shape,
                              raster::Cards& cards, std::size_t i) {
  const Ints given = load(&batch.paint.image[i]);
  if (!shape.selects_by_view()) return store(hn::Max(given, splat(0)), &cards.paint.image[i]);
  const Mask by_view = less(given, splat(0));
  const Floats count = splat(static_cast<float>(shape.image_count));
  const auto image_at = [&](Floats index) HWY_ATTR {
    return select(by_view, truncate(index - count * hn::Floor(index / count)), given);
  };
  const Floats azimuth = angle_of(load(&bearings.minus_z[i]), load(&bearings.x[i]));
  const Floats place = (azimuth - load(&batch.yaw[i])) * count / splat(360.0F);
  const Floats nearest = hn::Floor(place + splat(0.5F));
  store(image_at(nearest), &cards.paint.image[i]);
  if (!shape.cross_fades) return;
  store(image_at(nearest + hn::IfThenElse(place < nearest, splat(-1.0F), splat(1.0F))), &cards.fade.image[i]);
  store(select(by_view, round_to_ints(hn::Abs(place - nearest) * splat(256.0F)), splat(0)),
        &cards.fade.weight[i]);
}

/// Takes a vector to view space, as (x, y, depth).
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

/// Moves a point in view space, parallel to the screen, onto the nearest corner of a pixel of `grid` samples.
/// Ties go right and down.
HWY_INLINE Triple snapped(const Triple& point, int grid, const raster::Projection& projection) {
  const Doubles w = projection.perspective ? hn::Max(point.z, splat(kLeastSnappedDepth)) : splat(1.0);
  const auto along = [&](Doubles coordinate, double focal, double center) HWY_ATTR {
    const Doubles pixels_per_unit = splat(focal / grid) / w;
    const Doubles pixel = coordinate * pixels_per_unit + splat((center + 0.5) / grid);
    const Doubles move = hn::Floor(round_to(pixel, kSnapStep) + splat(0.5)) - pixel;
    return hn::IfThenElse(w > splat(kLeastSnappedDepth), coordinate + move / pixels_per_unit, coordinate);
  };
  return {along(point.x, projection.focal_x, projection.center_x),
          along(point.y, -projection.focal_y, projection.center_y), point.z};
}

HWY_INLINE void store_view(const Triple& vector, raster::ViewColumns& out, std::size_t i) {
  store(vector.x, &out.x[i]);
  store(vector.y, &out.y[i]);
  store(vector.z, &out.depth[i]);
}

/// A triple for each vector of a batch.
using Triples = std::array<Triple, kBatch / kDoubleLanes>;

/// Right and up vectors in view space, and the bearings that select images.
HWY_INLINE void face(const InstanceBatch& batch, std::size_t vectors, const Shape& shape, const View& view,
                     Triples& rights, Triples& ups, Bearings& bearings) {
  Triples normals;
  for (std::size_t k = 0; k < vectors; ++k) {
    const std::size_t i = k * kDoubleLanes;
    const Triple normal = toward_viewer(from_eye(batch.position, i, view.eye), shape.facing, view);
    const Doubles squared_length = dot(normal, normal);
    if (shape.selects_by_view()) bearings.set(normal, squared_length, i);
    if (shape.facing != Facing::kScreen && shape.facing != Facing::kFixed)
      rights[k] = side_of(normal, squared_length, shape, view);
    normals[k] = normal;
  }
  for (std::size_t k = 0; k < vectors; ++k) {
    if (shape.facing == Facing::kScreen) {
      rights[k] = lanes_of(view.right);
    } else if (shape.facing == Facing::kFixed) {
      const Rotation rotation = rotation_of(load_widened(&batch.yaw[k * kDoubleLanes]));
      rights[k] = {rotation.cos, splat(0.0), hn::Neg(rotation.sin)};
    } else {
      rights[k] = normalized(rights[k]);
    }
  }
  const bool shared_up = shape.upright() || shape.facing == Facing::kScreen;
  const Triple up = direction_to_view(lanes_of(shape.upright() ? shape.axis : view.up), view);
  for (std::size_t k = 0; k < vectors; ++k) {
    ups[k] = shared_up ? up : direction_to_view(cross(normalized(normals[k]), rights[k]), view);
    rights[k] = direction_to_view(rights[k], view);
  }
}

}  // namespace

void place(const InstanceBatch& batch, std::size_t count, std::int32_t first_order, const Shape& shape,
           const View& view, raster::Cards& cards) {
  assert(count <= kBatch);
  const std::size_t vectors = (count + kDoubleLanes - 1) / kDoubleLanes;
  Triples rights;
  Triples ups;
  Bearings bearings{};
  face(batch, vectors, shape, view, rights, ups, bearings);

  for (std::size_t k = 0; k < vectors; ++k) {
    const Doubles roll = load_widened(&batch.roll[k * kDoubleLanes]);
    if (hn::AllTrue(kD, roll == splat(0.0))) continue;
    const Rotation rotation = rotation_of(roll);
    const Triple right = rights[k];
    rights[k] = right * rotation.cos + ups[k] * rotation.sin;
    ups[k] = ups[k] * rotation.cos - right * rotation.sin;
  }

  // An instance that is drawn as a mesh gets a card of no size.
  const bool has_mesh = shape.mesh_within != 0.0;
  Column<double> shown;
  for (std::size_t lane = 0; lane < kBatch && has_mesh; ++lane)
    shown[lane] = shape.draws_as_mesh(batch[lane], batch.position[lane] - view.eye, view.projection) ? 0 : 1;
  const bool is_sheet = !shape.frame_sizes.empty();
  Column<double> widths;
  Column<double> heights;
  Column<double> anchors_u;
  Column<double> anchors_v;
  for (std::size_t lane = 0; lane < kBatch && is_sheet; ++lane) {
    const int image = lane < count ? batch.paint.image[lane] : 0;
    widths[lane] = shape.size_of(image)[0];
    heights[lane] = shape.size_of(image)[1];
    anchors_u[lane] = shape.anchor_of(image)[0];
    anchors_v[lane] = shape.anchor_of(image)[1];
  }
  for (std::size_t k = 0; k < vectors; ++k) {
    const std::size_t i = k * kDoubleLanes;
    const Doubles width = is_sheet ? load(&widths[i]) : splat(shape.width);
    const Doubles height = is_sheet ? load(&heights[i]) : splat(shape.height);
    const Doubles anchor_u = is_sheet ? load(&anchors_u[i]) : splat(shape.anchor[0]);
    const Doubles anchor_v = is_sheet ? load(&anchors_v[i]) : splat(shape.anchor[1]);
    const Triple position = to_view(from_eye(batch.position, i, view.eye), view);
    Doubles unit = unit_size(position.z, shape.units, view.projection);
    if (has_mesh) unit = unit * load(&shown[i]);
    const Doubles scale_y = load_widened(&batch.scale_y[i]) * unit;
    const Triple across = rights[k] * (width * (load_widened(&batch.scale_x[i]) * unit));
    const Doubles bottom = splat(shape.bottom) - height * anchor_v;
    const Triple corner = position - across * anchor_u + ups[k] * (bottom * scale_y);
    store_view(shape.snap_grid > 0 ? snapped(corner, shape.snap_grid, view.projection) : corner, cards.corner,
               i);
    store_view(across, cards.across, i);
    store_view(ups[k] * (height * scale_y), cards.upward, i);
  }

  cards.count = count;
  cards.toward_light = {dot(view.toward_light, view.right), dot(view.toward_light, view.up),
                        -dot(view.toward_light, view.back)};
  for (std::size_t i = 0; i < count; i += kLanes) select_images(batch, bearings, shape, cards, i);
  for (std::size_t i = 0; i < kBatch; i += kLanes) {
    store(load(&batch.paint.tint[i]), &cards.paint.tint[i]);
    store(load(&batch.paint.order[i]) + splat(first_order), &cards.paint.order[i]);
  }
}

}  // namespace placard::billboard::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace placard::billboard {
Place place_for(Isa isa) { return PLACARD_FOR_ISA(isa, place); }
}  // namespace placard::billboard
#endif
