// Which pixels a quad covers, and the depth, texel position and level of detail of each.

#if defined(PLACARD_RASTER_FRAGMENT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_FRAGMENT_INL_H
#undef PLACARD_RASTER_FRAGMENT_INL_H
#else
#define PLACARD_RASTER_FRAGMENT_INL_H
#endif

#include "raster/lanes-inl.h"
#include "raster/material.h"
#include "raster/quads.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

/// Reads one quad of a batch into every lane.
struct OneQuad {
  std::size_t lane;

  template <class T>
  HWY_INLINE auto operator()(const Column<T>& column) const {
    return splat(column[lane]);
  }
};

/// The pixels of a row with begin <= x < end.
struct Span {
  Doubles begin, end;
};

/// Narrows `span` to the pixels of row `y` inside the quad's edges. A pixel centre exactly on a left edge is
/// in, and on a right edge out. For snapped corners the crossings round to the same pixel as exact ones
/// would.
template <class Read>
HWY_INLINE Span covered_span(const Quads& quads, Read read, Doubles y, Span span) {
  const Span limits = span;
  for (const auto& edge : quads.edges) {
    const Doubles per_x = read(edge.per_x);
    const Doubles crossing = hn::Neg(read(edge.per_y) * y + read(edge.constant)) / per_x;
    const DoubleMask is_left = per_x > splat(0.0);
    span.begin = hn::IfThenElse(is_left, hn::Max(span.begin, crossing), span.begin);
    span.end = hn::IfThenElse(is_left, span.end, hn::Min(span.end, crossing));
  }
  return {hn::Ceil(hn::Min(span.begin, limits.end)), hn::Ceil(hn::Max(span.end, limits.begin))};
}

/// A pixel's position relative to its quad's top left bound.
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
  static HWY_INLINE DepthPlane of(const Quads& quads, Read read) {
    return {Plane::of(quads.nearness, read), read(quads.farthest), read(quads.nearest)};
  }
  /// The clamp makes a card parallel to the screen exact, and lets its corners bound it for culling.
  [[nodiscard]] HWY_INLINE Floats at(Offset offset) const {
    return clamp(plane.at(offset), farthest, nearest);
  }
};

/// The near and far planes.
struct DepthRange {
  float farthest = 0;
  float nearest = 0;

  static DepthRange of(const Projection& projection) {
    return {projection.nearness(projection.far_depth), projection.nearness(projection.near_depth)};
  }
  [[nodiscard]] HWY_INLINE Mask contains(Floats nearness) const {
    return hn::And(nearness >= splat(farthest), nearness <= splat(nearest));
  }
};

/// An Atlas::Mapping in each lane.
struct ImageLanes {
  Floats width, height;
  Plane s, t;
  Floats u_per_texel, v_per_texel;
  Ints first_level;

  static HWY_INLINE ImageLanes of(const Atlas::Mapping& image) {
    return {splat(image.width),
            splat(image.height),
            {splat(image.s[1]), splat(image.s[2]), splat(image.s[0])},
            {splat(image.t[1]), splat(image.t[2]), splat(image.t[0])},
            splat(image.u_per_texel),
            splat(image.v_per_texel),
            splat(image.first_level)};
  }
};

/// Turns squared texels per pixel into a level of detail, in 1/256 of a level.
struct LodRule {
  float gain, offset, deepest;

  static LodRule of(const Material& material) {
    return {material.fixed_lod ? 0.0F : 128.0F, static_cast<float>(256 * material.lod_offset),
            static_cast<float>(256 * (material.atlas->level_count() - 1))};
  }
  [[nodiscard]] HWY_INLINE Ints at(Floats squared) const {
    // A float's bits are its logarithm with straight lines between powers of two; the cubic bends them to
    // within 0.001.
    const Ints bits = bits_of(squared);
    const Floats straight = to_floats(bits - bits_of(splat(1.0F))) * splat(0x1p-23F);
    const Floats m = to_floats(bits & splat(0x7fffff)) * splat(0x1p-23F);
    const Floats log2 = straight + m * (splat(1.0F) - m) * (splat(0.421875F) - splat(0.15625F) * m);
    return round_to_ints(clamp(log2 * splat(gain) + splat(offset), splat(0.0F), splat(deepest)));
  }
};

