// From fragments to pixels. Blending runs from near to far, which equals the usual order in exact arithmetic
// and can stop once nothing shows through.

#if defined(PLACARD_RASTER_COMPOSITE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_COMPOSITE_INL_H
#undef PLACARD_RASTER_COMPOSITE_INL_H
#else
#define PLACARD_RASTER_COMPOSITE_INL_H
#endif

#include <limits>

#include "raster/sample-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

inline constexpr float kNothingDrawn = -std::numeric_limits<float>::infinity();
/// A pixel that lets less than this through takes no more fragments. They could move it by half a level.
inline constexpr float kLeastTransmittance = 0x1p-9F;

HWY_INLINE bool in_front(float nearness, std::int32_t order, float held_nearness, std::int32_t held_order) {
  return nearness > held_nearness || (nearness == held_nearness && order < held_order);
}

/// A Color's bytes from channels of 0 to 255.
HWY_INLINE Ints pack_color(Floats r, Floats g, Floats b, Floats a) {
  return round_to_ints(r) | hn::ShiftLeft<8>(round_to_ints(g)) | hn::ShiftLeft<16>(round_to_ints(b)) |
         hn::ShiftLeft<24>(round_to_ints(a));
}

/// What a fragment that passes the alpha test writes.
HWY_INLINE Ints opaque_color(const Tinted& color) {
  const Floats to_levels = splat(static_cast<float>(255 / kFullProduct));
  return pack_color(color.r * to_levels, color.g * to_levels, color.b * to_levels, splat(255.0F));
}

/// A blended fragment: premultiplied colour from 0 to 255, and alpha from 0 to 1.
struct Glaze {
  Floats r, g, b;
  Floats dimming;  ///< Minus the share of what lies behind that it hides.
  Floats alpha;
};

HWY_INLINE Glaze glaze(const Tinted& color, AlphaMode mode) {
  const Floats alpha = color.a / splat(static_cast<float>(kFullProduct));
  const Floats weight = alpha * splat(static_cast<float>(255 / kFullProduct));
  return {color.r * weight, color.g * weight, color.b * weight,
          mode == AlphaMode::kAdd ? splat(0.0F) : hn::Neg(alpha), alpha};
}

/// One pixel's blended fragments so far: red, green, blue, and the share of what lies behind that still
/// shows.
struct alignas(16) Veil : std::array<float, 4> {
  [[nodiscard]] float transmittance() const { return (*this)[3]; }
};
inline constexpr Veil kClearVeil{{0, 0, 0, 1}};

/// Puts a glaze, as (r, g, b, dimming), behind the veil.
HWY_INLINE void add_behind(Veil& veil, const float* glaze) {
  const hn::CappedTag<float, 4> d;
  const auto transmittance = hn::Set(d, veil.transmittance());
  for (std::size_t k = 0; k < 4; k += hn::Lanes(d)) {
    hn::Store(hn::Load(d, &veil[k]) + transmittance * hn::LoadU(d, glaze + k), d, &veil[k]);
  }
}

HWY_INLINE float add_alpha(float held, float alpha) { return held + alpha * (1 - held); }

/// The output pixels: `veils` with `alpha` over `backdrop`, a Color's bytes.
HWY_INLINE Ints unveil(const Veil* veils, Floats alpha, Ints backdrop) {
  std::array<std::int32_t, kLanes> lanes;  // NOLINT(*-member-init)
  store(hn::Iota(kI, 0), lanes.data());
  const Words veil = load_words(veils, lanes.data());
  const auto channel = [&](int shift)
                           HWY_ATTR { return to_floats(hn::ShiftRightSame(backdrop, shift) & splat(255)); };
  const Floats one = splat(1.0F);
  const Floats backdrop_alpha = channel(24) / splat(255.0F);
  const Floats through = hn::BitCast(kF, veil.w3) * backdrop_alpha;
  const Floats total_alpha = one - (one - alpha) * (one - backdrop_alpha);
  const Floats divisor = hn::Max(total_alpha, splat(0x1p-24F));
  const auto straight = [&](Ints veiled, int shift) HWY_ATTR {
    return hn::Min((hn::BitCast(kF, veiled) + through * channel(shift)) / divisor, splat(255.0F));
  };
  const Ints color = pack_color(straight(veil.w0, 0), straight(veil.w1, 8), straight(veil.w2, 16),
                                total_alpha * splat(255.0F));
  return hn::IfThenElse(hn::RebindMask(kI, total_alpha > splat(0.0F)), color, backdrop);
}

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
