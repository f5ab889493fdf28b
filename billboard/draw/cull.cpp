// Culling by interval arithmetic. Every bound here errs outward, so none can change a pixel.

#include "billboard/draw/cull.h"

#include "base/vectors.h"
#include "raster/simd/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "billboard/draw/cull.cpp"
#include <hwy/foreach_target.h>

#include "billboard/draw/world-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::billboard::HWY_NAMESPACE {
namespace {

/// Relative margins: for the tree's single-precision sizes, and for rounding in positions.
constexpr double kSizeMargin = 0x1p-20;
constexpr double kPositionMargin = 0x1p-32;
/// Set-up's rounding moves a corner by up to 1/512 pixel.
constexpr double kPixelMargin = 1.0 / 128;

struct Interval {
  Doubles low, high;
};

HWY_INLINE Triple absolute(const Triple& a) { return {hn::Abs(a.x), hn::Abs(a.y), hn::Abs(a.z)}; }

/// Returns a clip row's range over a box of positions.
HWY_INLINE Interval over_box(const ClipRow& row, const Triple& offset, const Triple& half) {
  const Triple gradient = lanes_of(row.gradient);
  const Doubles middle = dot(gradient, offset) + splat(row.constant);
  const Doubles spread = dot(absolute(gradient), half);
  return {middle - spread, middle + spread};
}

HWY_INLINE Interval with_cards(const Interval& positions, const ClipRow& row, const Reach<Doubles>& reach) {
  const Doubles from = reach.low * splat(row.per_up);
  const Doubles to = reach.high * splat(row.per_up);
  const Doubles spread =
      reach.side * splat(row.per_side) + hn::Max(hn::Neg(reach.low), reach.high) * splat(row.per_any_up);
  return {positions.low + hn::Min(from, to) - spread, positions.high + hn::Max(from, to) + spread};
}

/// Fills lanes from `i` on, and returns which of them may draw.
HWY_INLINE std::uint32_t cull(const Triple& offset, Triple half, Reach<Doubles> reach,
                              const TileFrustum& frustum, CullResults& out, std::size_t i) {
  const raster::Projection& projection = frustum.view->projection;
  const Triple distance = absolute(offset);
  const Doubles margin = (distance.x + distance.y + distance.z) * splat(kPositionMargin);
  half = half * splat(1 + kSizeMargin) + Triple{margin, margin, margin};
  const Interval position_depth = over_box(frustum.depth, offset, half);
  store(position_depth.low, &out.depth[i]);
  if (frustum.pixel_units) {
    const Doubles zero = splat(0.0);
    const Doubles pixel = (projection.perspective ? hn::Max(position_depth.high, zero) : splat(1.0)) *
                          splat(1 / projection.focal_y);
    reach = {reach.side * pixel, hn::Min(reach.low, zero) * pixel, hn::Max(reach.high, zero) * pixel};
  }

  const Interval depth = with_cards(position_depth, frustum.depth, reach);
  const Doubles near_depth = splat(projection.near_depth);
  const Doubles least = hn::Max(depth.low, near_depth);
  const Doubles most_zoom = projection.perspective ? splat(1.0) / least : splat(1.0);
  const Doubles least_zoom =
      projection.perspective ? splat(1.0) / hn::Max(depth.high, near_depth) : splat(1.0);
  const auto to_pixels = [&](const ClipRow& row, double center, int begin, int end) HWY_ATTR {
    Interval clip = with_cards(over_box(row, offset, half), row, reach);
    if (frustum.snap_reach > 0) {
      // The whole card moves as far as its corner does, and that corner may be its deepest point.
      const Doubles w = projection.perspective ? hn::Max(depth.high, splat(0.0)) : splat(1.0);
      clip = {clip.low - w * splat(frustum.snap_reach), clip.high + w * splat(frustum.snap_reach)};
    }
    const Doubles low = hn::Min(clip.low * most_zoom, clip.low * least_zoom) + splat(center - kPixelMargin);
    const Doubles high =
        hn::Max(clip.high * most_zoom, clip.high * least_zoom) + splat(center + kPixelMargin);
    return Interval{hn::Ceil(clamp(low, splat(1.0 * begin), splat(1.0 * end))),
                    hn::Ceil(clamp(high, splat(1.0 * begin), splat(1.0 * end)))};
  };
  const Interval x = to_pixels(frustum.x, frustum.center_x, frustum.area.left, frustum.area.right);
  const Interval y = to_pixels(frustum.y, frustum.center_y, frustum.area.top, frustum.area.bottom);
  store(x.low, &out.left[i]);
  store(x.high, &out.right[i]);
  store(y.low, &out.top[i]);
  store(y.high, &out.bottom[i]);
  store(projection.perspective ? most_zoom : hn::Neg(least), &out.nearest[i]);

  // The far plane cuts in single precision, so it lets through a little beyond itself.
  const double far_depth = projection.far_depth + std::abs(projection.far_depth) * kSizeMargin;
  const DoubleMask in_depth = hn::And(depth.high >= near_depth, depth.low <= splat(far_depth));
  return lane_bits(kD, hn::And(in_depth, hn::And(x.low < x.high, y.low < y.high))) << i;
}

}  // namespace

