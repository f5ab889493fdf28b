// Which pixels a primitive covers, and the depth, texel position and level of detail of each.

#if defined(PLACARD_RASTER_FRAGMENT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_FRAGMENT_INL_H
#undef PLACARD_RASTER_FRAGMENT_INL_H
#else
#define PLACARD_RASTER_FRAGMENT_INL_H
#endif

#include "raster/setup/primitives.h"
#include "raster/simd/lanes-inl.h"
#include "raster/texture/cutout-inl.h"
#include "raster/texture/material.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

/// Reads one primitive of a batch into every lane.
struct OnePrimitive {
  std::size_t lane;

  template <class T>
  HWY_INLINE auto operator()(const Column<T>& column) const {
    return splat(column[lane]);
  }
};

/// Reads consecutive primitives of a batch, one into each lane.
struct ManyPrimitives {
  std::size_t first;

  template <class T>
  HWY_INLINE auto operator()(const Column<T>& column) const {
    return load(&column[first]);
  }
};

/// Reads into each lane the primitive that it names, counting from `first`.
struct ChosenPrimitives {
  std::size_t first;
  Ints chosen;

  template <class T>
  HWY_INLINE auto operator()(const Column<T>& column) const {
    return hn::TableLookupLanes(load(&column[first]), hn::IndicesFromVec(hn::ScalableTag<T>(), chosen));
  }
};

/// The pixels of a row with begin <= x < end.
template <class V>
struct Span {
  V begin, end;
};

/// Narrows `span` to the pixels of row `y` inside the edges. A pixel centre exactly on a left edge is in, and
/// on a right edge out. For snapped corners the crossings round to the same pixel as exact ones would.
template <class T, class Read, class V>
HWY_INLINE Span<V> covered_span(const std::array<Linear<Column<T>>, 4>& edges, Read read, V y, Span<V> span) {
  const Span<V> limits = span;
  for (const auto& edge : edges) {
    const V per_x = read(edge.per_x);
    const V crossing = hn::Neg(read(edge.per_y) * y + read(edge.constant)) / per_x;
    const auto is_left = per_x > splat(T{0});
    span.begin = hn::IfThenElse(is_left, hn::Max(span.begin, crossing), span.begin);
    span.end = hn::IfThenElse(is_left, span.end, hn::Min(span.end, crossing));
  }
  return {hn::Ceil(hn::Min(span.begin, limits.end)), hn::Ceil(hn::Max(span.end, limits.begin))};
}

/// The spans of `count` rows of one primitive, from `top` on, relative to its left bound. It writes whole
/// vectors.
HWY_INLINE void find_row_spans(const Primitives& primitives, std::size_t lane, int top, int count,
                               float* begin, float* end) {
  const Box bounds = primitives.box(lane);
  const Span<Doubles> limits{splat(1.0 * bounds.left), splat(1.0 * bounds.right)};
  for (int row = 0; row < count; row += kDoubleLanes) {
    const Doubles y = hn::Iota(kD, 0) + splat(1.0 * (top + row));
    const Span<Doubles> span = covered_span(primitives.edges, OnePrimitive{lane}, y, limits);
    const DoubleMask in_bounds = hn::And(y >= splat(1.0 * bounds.top), y < splat(1.0 * bounds.bottom));
    store(span.begin - limits.begin, begin + row);
    store(hn::IfThenElseZero(in_bounds, span.end - limits.begin), end + row);
  }
}

/// A pixel's position relative to its primitive's top left bound.
struct Offset {
  Floats x, y;
};

struct Plane {
  Floats per_x, per_y, constant;

  template <class Read>
  static HWY_INLINE Plane of(const Linear<Column<float>>& plane, Read read) {
    return {read(plane.per_x), read(plane.per_y), read(plane.constant)};
  }
  [[nodiscard]] HWY_INLINE Floats at(Offset offset) const {
    return per_x * offset.x + (per_y * offset.y + constant);
  }
};

struct DepthPlane {
  Plane plane;
  Floats farthest, nearest;

  template <class Read>
  static HWY_INLINE DepthPlane of(const Primitives& primitives, Read read) {
    return {Plane::of(primitives.nearness, read), read(primitives.farthest), read(primitives.nearest)};
  }
  /// The clamp makes a card parallel to the screen exact, and lets its corners bound it for culling.
  [[nodiscard]] HWY_INLINE Floats at(Offset offset) const {
    return clamp(plane.at(offset), farthest, nearest);
  }
};

