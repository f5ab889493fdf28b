// From cards to primitives.

#include "raster/setup/cards.h"
#include "raster/simd/dispatch.h"
#include "raster/texture/srgb.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/setup/cards.cpp"
#include <hwy/foreach_target.h>

#include "raster/setup/project-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {
namespace {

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

HWY_INLINE void store_edges(const std::array<Triple, 4>& points, Doubles facing, Primitives& primitives,
                            std::size_t i) {
  for (std::size_t k = 0; k < 4; ++k)
    store_edge(cross(points[k], points[(k + 1) % 4]) * facing, primitives.edges[k], i);
}

/// Marks the cards that are upright rectangles on the screen. The corners are snapped, and in the usual
/// order.
HWY_INLINE void mark_rectangles(const std::array<Triple, 4>& corners, DoubleMask eligible,
                                Primitives& primitives, std::size_t i) {
  const Triple &a = corners[0], &b = corners[1], &c = corners[2], &d = corners[3];
  const std::uint32_t upright = lane_bits(
      kD, hn::And(hn::And(hn::And(a.y == b.y, c.y == d.y), hn::And(a.x == d.x, b.x == c.x)), eligible));
  if (upright == 0) return;
  const auto on_grid = [](Doubles from, Doubles to) HWY_ATTR {
    return hn::Or(round_to(from, 0.5) == from, round_to(from + to, 1) == from + to);
  };
  primitives.fills_box |= upright << i;
  primitives.on_grid |= (upright & lane_bits(kD, hn::And(on_grid(a.x, c.x), on_grid(a.y, c.y)))) << i;
}

/// Finds the bounds, edges and range of depth. `facing` is 1 or -1, by the side of the card that is seen.
HWY_INLINE Extent find_outline(const ClipCard& card, Doubles facing, const Projection& projection,
                               Primitives& primitives, std::size_t i) {
  const std::array<Triple, 4> corners = card.corners();
  const Triple a = project(corners[0]);
  const Triple b = project(corners[1]);
  const Triple c = project(corners[2]);
  const Triple d = project(corners[3]);
  const std::array<Doubles, 4> depths = card.depths();
  const Doubles least_depth = least(depths[0], depths[1], depths[2], depths[3]);
  store(projection.perspective ? greatest(a.z, b.z, c.z, d.z) : hn::Neg(least_depth), &primitives.nearest[i]);
  store(projection.perspective ? least(a.z, b.z, c.z, d.z)
                               : hn::Neg(greatest(depths[0], depths[1], depths[2], depths[3])),
        &primitives.farthest[i]);

  Extent extent{least(a.x, b.x, c.x, d.x), least(a.y, b.y, c.y, d.y), greatest(a.x, b.x, c.x, d.x),
                greatest(a.y, b.y, c.y, d.y)};
  const DoubleMask whole = extent.whole(least_depth, projection);
  extent.store_span(whole, &primitives.span[i]);
  // The edges of anything much larger are not exact.
  const DoubleMask exact = hn::Max(extent.right - extent.left, extent.bottom - extent.top) < splat(0x1p14);
  mark_rectangles({a, b, c, d}, hn::And(whole, exact), primitives, i);
  const Doubles one = splat(1.0);
  if (HWY_LIKELY(hn::AllTrue(kD, whole))) {
    store_edges({{{a.x, a.y, one}, {b.x, b.y, one}, {c.x, c.y, one}, {d.x, d.y, one}}}, facing, primitives,
                i);
  } else {
    std::array<Triple, 4> points;
    extent = clip_corners(card.corners(), card.depths(), projection, points);
    store_edges(points, facing, primitives, i);
  }
  return extent.pixels({0, 0, projection.width, projection.height});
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
                            Primitives& primitives, std::size_t i) {
  const AxisLanes s = AxisLanes::of(atlas.s_axes(), image);
  const AxisLanes t = AxisLanes::of(atlas.t_axes(), image);
  s_axes.fill(s, i);
  t_axes.fill(t, i);
  store(hn::Min(s.origin, s.end()), &primitives.s_low[i]);
  store(hn::Max(s.origin, s.end()), &primitives.s_high[i]);
  store(hn::Min(t.origin, t.end()), &primitives.t_low[i]);
  store(hn::Max(t.origin, t.end()), &primitives.t_high[i]);
  store(s.first_level, &primitives.first_level[i]);
}

HWY_INLINE void find_planes(const ClipCard& card, const Extent& bounds, Doubles determinant,
                            const Projection& projection, const AxisColumns& s_axes,
                            const AxisColumns& t_axes, Primitives& primitives, std::size_t i) {
  // The rows of the adjugate of [across upward origin] take a pixel to (u, v, 1) * determinant / w.
  const Triple q = rebased(cross(card.across, card.upward), bounds);
  // Scaled so that |q| <= 1 within the bounds, and q = 1 on a card parallel to the screen.
  const Doubles scale = hn::CopySign(splat(1.0), determinant) / bounds.range_of(q);
  const Doubles inverse = splat(1.0) / determinant;
  const Triple u = rebased(cross(card.upward, card.origin), bounds);
  const Triple v = rebased(cross(card.origin, card.across), bounds);
  store_linear(s_axes.plane(u, v, q, scale, i), primitives.s, i);
  store_linear(t_axes.plane(u, v, q, scale, i), primitives.t, i);
  store_linear(q * scale, primitives.q, i);
  store_linear(projection.perspective
                   ? q * inverse
                   : (u * card.depth_across + v * card.depth_upward + q * card.depth) * hn::Neg(inverse),
               primitives.nearness, i);
  bounds.store_bounds(primitives, i);
}

/// Fills what shading reads of each card.
HWY_NOINLINE void find_shading(const Cards& cards, const Projection& projection, const Shading& shading,
                               Primitives& primitives) {
  for (std::size_t lane = 0; lane < cards.count; ++lane) {
    const auto tint = std::bit_cast<Color>(cards.paint.tint[lane]);
    primitives.color[0].constant[lane] = working_value(tint.r, shading.srgb);
    primitives.color[1].constant[lane] = working_value(tint.g, shading.srgb);
    primitives.color[2].constant[lane] = working_value(tint.b, shading.srgb);
    primitives.paint.tint[lane] |= kWhiteTint;
  }
  const Triple light{splat(cards.toward_light[0]), splat(cards.toward_light[1]),
                     splat(cards.toward_light[2])};
  for (std::size_t i = 0; i < cards.count; i += kDoubleLanes) {
    const auto vector = [&](const ViewColumns& view) HWY_ATTR {
      return Triple{load(&view.x[i]), load(&view.y[i]), load(&view.depth[i])};
    };
    const auto unit = [](const Triple& side) HWY_ATTR {
      return side * (splat(1.0) / hn::Max(hn::Sqrt(dot(side, side)), splat(kTinyDepth)));
    };
    const Triple right = unit(vector(cards.across));
    const Triple up = unit(vector(cards.upward));
    const Triple normal = cross(right, up);
    const Doubles away = projection.perspective ? dot(normal, vector(cards.corner)) : normal.z;
    store(dot(light, right), &primitives.light[0][i]);
    store(dot(light, up), &primitives.light[1][i]);
    store(hn::IfThenElse(away > splat(0.0), hn::Neg(dot(light, normal)), dot(light, normal)),
          &primitives.light[2][i]);
  }
}

}  // namespace

