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
constexpr double kTilt = 0x1p-100;
constexpr double kTinyDepth = 0x1p-100;
/// Steeper planes belong to a card seen edge-on, and would overflow a float on the way to a texel.
constexpr float kSteepestPlane = 0x1p36F;
constexpr float kSteepestNearness = 0x1p90F;

/// A card in clip space, where a point is (x, y, w): its pixel position times w.
struct ClipCard {
  Triple origin, across, upward;
  Doubles depth, depth_across, depth_upward;

  static HWY_INLINE ClipCard of(const Cards& cards, std::size_t i, const Projection& projection) {
    // `unit` is 1 for a point and 0 for a direction.
    const auto to_clip = [&](const ViewColumns& view, double unit) HWY_ATTR {
      const Doubles w = projection.perspective ? load(&view.depth[i]) : splat(unit);
      return Triple{splat(projection.center_x) * w + splat(projection.focal_x) * load(&view.x[i]),
                    splat(projection.center_y) * w - splat(projection.focal_y) * load(&view.y[i]), w};
    };
    return {to_clip(cards.corner, 1),     to_clip(cards.across, 0),     to_clip(cards.upward, 0),
            load(&cards.corner.depth[i]), load(&cards.across.depth[i]), load(&cards.upward.depth[i])};
  }

  /// In the order (0, 0), (1, 0), (1, 1), (0, 1).
  [[nodiscard]] HWY_INLINE std::array<Triple, 4> corners() const {
    return {origin, origin + across, origin + across + upward, origin + upward};
  }
  [[nodiscard]] HWY_INLINE std::array<Doubles, 4> depths() const {
    return {depth, depth + depth_across, depth + depth_across + depth_upward, depth + depth_upward};
  }
};

/// The snapped pixel position and 1 / w, which mean something only if w is positive.
HWY_INLINE Triple project(const Triple& clip) {
  const Doubles inverse_w = splat(1.0) / hn::Max(clip.z, splat(kTinyDepth));
  return {round_to(clip.x * inverse_w, kSubpixel), round_to(clip.y * inverse_w, kSubpixel), inverse_w};
}

HWY_INLINE Doubles least(Doubles a, Doubles b, Doubles c, Doubles d) {
  return hn::Min(hn::Min(a, b), hn::Min(c, d));
}
HWY_INLINE Doubles greatest(Doubles a, Doubles b, Doubles c, Doubles d) {
  return hn::Max(hn::Max(a, b), hn::Max(c, d));
}

struct Extent {
  Doubles left, top, right, bottom;

  HWY_INLINE void include(DoubleMask wanted, const Triple& point) {
    left = hn::IfThenElse(wanted, hn::Min(left, point.x), left);
    top = hn::IfThenElse(wanted, hn::Min(top, point.y), top);
    right = hn::IfThenElse(wanted, hn::Max(right, point.x), right);
    bottom = hn::IfThenElse(wanted, hn::Max(bottom, point.y), bottom);
  }
};

/// For cards that reach behind the near plane or very far off the screen. Puts the clip position in place of
/// each point that cannot be snapped, and returns the extent of what lies beyond the near plane.
HWY_NOINLINE Extent clip_corners(const ClipCard& card, const Projection& projection,
                                 std::array<Triple, 4>& points) {
  const std::array<Triple, 4> corners = card.corners();
  const std::array<Doubles, 4> depths = card.depths();
  const Doubles near_depth = splat(projection.near_depth);
  Extent extent{splat(kSnapRange), splat(kSnapRange), splat(0.0), splat(0.0)};
  for (std::size_t from = 0; from < 4; ++from) {
    const std::size_t to = (from + 1) % 4;
    const Triple point = project(corners[from]);
    extent.include(depths[from] >= near_depth, point);
    const DoubleMask snaps = hn::And(corners[from].z > splat(kTinyDepth),
                                     hn::Max(hn::Abs(point.x), hn::Abs(point.y)) <= splat(kSnapRange));
    points[from] = select(snaps, {point.x, point.y, splat(1.0)}, corners[from]);

    const DoubleMask crosses = hn::Xor(depths[from] >= near_depth, depths[to] >= near_depth);
    const Doubles along =
        (near_depth - depths[from]) / hn::IfThenElse(crosses, depths[to] - depths[from], splat(1.0));
    Triple crossing = corners[from] + (corners[to] - corners[from]) * along;
    if (projection.perspective) crossing.z = near_depth;
    extent.include(crosses, project(crossing));
  }
  return extent;
}

template <class T>
HWY_INLINE void store_linear(const Triple& plane, Linear<Column<T>>& out, std::size_t i) {
  store(plane.x, &out.per_x[i]);
  store(plane.y, &out.per_y[i]);
  store(plane.z, &out.constant[i]);
}

