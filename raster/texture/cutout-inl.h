// Takes a point of a texture back to its image's (u, v), and tests that against the cutout.
#if defined(PLACARD_RASTER_CUTOUT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_CUTOUT_INL_H
#undef PLACARD_RASTER_CUTOUT_INL_H
#else
#define PLACARD_RASTER_CUTOUT_INL_H
#endif

#include "raster/simd/lanes-inl.h"
#include "raster/texture/material.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

/// A primitive is cut by the material's mesh if its `deepest_lod` is below this.
inline std::int32_t cutout_lod_limit(const Material& material) {
  if (!material.cutout) return 0;
  return material.cutout->deepest_level.value_or(material.atlas->level_count()) * 256 + 1;
}

/// An Atlas::Axis in each lane.
struct AxisLanes {
  Floats origin, per_u, per_v;
  Ints first_level;

  static HWY_INLINE AxisLanes of(const std::vector<Atlas::Axis>& axes, std::int32_t image) {
    const Atlas::Axis& axis = axes[image];
    return {splat(axis.origin), splat(axis.per_u), splat(axis.per_v), splat(axis.first_level)};
  }
  static HWY_INLINE AxisLanes of(const std::vector<Atlas::Axis>& axes, Ints image) {
    const Words words = load_records(axes.data(), image);
    return {floats_of(words.w0), floats_of(words.w1), floats_of(words.w2), words.w3};
  }
  [[nodiscard]] HWY_INLINE Floats at(Floats u, Floats v) const { return origin + (per_u * u + per_v * v); }
  [[nodiscard]] HWY_INLINE Floats end() const { return origin + (per_u + per_v); }
  [[nodiscard]] HWY_INLINE Floats fraction(Floats position) const {
    return (position - origin) / (per_u + per_v);
  }
};

/// An image's size in texels, along its own u and v.
struct ImageSize {
  Floats width, height;

  static HWY_INLINE ImageSize of(const Atlas& atlas, Ints image) {
    const AxisLanes s = AxisLanes::of(atlas.s_axes(), image);
    const AxisLanes t = AxisLanes::of(atlas.t_axes(), image);
    return {hn::Abs(s.per_u + t.per_u), hn::Abs(s.per_v + t.per_v)};
  }
};

struct UvLanes {
  Floats u, v;
};

/// Takes a point of an image back to the unit square. There is one image, or one for each lane.
template <class Image>
HWY_INLINE UvLanes uv_of(const Atlas& atlas, Image image, Floats s, Floats t) {
  const AxisLanes s_axis = AxisLanes::of(atlas.s_axes(), image);
  const Floats along_s = s_axis.fraction(s);
  const Floats along_t = AxisLanes::of(atlas.t_axes(), image).fraction(t);
  const Mask rotated = s_axis.per_u == splat(0.0F);
  return {hn::IfThenElse(rotated, along_t, along_s), hn::IfThenElse(rotated, along_s, along_t)};
}

/// The winding rule along a ray towards -u. Left and upper borders are in, right and lower ones out, except
/// on the unit square's own border.
HWY_INLINE Mask inside(const Outline& outline, const UvLanes& point) {
  const Floats u = hn::Min(point.u, splat(1 - 0x1p-24F));
  const Floats v = clamp(point.v, splat(0x1p-24F), splat(1.0F));
  Ints winding = splat(0);
  for (const OutlineEdge& edge : outline) {
    const Mask spans = hn::And(v > splat(edge.low[1]), v <= splat(edge.high[1]));
    const Mask passed = u >= splat(edge.low[0]) + (v - splat(edge.low[1])) * splat(edge.slope);
    winding = winding + hn::IfThenElseZero(hn::RebindMask(kI, hn::And(spans, passed)), splat(edge.winding));
  }
  return less(splat(0), winding);
}

/// The same test, where each lane may have another image's mesh.
HWY_INLINE Mask inside(const Cutout& cutout, Ints images, const UvLanes& point) {
  if (cutout.meshes.size() == 1) return inside(cutout.meshes[0].outline, point);
  std::array<std::int32_t, kLanes> image_of_lane;
  store(images, image_of_lane.data());
  Mask found = first_lanes(0);
  for (std::uint32_t left = lane_bits(kF, first_lanes(kLanes)); left != 0;) {
    const std::int32_t image = image_of_lane[std::countr_zero(left)];
    const Mask alike = hn::RebindMask(kF, images == splat(image));
    found = hn::Or(found, hn::And(alike, inside(cutout.meshes[image].outline, point)));
    left &= ~lane_bits(kF, alike);
  }
  return found;
}

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
