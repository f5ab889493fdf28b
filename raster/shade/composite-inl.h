// From fragments to pixels. Blending runs from near to far, which equals the usual order in exact arithmetic
// and can stop once nothing shows through.

#if defined(PLACARD_RASTER_COMPOSITE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_COMPOSITE_INL_H
#undef PLACARD_RASTER_COMPOSITE_INL_H
#else
#define PLACARD_RASTER_COMPOSITE_INL_H
#endif

#include <limits>

#include "raster/shade/depth-inl.h"
#include "raster/shade/shader-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

/// The bits of a Color's alpha.
inline constexpr std::int32_t kFullAlpha = -0x1000000;

/// Channel `kChannel` of a Color's bytes.
template <int kChannel>
HWY_INLINE Floats channel(Ints color) {
  return to_floats(hn::ShiftRight<8 * kChannel>(color) & splat(255));
}

/// A Color's bytes with alpha 0, from channels of 0 to 255, rounded to nearest.
HWY_INLINE Ints pack_rgb(Floats r, Floats g, Floats b) {
  const auto rounded_above_2_23 = [](Floats value) HWY_ATTR { return bits_of(value + splat(0x1p23F)); };
  return round_to_ints(r) | hn::ShiftLeft<8>(rounded_above_2_23(g)) |
         hn::ShiftLeft<16>(rounded_above_2_23(b));
}

struct Tint {
  Floats r, g, b;  ///< These factors take a sample's channel to a tinted level from 0 to 255.
  Floats a;

  static HWY_INLINE Tint of(Ints color) {
    const Floats scale = splat(static_cast<float>(255 / kFullProduct));
    return {channel<0>(color) * scale, channel<1>(color) * scale, channel<2>(color) * scale,
            channel<3>(color)};
  }

  /// Returns the tinted alpha, from 0 to kFullProduct. A fragment shows if this reaches its material's
  /// `least_alpha`.
  [[nodiscard]] HWY_INLINE Floats alpha(const Sample& sample) const { return to_floats(sample.a) * a; }

  /// What a fragment that passes the alpha test writes.
  [[nodiscard]] HWY_INLINE Ints opaque(const Sample& sample) const {
    return pack_rgb(to_floats(sample.r) * r, to_floats(sample.g) * g, to_floats(sample.b) * b) |
           splat(kFullAlpha);
  }
};

struct BlendedFragment {
  Floats r, g, b;  ///< From 0 to 255, and not premultiplied.
  Floats opacity;
  Floats hiding;  ///< 1 if it dims what lies behind it, and 0 if it only adds light.

  static HWY_INLINE Floats hiding_of(AlphaMode mode) {
    return splat(mode == AlphaMode::kBlend ? 1.0F : 0.0F);
  }

  /// `tinted_alpha` is 0 in lanes that have no fragment.
  static HWY_INLINE BlendedFragment of(const Sample& sample, const Tint& tint, Floats tinted_alpha,
                                       Floats hiding) {
    return {to_floats(sample.r) * tint.r, to_floats(sample.g) * tint.g, to_floats(sample.b) * tint.b,
            tinted_alpha * splat(static_cast<float>(1 / kFullProduct)), hiding};
  }

  [[nodiscard]] HWY_INLINE BlendedFragment only(Mask lanes) const {
    return {r, g, b, hn::IfThenElseZero(lanes, opacity), hiding};
  }
};

/// The colour of a pixel's blended fragments, added up from front to back.
struct ColorSum {
  Floats r, g, b;        ///< Premultiplied, from 0 to 255.
  Floats transmittance;  ///< The share of what lies behind that still shows.

  static HWY_INLINE ColorSum clear() { return {splat(0.0F), splat(0.0F), splat(0.0F), splat(1.0F)}; }

  HWY_INLINE void blend_under(const BlendedFragment& fragment) {
    const Floats weight = transmittance * fragment.opacity;
    r = r + fragment.r * weight;
    g = g + fragment.g * weight;
    b = b + fragment.b * weight;
    transmittance = transmittance - weight * fragment.hiding;
  }

  [[nodiscard]] HWY_INLINE Mask saturated(float least_transmittance) const {
    return transmittance < splat(least_transmittance);
  }
};

/// All that a pixel keeps of its blended fragments. The alpha matters only over a backdrop that is not
/// opaque.
struct Accumulator {
  ColorSum sum;
  Floats alpha;

  static HWY_INLINE Accumulator clear() { return {ColorSum::clear(), splat(0.0F)}; }

  HWY_INLINE void blend_under(const BlendedFragment& fragment) {
    sum.blend_under(fragment);
    alpha = alpha + fragment.opacity * (splat(1.0F) - alpha);
  }

  [[nodiscard]] HWY_INLINE Mask saturated(float least_transmittance) const {
    return sum.saturated(least_transmittance);
  }

  /// Composites the accumulated colour over `backdrop`. That and the result are a Color's bytes. `kOpaque`
  /// says that the backdrop's alpha is full, which makes three factors exactly 1.
  template <bool kOpaque = false>
  [[nodiscard]] HWY_INLINE Ints over(Ints backdrop, bool srgb) const {
    const Floats one = splat(1.0F);
    const Floats backdrop_alpha = kOpaque ? one : channel<3>(backdrop) / splat(255.0F);
    const Floats through = sum.transmittance * backdrop_alpha;
    const Floats total_alpha = kOpaque ? one : one - (one - alpha) * (one - backdrop_alpha);
    const Floats straighten = kOpaque ? one : one / hn::Max(total_alpha, splat(0x1p-24F));
    const auto straight = [&](Floats front, Floats behind) HWY_ATTR {
      if (srgb) behind = to_floats(light_of(truncate(behind))) * splat(1.0F / 256);
      const Floats level = hn::Min((front + through * behind) * straighten, splat(255.0F));
      return srgb ? encoded(level * splat(1.0F / 255)) : level;
    };
    const Ints color = pack_rgb(straight(sum.r, channel<0>(backdrop)), straight(sum.g, channel<1>(backdrop)),
                                straight(sum.b, channel<2>(backdrop)));
    if (kOpaque) return color | splat(kFullAlpha);
    const Ints alpha_level = round_to_ints(total_alpha * splat(255.0F));
    return select(less(splat(0), alpha_level), color | hn::ShiftLeft<24>(alpha_level), backdrop);
  }
};

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