void set_up(const Cards& cards, const Projection& projection, const Material& material,
            Primitives& primitives) {
  assert(cards.count <= kBatch);
  primitives.count = cards.count;
  primitives.fills_box = primitives.on_grid = 0;

  AxisColumns s_axes;
  AxisColumns t_axes;
  for (std::size_t i = 0; i < cards.count; i += kLanes) {
    // Spare lanes may hold image numbers of another atlas.
    const Ints image = select(first_lanes(static_cast<int>(cards.count - i)), load(&cards.paint.image[i]),
                              splat(cards.paint.image[0]));
    store(image, &primitives.paint.image[i]);
    store(load(&cards.paint.tint[i]), &primitives.paint.tint[i]);
    store(load(&cards.paint.order[i]), &primitives.paint.order[i]);
    find_images(*material.atlas, image, s_axes, t_axes, primitives, i);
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
    bounds[k] = find_outline(clip[k], hn::CopySign(splat(1.0), determinants[k]), projection, primitives,
                             k * kDoubleLanes);
  for (std::size_t k = 0; k < vectors; ++k)
    find_planes(clip[k], bounds[k], determinants[k], projection, s_axes, t_axes, primitives,
                k * kDoubleLanes);
  for (std::size_t i = 0; i < cards.count; i += kLanes) drop_degenerate(primitives, i);
  const LodRule rule = LodRule::of(material);
  for (std::size_t i = 0; i < cards.count; i += kLanes) find_detail(rule, primitives, i);
  if (material.cross_fades) primitives.fade = cards.fade;
  if (material.shading) find_shading(cards, projection, *material.shading, primitives);
}

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace placard::raster {
SetUp set_up_for(Isa isa) { return PLACARD_FOR_ISA(isa, set_up); }
}  // namespace placard::raster
#endif
