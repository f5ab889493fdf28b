// The parts of set-up that cards and triangles share. Everything stays homogeneous (Olano and Greer,
// "Triangle Scan Conversion using 2D Homogeneous Coordinates", 1997), so a polygon that reaches behind the
// eye needs no new vertices.

#if defined(PLACARD_RASTER_PROJECT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_PROJECT_INL_H
#undef PLACARD_RASTER_PROJECT_INL_H
#else
#define PLACARD_RASTER_PROJECT_INL_H
#endif

#include "raster/setup/fragment-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

inline constexpr double kSubpixel = 1.0 / 256;
inline constexpr double kSnapRange = 0x1p40;
inline constexpr double kTilt = 0x1p-100;
inline constexpr double kTinyDepth = 0x1p-100;
/// Steeper planes belong to a card seen edge-on, and would overflow a float on the way to a texel.
inline constexpr float kSteepestPlane = 0x1p36F;
inline constexpr float kSteepestNearness = 0x1p90F;

/// A Color's bytes, but for alpha.
inline constexpr std::int32_t kWhiteTint = 0xffffff;

/// The snapped pixel position and 1 / w, which mean something only if w is positive.
HWY_INLINE Triple project(const Triple& clip) {
  const Doubles inverse_w = splat(1.0) / hn::Max(clip.z, splat(kTinyDepth));
  return {round_to(clip.x * inverse_w, kSubpixel), round_to(clip.y * inverse_w, kSubpixel), inverse_w};
}

template <class V>
HWY_INLINE V least(V a, V b, V c) {
  return hn::Min(hn::Min(a, b), c);
}
template <class V>
HWY_INLINE V greatest(V a, V b, V c) {
  return hn::Max(hn::Max(a, b), c);
}
HWY_INLINE Doubles least(Doubles a, Doubles b, Doubles c, Doubles d) { return least(a, b, hn::Min(c, d)); }
HWY_INLINE Doubles greatest(Doubles a, Doubles b, Doubles c, Doubles d) {
  return greatest(a, b, hn::Max(c, d));
}

/// Whether a corner can be snapped to its projected `point`. Otherwise edges are made from its clip position.
HWY_INLINE DoubleMask snaps(const Triple& clip, const Triple& point) {
  return hn::And(clip.z > splat(kTinyDepth),
                 hn::Max(hn::Abs(point.x), hn::Abs(point.y)) <= splat(kSnapRange));
}

struct Extent {
  Doubles left, top, right, bottom;

  /// Whether all of a polygon with this extent is beyond the near plane, and snaps.
  [[nodiscard]] HWY_INLINE DoubleMask whole(Doubles least_depth, const Projection& projection) const {
    return hn::And(least_depth >= splat(projection.near_depth),
                   greatest(hn::Neg(left), hn::Neg(top), right, bottom) <= splat(kSnapRange));
  }
  HWY_INLINE void store_span(DoubleMask is_whole, float* span) const {
    store(hn::IfThenElse(is_whole, hn::Max(right - left, bottom - top), splat(double{kNotWhole})), span);
  }
  /// The bounds of the pixels of `area` whose centres it holds.
  [[nodiscard]] HWY_INLINE Extent pixels(const Box& area) const {
    const auto pixel = [](Doubles position, int low, int high) HWY_ATTR {
      return hn::Ceil(clamp(position, splat(1.0 * low), splat(1.0 * high)));
    };
    return {pixel(left, area.left, area.right), pixel(top, area.top, area.bottom),
            pixel(right, area.left, area.right), pixel(bottom, area.top, area.bottom)};
  }
  HWY_INLINE void store_bounds(Primitives& primitives, std::size_t i) const {
    store(left, &primitives.left[i]);
    store(top, &primitives.top[i]);
    store(right, &primitives.right[i]);
    store(bottom, &primitives.bottom[i]);
  }
  /// The most that a rebased plane's magnitude is within these bounds.
  [[nodiscard]] HWY_INLINE Doubles range_of(const Triple& plane) const {
    return hn::Abs(plane.x) * (right - left) + hn::Abs(plane.y) * (bottom - top) + hn::Abs(plane.z);
  }

  HWY_INLINE void include(DoubleMask wanted, const Triple& point) {
    left = hn::IfThenElse(wanted, hn::Min(left, point.x), left);
    top = hn::IfThenElse(wanted, hn::Min(top, point.y), top);
    right = hn::IfThenElse(wanted, hn::Max(right, point.x), right);
    bottom = hn::IfThenElse(wanted, hn::Max(bottom, point.y), bottom);
  }
};

