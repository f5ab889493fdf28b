// An asset's own colour and hue variation, between sampling and the tint.

#if defined(PLACARD_RASTER_RECOLOR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_RECOLOR_INL_H
#undef PLACARD_RASTER_RECOLOR_INL_H
#else
#define PLACARD_RASTER_RECOLOR_INL_H
#endif

#include "raster/texture/sample-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

/// Looks up how far each lane's instance leans towards the hue. Spare lanes may hold any order.
HWY_INLINE Floats hue_shares(const Recolor& recolor, Ints order) {
  const auto last = static_cast<std::int32_t>(recolor.shares.size()) - 1;
  return hn::GatherIndex(kF, recolor.shares.data(),
                         hn::Min(hn::Max(order - splat(recolor.first_order), splat(0)), splat(last)));
}

HWY_INLINE Sample recolored(const Sample& sample, const Recolor& recolor, Floats share) {
  const Floats full = splat(float{kFullSample});
  const auto shifted = [&](Ints sum, std::size_t k) HWY_ATTR {
    return to_floats(sum) + (splat(recolor.hue[k]) * full - to_floats(sum)) * share;
  };
  const Floats r = shifted(sample.r, 0);
  const Floats g = shifted(sample.g, 1);
  const Floats b = shifted(sample.b, 2);
  // Half of the brightness that the shift took is given back.
  const Floats brightest = to_floats(hn::Max(hn::Max(sample.r, sample.g), sample.b));
  const Floats gain =
      splat(0.5F) + splat(0.5F) * (brightest / hn::Max(hn::Max(hn::Max(r, g), b), splat(1.0F)));
  const auto finished = [&](Floats value, std::size_t k) HWY_ATTR {
    return round_to_ints(hn::Min(hn::Min(value * gain, full) * splat(recolor.color[k]), full));
  };
  return {finished(r, 0), finished(g, 1), finished(b, 2), sample.a};
}

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
