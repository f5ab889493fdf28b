// From cards to quads. Everything stays homogeneous (Olano and Greer, "Triangle Scan Conversion using 2D
// Homogeneous Coordinates", 1997), so a card that reaches behind the eye needs no new vertices.

#include "raster/canvas.h"
#include "raster/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/set_up.cpp"
#include <hwy/foreach_target.h>

#include "raster/fragment-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {
namespace {

constexpr double kSubpixel = 1.0 / 256;
constexpr double kSnapRange = 0x1p40;
constexpr double kTinyDepth = 0x1p-100;
/// Steeper planes belong to a card seen edge-on, and would overflow a float on the way to a texel.
constexpr double kSteepestPlane = 0x1p36;
constexpr double kSteepestNearness = 0x1p90;

struct Corner {
  Triple clip;  ///< (x, y, w): the pixel position times w.
  Doubles depth;
  Doubles x, y;  ///< The snapped pixel position, if w is positive.
  Doubles nearness;
};

/// `unit` is 1 for a point and 0 for a direction.
HWY_INLINE Triple to_clip(const ViewColumns& view, std::size_t i, const Projection& projection, double unit) {
  const Doubles w = projection.perspective ? load(&view.depth[i]) : splat(unit);
  return {splat(projection.center_x) * w + splat(projection.focal_x) * load(&view.x[i]),
          splat(projection.center_y) * w - splat(projection.focal_y) * load(&view.y[i]), w};
}

HWY_INLINE Corner project(const Triple& clip, Doubles depth, const Projection& projection) {
  const Doubles inverse_w = splat(1.0) / hn::Max(clip.z, splat(kTinyDepth));
  return {clip, depth, round_to(clip.x * inverse_w, kSubpixel), round_to(clip.y * inverse_w, kSubpixel),
          projection.perspective ? inverse_w : hn::Neg(depth)};
}

/// The corner as edges see it: snapped where it has a place on the screen.
HWY_INLINE Triple edge_point(const Corner& corner) {
  const DoubleMask snaps = hn::And(corner.clip.z > splat(kTinyDepth),
                                   hn::Max(hn::Abs(corner.x), hn::Abs(corner.y)) <= splat(kSnapRange));
  return select(snaps, {corner.x, corner.y, splat(1.0)}, corner.clip);
}

struct Extent {
  Doubles left, top, right, bottom;

  HWY_INLINE void include(DoubleMask wanted, const Corner& point) {
    left = hn::IfThenElse(wanted, hn::Min(left, point.x), left);
    top = hn::IfThenElse(wanted, hn::Min(top, point.y), top);
    right = hn::IfThenElse(wanted, hn::Max(right, point.x), right);
    bottom = hn::IfThenElse(wanted, hn::Max(bottom, point.y), bottom);
  }
};

/// The pixels around the part of the card beyond the near plane, within the frame.
HWY_INLINE Extent pixel_bounds(const std::array<Corner, 4>& corners, const Projection& projection) {
  const Doubles near_depth = splat(projection.near_depth);
  const Doubles width = splat(static_cast<double>(projection.width));
  const Doubles height = splat(static_cast<double>(projection.height));
  const Doubles zero = splat(0.0);
  Extent extent{width, height, zero, zero};
  for (std::size_t k = 0; k < 4; ++k) {
    const Corner& from = corners[k];
    const Corner& to = corners[(k + 1) % 4];
    extent.include(from.depth >= near_depth, from);
    const DoubleMask crosses = hn::Xor(from.depth >= near_depth, to.depth >= near_depth);
    if (hn::AllFalse(kD, crosses)) continue;
    const Doubles along =
        (near_depth - from.depth) / hn::IfThenElse(crosses, to.depth - from.depth, splat(1.0));
    Triple clip = from.clip + (to.clip - from.clip) * along;
    if (projection.perspective) clip.z = near_depth;
    extent.include(crosses, project(clip, near_depth, projection));
  }
  return {hn::Ceil(hn::Max(extent.left, zero)), hn::Ceil(hn::Max(extent.top, zero)),
          hn::Ceil(hn::Min(extent.right, width)), hn::Ceil(hn::Min(extent.bottom, height))};
}

template <class T>
HWY_INLINE void store_linear(const Triple& plane, Linear<Column<T>>& out, std::size_t i) {
  store(plane.x, &out.per_x[i]);
  store(plane.y, &out.per_y[i]);
  store(plane.z, &out.constant[i]);
}

HWY_INLINE void store_edges(const std::array<Corner, 4>& corners, Doubles facing, Quads& quads,
                            std::size_t i) {
  const std::array<Triple, 4> points{edge_point(corners[0]), edge_point(corners[1]), edge_point(corners[2]),
                                     edge_point(corners[3])};
  for (std::size_t k = 0; k < 4; ++k) {
    Triple edge = cross(points[k], points[(k + 1) % 4]) * facing;
    // A level edge gets the least possible tilt: a top edge then acts as a left one, and a bottom edge as a
    // right.
    const Doubles tilt = hn::IfThenElse(edge.y < splat(0.0), splat(-0x1p-400), splat(0x1p-400));
    edge.x = hn::IfThenElse(edge.x == splat(0.0), tilt, edge.x);
    store_linear(edge, quads.edges[k], i);
  }
}

/// The same plane, for positions relative to the top left of `bounds`.
HWY_INLINE Triple rebased(const Triple& plane, const Extent& bounds) {
  return {plane.x, plane.y, plane.x * bounds.left + plane.y * bounds.top + plane.z};
}

HWY_INLINE Doubles magnitude(const Triple& plane) {
  return hn::Abs(plane.x) + hn::Abs(plane.y) + hn::Abs(plane.z);
}

/// An Atlas::Axis for each card.
struct AxisColumns {
  Column<float> origin, per_u, per_v;