HWY_INLINE void store_edges(const std::array<Triple, 4>& points, Doubles facing, Quads& quads,
                            std::size_t i) {
  for (std::size_t k = 0; k < 4; ++k) {
    Triple edge = cross(points[k], points[(k + 1) % 4]) * facing;
    // A level edge gets a tiny tilt: a top edge then acts as a left one, and a bottom edge as a right.
    const Doubles tilt = hn::IfThenElse(edge.y < splat(0.0), splat(-kTilt), splat(kTilt));
    edge.x = hn::IfThenElse(edge.x == splat(0.0), tilt, edge.x);
    store_linear(edge, quads.edges[k], i);
  }
}

/// Finds the bounds, edges and range of depth. `facing` is 1 or -1, by the side of the card that is seen.
HWY_INLINE Extent find_outline(const ClipCard& card, Doubles facing, const Projection& projection,
                               Quads& quads, std::size_t i) {
  const std::array<Triple, 4> corners = card.corners();
  const Triple a = project(corners[0]);
  const Triple b = project(corners[1]);
  const Triple c = project(corners[2]);
  const Triple d = project(corners[3]);
  const std::array<Doubles, 4> depths = card.depths();
  const Doubles least_depth = least(depths[0], depths[1], depths[2], depths[3]);
  store(projection.perspective ? greatest(a.z, b.z, c.z, d.z) : hn::Neg(least_depth), &quads.nearest[i]);
  store(projection.perspective ? least(a.z, b.z, c.z, d.z)
                               : hn::Neg(greatest(depths[0], depths[1], depths[2], depths[3])),
        &quads.farthest[i]);

  Extent extent{least(a.x, b.x, c.x, d.x), least(a.y, b.y, c.y, d.y), greatest(a.x, b.x, c.x, d.x),
                greatest(a.y, b.y, c.y, d.y)};
  const DoubleMask whole = hn::And(
      least_depth >= splat(projection.near_depth),
      greatest(hn::Neg(extent.left), hn::Neg(extent.top), extent.right, extent.bottom) <= splat(kSnapRange));
  store(hn::IfThenElse(whole, hn::Max(extent.right - extent.left, extent.bottom - extent.top),
                       splat(double{kNotWhole})),
        &quads.span[i]);
  const Doubles one = splat(1.0);
  if (HWY_LIKELY(hn::AllTrue(kD, whole))) {
    store_edges({{{a.x, a.y, one}, {b.x, b.y, one}, {c.x, c.y, one}, {d.x, d.y, one}}}, facing, quads, i);
  } else {
    std::array<Triple, 4> points;
    extent = clip_corners(card, projection, points);
    store_edges(points, facing, quads, i);
  }
  const auto pixel = [](Doubles position, int limit)
                         HWY_ATTR { return hn::Ceil(clamp(position, splat(0.0), splat(1.0 * limit))); };
  return {pixel(extent.left, projection.width), pixel(extent.top, projection.height),
          pixel(extent.right, projection.width), pixel(extent.bottom, projection.height)};
}