std::uint32_t cull_nodes(const NodeBatch& nodes, std::size_t count, const TileFrustum& frustum,
                         CullResults& out) {
  std::uint32_t seen = 0;
  for (std::size_t i = 0; i < count; i += kDoubleLanes) {
    const Triple half{load_widened(&nodes.half_x[i]), load_widened(&nodes.half_y[i]),
                      load_widened(&nodes.half_z[i])};
    const Reach<Doubles> reach{load_widened(&nodes.reach.side[i]), load_widened(&nodes.reach.low[i]),
                               load_widened(&nodes.reach.high[i])};
    seen |= cull(from_eye(nodes.center, i, frustum.view->eye), half, reach, frustum, out, i);
  }
  return seen & ((1U << count) - 1);
}

std::uint32_t find_depths(const Positions& positions, std::size_t count, const TileFrustum& frustum,
                          CullResults& out) {
  for (std::size_t i = 0; i < kBatch; i += kDoubleLanes)
    store(dot(from_eye(positions, i, frustum.view->eye), lanes_of(frustum.depth.gradient)), &out.depth[i]);
  return (1U << count) - 1;
}

std::uint32_t cull_instances(const Positions& positions, std::size_t count, const Reach<float>& reach,
                             const TileFrustum& frustum, CullResults& out) {
  const Reach<Doubles> shared{splat(double{reach.side}), splat(double{reach.low}), splat(double{reach.high})};
  std::uint32_t seen = 0;
  for (std::size_t i = 0; i < count; i += kDoubleLanes)
    seen |= cull(from_eye(positions, i, frustum.view->eye), lanes_of({}), shared, frustum, out, i);
  // Blending sorts by the exact depth, so it replaces the bound.
  return seen & find_depths(positions, count, frustum, out);
}

}  // namespace placard::billboard::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace placard::billboard {
namespace {

ClipRow clip_row_of(const Vec3& gradient, double constant, const Shape& shape, const View& view) {
  ClipRow row{gradient, constant};
  const auto across = [&](const Vec3& direction) { return length(cross(gradient, direction)); };
  if (shape.facing == Facing::kScreen) {
    row.per_side = std::abs(dot(gradient, view.right));
    row.per_up = dot(gradient, view.up);
  } else if (shape.upright()) {
    row.per_side = across(shape.axis);
    row.per_up = dot(gradient, shape.axis);
  } else {
    row.per_side = row.per_any_up = shape.facing == Facing::kWorld ? across(view.back) : length(gradient);
  }
  // Covers the rounding of sizes, and right vectors at a pole, which are up to 1e-6 out of their plane.
  const double margin = length(gradient) * 0x1p-18;
  row.per_side += margin;
  row.per_any_up += margin;
  return row;
}

}  // namespace

TileFrustum::TileFrustum(const Shape& shape, const View& view, const raster::Box& area)
    : view(&view),
      area(area),
      pixel_units(shape.units == Units::kPixels),
      snap_reach(shape.snap_grid * kSnapReach),
      center_x((area.left + area.right) / 2.0),
      center_y((area.top + area.bottom) / 2.0) {
  const raster::Projection& projection = view.projection;
  const Vec3 forward = view.back * -1;
  const auto screen_row = [&](const Vec3& pixels_per_unit, double shift) {
    return projection.perspective ? clip_row_of(pixels_per_unit + forward * shift, 0, shape, view)
                                  : clip_row_of(pixels_per_unit, shift, shape, view);
  };
  x = screen_row(view.right * projection.focal_x, projection.center_x - center_x);
  y = screen_row(view.up * -projection.focal_y, projection.center_y - center_y);
  depth = clip_row_of(forward, 0, shape, view);
}

CullKernels cull_kernels_for(Isa isa) {
  return {PLACARD_FOR_ISA(isa, cull_nodes), PLACARD_FOR_ISA(isa, cull_instances),
          PLACARD_FOR_ISA(isa, find_depths)};
}

}  // namespace placard::billboard
#endif