  HWY_INLINE void fill(const AxisLanes& axis, std::size_t i) {
    store(axis.origin, &origin[i]);
    store(axis.per_u, &per_u[i]);
    store(axis.per_v, &per_v[i]);
  }
  [[nodiscard]] HWY_INLINE Triple plane(const Triple& u, const Triple& v, const Triple& q, Doubles scale,
                                        std::size_t i) const {
    return u * (load_widened(&per_u[i]) * scale) + v * (load_widened(&per_v[i]) * scale) +
           q * (load_widened(&origin[i]) * scale);
  }
};

HWY_INLINE void find_images(const Atlas& atlas, Ints image, AxisColumns& s_axes, AxisColumns& t_axes,
                            Quads& quads, std::size_t i) {
  const AxisLanes s = AxisLanes::of(atlas.s_axes(), image);
  const AxisLanes t = AxisLanes::of(atlas.t_axes(), image);
  s_axes.fill(s, i);
  t_axes.fill(t, i);
  store(hn::Min(s.origin, s.end()), &quads.s_low[i]);
  store(hn::Max(s.origin, s.end()), &quads.s_high[i]);
  store(hn::Min(t.origin, t.end()), &quads.t_low[i]);
  store(hn::Max(t.origin, t.end()), &quads.t_high[i]);
  store(s.first_level, &quads.first_level[i]);
}

HWY_INLINE void find_planes(const Cards& cards, const Projection& projection, const AxisColumns& s_axes,
                            const AxisColumns& t_axes, Quads& quads, std::size_t i) {
  const Triple origin = to_clip(cards.corner, i, projection, 1);
  const Triple across = to_clip(cards.across, i, projection, 0);
  const Triple upward = to_clip(cards.upward, i, projection, 0);
  const Doubles depth = load(&cards.corner.depth[i]);
  const Doubles depth_across = load(&cards.across.depth[i]);
  const Doubles depth_upward = load(&cards.upward.depth[i]);
  const std::array<Corner, 4> corners{
      project(origin, depth, projection), project(origin + across, depth + depth_across, projection),
      project(origin + across + upward, depth + depth_across + depth_upward, projection),
      project(origin + upward, depth + depth_upward, projection)};
  const Extent bounds = pixel_bounds(corners, projection);

  // The rows of the adjugate of [across upward origin] take a pixel to (u, v, 1) * determinant / w.
  const Triple normal = cross(across, upward);
  const Doubles determinant = dot(normal, origin);
  const Triple u = rebased(cross(upward, origin), bounds);
  const Triple v = rebased(cross(origin, across), bounds);
  const Triple q = rebased(normal, bounds);
  const Doubles facing = hn::CopySign(splat(1.0), determinant);
  store_edges(corners, facing, quads, i);

  // Scaled so that |q| <= 1 within the bounds, and q = 1 on a card parallel to the screen.
  const Doubles q_range = hn::Abs(q.x) * (bounds.right - bounds.left) +
                          hn::Abs(q.y) * (bounds.bottom - bounds.top) + hn::Abs(q.z);
  const Doubles scale = facing / q_range;
  const Triple s = s_axes.plane(u, v, q, scale, i);
  const Triple t = t_axes.plane(u, v, q, scale, i);
  const Triple nearness = projection.perspective ? q * (splat(1.0) / determinant)
                                                 : (u * depth_across + v * depth_upward + q * depth) *
                                                       (splat(-1.0) / determinant);
  const Doubles nearest = hn::Max(hn::Max(corners[0].nearness, corners[1].nearness),
                                  hn::Max(corners[2].nearness, corners[3].nearness));
  const Doubles farthest = hn::Min(hn::Min(corners[0].nearness, corners[1].nearness),
                                   hn::Min(corners[2].nearness, corners[3].nearness));

  // A flat card divides by zero above; its infinities and NaNs fail these comparisons.
  const DoubleMask drawn = hn::And(magnitude(s) + magnitude(t) < splat(kSteepestPlane),
                                   magnitude(nearness) < splat(kSteepestNearness));
  const Triple none{splat(0.0), splat(0.0), splat(0.0)};
  store_linear(select(drawn, s, none), quads.s, i);
  store_linear(select(drawn, t, none), quads.t, i);
  store_linear(select(drawn, q * scale, none), quads.q, i);
  store_linear(select(drawn, nearness, none), quads.nearness, i);
  store(nearest, &quads.nearest[i]);
  store(farthest, &quads.farthest[i]);
  store(bounds.left, &quads.left[i]);
  store(bounds.top, &quads.top[i]);
  store(hn::IfThenElseZero(drawn, bounds.right), &quads.right[i]);
  store(bounds.bottom, &quads.bottom[i]);
}

/// Where q varies by less than this over a quad's bounds, the level of detail at its centre serves for all of
/// it, and is within 1/40 of a level.
constexpr float kFlatEnough = 1.0F / 64;

HWY_INLINE void find_detail(const LodRule& rule, Quads& quads, std::size_t i) {
  const ManyQuads read{i};
  const Surface surface = Surface::of(quads, read);
  const Floats zero = splat(0.0F);
  const Floats half = splat(0.5F);
  const Offset last{to_floats(read(quads.right) - read(quads.left) - splat(1)),
                    to_floats(read(quads.bottom) - read(quads.top) - splat(1))};

  // Every factor of a step is greatest at an end of its range.
  const Floats w = surface.w_at({hn::IfThenElseZero(surface.q.per_x < zero, last.x),
                                 hn::IfThenElseZero(surface.q.per_y < zero, last.y)});
  const Steps low = surface.steps(surface.s_low, surface.t_low);
  const Steps high = surface.steps(surface.s_high, surface.t_high);
  const auto larger = [](Floats a, Floats b) HWY_ATTR { return hn::Max(hn::Abs(a), hn::Abs(b)); };
  const Steps most{larger(low.s_per_x, high.s_per_x), larger(low.t_per_x, high.t_per_x),
                   larger(low.s_per_y, high.s_per_y), larger(low.t_per_y, high.t_per_y)};
  // The second term covers rounding in the planes.
  const Floats noise = w * splat(0x1p-20F);
  store((most.s_per_x + most.s_per_y) * w + noise * larger(surface.s_low, surface.s_high), &quads.s_step[i]);
  store((most.t_per_x + most.t_per_y) * w + noise * larger(surface.t_low, surface.t_high), &quads.t_step[i]);

  const Steps central =
      surface.steps((surface.s_low + surface.s_high) * half, (surface.t_low + surface.t_high) * half);
  const Ints central_lod = rule.at(central, surface.w_at({last.x * half, last.y * half}));
  const Floats q_change = hn::Abs(surface.q.per_x) * last.x + hn::Abs(surface.q.per_y) * last.y;
  const Mask flat = hn::Or(q_change < splat(kFlatEnough), splat(rule.gain) == zero);
  store(select(flat, central_lod, splat(kLodVaries)), &quads.lod[i]);
  store(select(flat, central_lod, rule.at(most, w)), &quads.deepest_lod[i]);
}

}  // namespace

void set_up(const Cards& cards, const Projection& projection, const Material& material, Quads& quads) {
  quads.count = cards.count;
  quads.paint = cards.paint;
  AxisColumns s_axes;
  AxisColumns t_axes;
  for (std::size_t i = 0; i < cards.count; i += kLanes) {
    // Spare lanes may hold image numbers of another atlas.
    const Ints image = select(first_lanes(static_cast<int>(cards.count - i)), load(&cards.paint.image[i]),
                              splat(cards.paint.image[0]));
    store(image, &quads.paint.image[i]);
    find_images(*material.atlas, image, s_axes, t_axes, quads, i);
  }
  for (std::size_t i = 0; i < cards.count; i += kDoubleLanes)
    find_planes(cards, projection, s_axes, t_axes, quads, i);
  const LodRule rule = LodRule::of(material);
  for (std::size_t i = 0; i < cards.count; i += kLanes) find_detail(rule, quads, i);
}

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace placard::raster {
SetUp set_up_for(Isa isa) { return PLACARD_FOR_ISA(isa, set_up); }
}  // namespace placard::raster
#endif