/// A fragment's place in its image.
struct ImagePoint {
  Floats across, upward;  ///< In texels.
  Floats w;               ///< 1 / q.
};

/// The planes that carry a quad's image.
struct Surface {
  static constexpr float kLeastQ = 0x1p-24F;

  Plane across, upward, q;
  ImageLanes image;

  template <class Read>
  static HWY_INLINE Surface of(const Quads& quads, Read read, const ImageLanes& image) {
    return {Plane::of(quads.across, read), Plane::of(quads.upward, read), Plane::of(quads.q, read), image};
  }

  [[nodiscard]] HWY_INLINE ImagePoint at(Offset offset) const {
    const Floats w = splat(1.0F) / hn::Max(q.at(offset), splat(kLeastQ));
    return {clamp(across.at(offset) * w, splat(0.0F), image.width),
            clamp(upward.at(offset) * w, splat(0.0F), image.height), w};
  }
  [[nodiscard]] HWY_INLINE Floats u(const ImagePoint& point) const {
    return point.across * image.u_per_texel;
  }
  [[nodiscard]] HWY_INLINE Floats v(const ImagePoint& point) const {
    return point.upward * image.v_per_texel;
  }
  [[nodiscard]] HWY_INLINE Floats s(const ImagePoint& point) const {
    return image.s.at({point.across, point.upward});
  }
  [[nodiscard]] HWY_INLINE Floats t(const ImagePoint& point) const {
    return image.t.at({point.across, point.upward});
  }

  /// The squared length of the longer of the two screen-axis texel derivatives.
  [[nodiscard]] HWY_INLINE Floats squared_step(const ImagePoint& point) const {
    const Floats x_across = across.per_x - point.across * q.per_x;
    const Floats x_upward = upward.per_x - point.upward * q.per_x;
    const Floats y_across = across.per_y - point.across * q.per_y;
    const Floats y_upward = upward.per_y - point.upward * q.per_y;
    return hn::Max(x_across * x_across + x_upward * x_upward, y_across * y_across + y_upward * y_upward) *
           (point.w * point.w);
  }

  /// No less than `squared_step` anywhere up to `last`: each factor is greatest at an end of its range.
  [[nodiscard]] HWY_INLINE Floats greatest_squared_step(Offset last) const {
    const Floats zero = splat(0.0F);
    const Floats w =
        at({hn::IfThenElseZero(q.per_x < zero, last.x), hn::IfThenElseZero(q.per_y < zero, last.y)}).w;
    return hn::Max(
        hn::Max(squared_step({zero, zero, w}), squared_step({image.width, zero, w})),
        hn::Max(squared_step({zero, image.height, w}), squared_step({image.width, image.height, w})));
  }
};

/// Whether each lane's quad is cut by the material's mesh.
template <class Read>
HWY_INLINE Mask uses_cutout(const Quads& quads, Read read, const Surface& surface, const Material& material) {
  if (!material.cutout) return hn::FirstN(kF, 0);
  if (!material.cutout->deepest_level) return hn::FirstN(kF, kLanes);
  const Offset last{to_floats(read(quads.right) - read(quads.left) - splat(1)),
                    to_floats(read(quads.bottom) - read(quads.top) - splat(1))};
  return less(LodRule::of(material).at(surface.greatest_squared_step(last)),
              splat(*material.cutout->deepest_level * 256 + 1));
}

/// The winding rule along a ray towards -u. Left and upper borders are in, right and lower ones out, except
/// on the unit square's own border.
HWY_INLINE Mask inside(const Outline& outline, Floats u, Floats v) {
  u = hn::Min(u, splat(1 - 0x1p-24F));
  v = clamp(v, splat(0x1p-24F), splat(1.0F));
  Ints winding = splat(0);
  for (const OutlineEdge& edge : outline) {
    const Mask spans = hn::And(v > splat(edge.low[1]), v <= splat(edge.high[1]));
    const Mask passed = u >= splat(edge.low[0]) + (v - splat(edge.low[1])) * splat(edge.slope);
    winding = winding + hn::IfThenElseZero(hn::RebindMask(kI, hn::And(spans, passed)), splat(edge.winding));
  }
  return less(splat(0), winding);
}

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