/// Whether a primitive is parallel to the screen, so that it has one depth and q is 1.
template <class Read>
HWY_INLINE Mask is_parallel(const Primitives& primitives, Read read) {
  const Floats slope = hn::Abs(read(primitives.q.per_x)) + hn::Abs(read(primitives.q.per_y)) +
                       hn::Abs(read(primitives.q.constant) - splat(1.0F));
  return hn::And(slope == splat(0.0F), read(primitives.nearest) == read(primitives.farthest));
}

/// The near and far planes.
struct DepthRange {
  float farthest = 0;
  float nearest = 0;
  bool perspective = true;

  static DepthRange of(const Projection& projection) {
    return {projection.nearness(projection.far_depth), projection.nearness(projection.near_depth),
            projection.perspective};
  }
  [[nodiscard]] HWY_INLINE Mask contains(Floats nearness) const {
    return hn::And(nearness >= splat(farthest), nearness <= splat(nearest));
  }
};

/// A fragment's place in its texture, in level 0's texels.
struct TexturePoint {
  Floats s, t;
  Floats w;  ///< 1 / q.
};

/// The screen-axis derivatives of s and t, times q.
struct Steps {
  Floats s_per_x, t_per_x, s_per_y, t_per_y;
};

/// The planes that carry a primitive's image.
struct Surface {
  static constexpr float kLeastQ = 0x1p-24F;

  Plane s, t, q;
  Floats s_low, s_high, t_low, t_high;

  template <class Read>
  static HWY_INLINE Surface of(const Primitives& primitives, Read read) {
    return {Plane::of(primitives.s, read), Plane::of(primitives.t, read), Plane::of(primitives.q, read),
            read(primitives.s_low),        read(primitives.s_high),       read(primitives.t_low),
            read(primitives.t_high)};
  }

  [[nodiscard]] HWY_INLINE Floats w_at(Offset offset) const {
    return splat(1.0F) / hn::Max(q.at(offset), splat(kLeastQ));
  }
  [[nodiscard]] HWY_INLINE TexturePoint at(Offset offset, Floats w) const {
    return {clamp(s.at(offset) * w, s_low, s_high), clamp(t.at(offset) * w, t_low, t_high), w};
  }
  [[nodiscard]] HWY_INLINE TexturePoint at(Offset offset) const { return at(offset, w_at(offset)); }
  [[nodiscard]] HWY_INLINE Steps steps(Floats at_s, Floats at_t) const {
    return {s.per_x - at_s * q.per_x, t.per_x - at_t * q.per_x, s.per_y - at_s * q.per_y,
            t.per_y - at_t * q.per_y};
  }
};

/// Gives the level of detail, in 1/256 of a level.
struct LodRule {
  float gain, offset, deepest;

  static LodRule of(const Material& material) {
    return {material.fixed_lod ? 0.0F : 128.0F, static_cast<float>(256 * material.lod_offset),
            static_cast<float>(256 * (material.atlas->level_count() - 1))};
  }

  [[nodiscard]] HWY_INLINE Ints at(const Steps& steps, Floats w) const {
    const Floats squared = hn::Max(steps.s_per_x * steps.s_per_x + steps.t_per_x * steps.t_per_x,
                                   steps.s_per_y * steps.s_per_y + steps.t_per_y * steps.t_per_y) *
                           (w * w);
    // A float's bits are its logarithm with straight lines between powers of two;
    // the cubic bends them to within 0.001.
    const Ints bits = bits_of(squared);
    const Floats straight = to_floats(bits - bits_of(splat(1.0F))) * splat(0x1p-23F);
    const Floats m = to_floats(bits & splat(0x7fffff)) * splat(0x1p-23F);
    const Floats log2 = straight + m * (splat(1.0F) - m) * (splat(0.421875F) - splat(0.15625F) * m);
    return round_to_ints(clamp(log2 * splat(gain) + splat(offset), splat(0.0F), splat(deepest)));
  }
  [[nodiscard]] HWY_INLINE Ints at(const Surface& surface, const TexturePoint& point) const {
    return at(surface.steps(point.s, point.t), point.w);
  }
  /// Gives a fragment its primitive's level of detail or, where that varies, its own.
  [[nodiscard]] HWY_INLINE Ints at(std::int32_t primitive_lod, const Surface& surface,
                                   const TexturePoint& point) const {
    return primitive_lod == kLodVaries ? at(surface, point) : splat(primitive_lod);
  }
};

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