/// Handles polygons that reach behind the near plane or very far off the screen. Puts the clip position in
/// place of each point that cannot be snapped, and returns the extent of what lies beyond the near plane.
template <std::size_t kCount>
HWY_NOINLINE Extent clip_corners(const std::array<Triple, kCount>& corners,
                                 const std::array<Doubles, kCount>& depths, const Projection& projection,
                                 std::array<Triple, kCount>& points) {
  const Doubles near_depth = splat(projection.near_depth);
  Extent extent{splat(kSnapRange), splat(kSnapRange), splat(0.0), splat(0.0)};
  for (std::size_t from = 0; from < kCount; ++from) {
    const std::size_t to = (from + 1) % kCount;
    const Triple point = project(corners[from]);
    extent.include(depths[from] >= near_depth, point);
    points[from] = select(snaps(corners[from], point), {point.x, point.y, splat(1.0)}, corners[from]);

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

HWY_INLINE void store_edge(Triple edge, Linear<Column<double>>& out, std::size_t i) {
  // A level edge gets a tiny tilt: a top edge then acts as a left one, and a bottom edge as a right.
  const Doubles tilt = hn::IfThenElse(edge.y < splat(0.0), splat(-kTilt), splat(kTilt));
  edge.x = hn::IfThenElse(edge.x == splat(0.0), tilt, edge.x);
  store_linear(edge, out, i);
}

/// The same plane, for positions relative to the top left of `bounds`.
HWY_INLINE Triple rebased(const Triple& plane, const Extent& bounds) {
  return {plane.x, plane.y, plane.x * bounds.left + plane.y * bounds.top + plane.z};
}

/// Empties the primitives of flat and edge-on cards, whose planes are huge, infinite or NaN.
HWY_INLINE void drop_degenerate(Primitives& primitives, std::size_t i) {
  const ManyPrimitives read{i};
  const auto magnitude = [&](const Linear<Column<float>>& plane) HWY_ATTR {
    return hn::Abs(read(plane.per_x)) + hn::Abs(read(plane.per_y)) + hn::Abs(read(plane.constant));
  };
  const Mask sound = hn::And(magnitude(primitives.s) + magnitude(primitives.t) < splat(kSteepestPlane),
                             magnitude(primitives.nearness) < splat(kSteepestNearness));
  if (HWY_LIKELY(hn::AllTrue(kF, sound))) return;
  store(select(sound, read(primitives.right), splat(0)), &primitives.right[i]);
  for (Linear<Column<float>>* plane : {&primitives.s, &primitives.t, &primitives.q, &primitives.nearness}) {
    for (Column<float>* column : {&plane->per_x, &plane->per_y, &plane->constant})
      store(hn::IfThenElseZero(sound, read(*column)), &(*column)[i]);
  }
}

/// Where q varies by less than this over a primitive's bounds, the level of detail at its centre serves for
/// all of it, and is within 1/40 of a level.
inline constexpr float kFlatEnough = 1.0F / 64;

HWY_INLINE void find_detail(const LodRule& rule, Primitives& primitives, std::size_t i) {
  const ManyPrimitives read{i};
  const Surface surface = Surface::of(primitives, read);
  const Floats zero = splat(0.0F);
  const Floats half = splat(0.5F);
  const Offset last{to_floats(read(primitives.right) - read(primitives.left) - splat(1)),
                    to_floats(read(primitives.bottom) - read(primitives.top) - splat(1))};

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
        &primitives.s_step[i]);
  store((most.t_per_x + most.t_per_y + larger(surface.t_low, surface.t_high) * splat(0x1p-20F)) * wide_w,
        &primitives.t_step[i]);

  const Steps central =
      surface.steps((surface.s_low + surface.s_high) * half, (surface.t_low + surface.t_high) * half);
  const Ints central_lod = rule.at(central, surface.w_at({last.x * half, last.y * half}));
  const Floats q_change = hn::Abs(surface.q.per_x) * last.x + hn::Abs(surface.q.per_y) * last.y;
  const Mask flat = hn::Or(q_change < splat(kFlatEnough), splat(rule.gain) == zero);
  // The thousandth outweighs rounding in the logarithm, which is not quite monotonic.
  const Ints deepest =
      hn::AllTrue(kF, flat) ? central_lod : select(flat, central_lod, rule.at(most, w * splat(1.001F)));
  store(select(hn::Or(flat, less(deepest, splat(1))), deepest, splat(kLodVaries)), &primitives.lod[i]);
  store(deepest, &primitives.deepest_lod[i]);
}

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