/// The same plane, for positions relative to the top left of `bounds`.
HWY_INLINE Triple rebased(const Triple& plane, const Extent& bounds) {
  return {plane.x, plane.y, plane.x * bounds.left + plane.y * bounds.top + plane.z};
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

HWY_INLINE void find_planes(const ClipCard& card, const Extent& bounds, Doubles determinant,
                            const Projection& projection, const AxisColumns& s_axes,
                            const AxisColumns& t_axes, Quads& quads, std::size_t i) {
  // The rows of the adjugate of [across upward origin] take a pixel to (u, v, 1) * determinant / w.
  const Triple q = rebased(cross(card.across, card.upward), bounds);
  // Scaled so that |q| <= 1 within the bounds, and q = 1 on a card parallel to the screen.
  const Doubles q_range = hn::Abs(q.x) * (bounds.right - bounds.left) +
                          hn::Abs(q.y) * (bounds.bottom - bounds.top) + hn::Abs(q.z);
  const Doubles scale = hn::CopySign(splat(1.0), determinant) / q_range;
  const Doubles inverse = splat(1.0) / determinant;
  const Triple u = rebased(cross(card.upward, card.origin), bounds);
  const Triple v = rebased(cross(card.origin, card.across), bounds);
  store_linear(s_axes.plane(u, v, q, scale, i), quads.s, i);
  store_linear(t_axes.plane(u, v, q, scale, i), quads.t, i);
  store_linear(q * scale, quads.q, i);
  store_linear(projection.perspective
                   ? q * inverse
                   : (u * card.depth_across + v * card.depth_upward + q * card.depth) * hn::Neg(inverse),
               quads.nearness, i);
  store(bounds.left, &quads.left[i]);
  store(bounds.top, &quads.top[i]);
  store(bounds.right, &quads.right[i]);
  store(bounds.bottom, &quads.bottom[i]);
}

/// Empties the quads of flat and edge-on cards, whose planes are huge, infinite or NaN.
HWY_INLINE void drop_degenerate(Quads& quads, std::size_t i) {
  const ManyQuads read{i};
  const auto magnitude = [&](const Linear<Column<float>>& plane) HWY_ATTR {
    return hn::Abs(read(plane.per_x)) + hn::Abs(read(plane.per_y)) + hn::Abs(read(plane.constant));
  };
  const Mask sound = hn::And(magnitude(quads.s) + magnitude(quads.t) < splat(kSteepestPlane),
                             magnitude(quads.nearness) < splat(kSteepestNearness));
  if (HWY_LIKELY(hn::AllTrue(kF, sound))) return;
  store(select(sound, read(quads.right), splat(0)), &quads.right[i]);
  for (Linear<Column<float>>* plane : {&quads.s, &quads.t, &quads.q, &quads.nearness}) {
    for (Column<float>* column : {&plane->per_x, &plane->per_y, &plane->constant})
      store(hn::IfThenElseZero(sound, read(*column)), &(*column)[i]);
  }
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
  // These hold a little outside the bounds too, where blocks overhang. The second term covers rounding.
  const Floats overhang = splat(4.0F);
  const Floats wide_w =
      surface.w_at({hn::IfThenElse(surface.q.per_x < zero, last.x + overhang, hn::Neg(overhang)),
                    hn::IfThenElse(surface.q.per_y < zero, last.y + overhang, hn::Neg(overhang))});
  store((most.s_per_x + most.s_per_y + larger(surface.s_low, surface.s_high) * splat(0x1p-20F)) * wide_w,
        &quads.s_step[i]);
  store((most.t_per_x + most.t_per_y + larger(surface.t_low, surface.t_high) * splat(0x1p-20F)) * wide_w,
        &quads.t_step[i]);

  const Steps central =
      surface.steps((surface.s_low + surface.s_high) * half, (surface.t_low + surface.t_high) * half);
  const Ints central_lod = rule.at(central, surface.w_at({last.x * half, last.y * half}));
  const Floats q_change = hn::Abs(surface.q.per_x) * last.x + hn::Abs(surface.q.per_y) * last.y;
  const Mask flat = hn::Or(q_change < splat(kFlatEnough), splat(rule.gain) == zero);
  // The thousandth outweighs rounding in the logarithm, which is not quite monotonic.
  const Ints deepest =
      hn::AllTrue(kF, flat) ? central_lod : select(flat, central_lod, rule.at(most, w * splat(1.001F)));
  store(select(hn::Or(flat, less(deepest, splat(1))), deepest, splat(kLodVaries)), &quads.lod[i]);
  store(deepest, &quads.deepest_lod[i]);
}

}  // namespace

void set_up(const Cards& cards, const Projection& projection, const Material& material, Quads& quads) {
  quads.count = cards.count;

  AxisColumns s_axes;
  AxisColumns t_axes;
  for (std::size_t i = 0; i < cards.count; i += kLanes) {
    // Spare lanes may hold image numbers of another atlas.
    const Ints image = select(first_lanes(static_cast<int>(cards.count - i)), load(&cards.paint.image[i]),
                              splat(cards.paint.image[0]));
    store(image, &quads.paint.image[i]);
    store(load(&cards.paint.tint[i]), &quads.paint.tint[i]);
    store(load(&cards.paint.order[i]), &quads.paint.order[i]);
    find_images(*material.atlas, image, s_axes, t_axes, quads, i);
  }
  // Short loops, one after another, let the processor overlap their rounds.
  const std::size_t vectors = (cards.count + kDoubleLanes - 1) / kDoubleLanes;
  std::array<ClipCard, kBatch / kDoubleLanes> clip;
  std::array<Doubles, kBatch / kDoubleLanes> determinants;
  std::array<Extent, kBatch / kDoubleLanes> bounds;
  for (std::size_t k = 0; k < vectors; ++k) {
    clip[k] = ClipCard::of(cards, k * kDoubleLanes, projection);
    determinants[k] = dot(cross(clip[k].across, clip[k].upward), clip[k].origin);
  }
  for (std::size_t k = 0; k < vectors; ++k)
    bounds[k] =
        find_outline(clip[k], hn::CopySign(splat(1.0), determinants[k]), projection, quads, k * kDoubleLanes);
  for (std::size_t k = 0; k < vectors; ++k)
    find_planes(clip[k], bounds[k], determinants[k], projection, s_axes, t_axes, quads, k * kDoubleLanes);
  for (std::size_t i = 0; i < cards.count; i += kLanes) drop_degenerate(quads, i);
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
