// The sRGB curve in lanes.

#if defined(PLACARD_RASTER_SRGB_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_SRGB_INL_H
#undef PLACARD_RASTER_SRGB_INL_H
#else
#define PLACARD_RASTER_SRGB_INL_H
#endif

#include "raster/simd/lanes-inl.h"
#include "raster/texture/srgb.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

/// Decodes an sRGB level to linear light from 0 to kWhiteLight.
HWY_INLINE Ints light_of(Ints level) {
  const std::int32_t* lights = lights_of_levels().data();
  return all_equal(level) ? splat(lights[hn::GetLane(level)]) : hn::GatherIndex(kI, lights, level);
}

/// Encodes linear light from 0 to 1 as an sRGB level from 0 to 255, good to 0.03. The curve is nearly a
/// polynomial in the fourth root, and square roots are the same on every processor.
HWY_INLINE Floats encoded(Floats light) {
  const Floats root = hn::Sqrt(hn::Sqrt(light));
  const Floats curve =
      splat(-16.63369F) +
      root * (splat(51.13152F) +
              root * (splat(283.5671F) + root * (splat(-82.82665F) + root * splat(19.77565F))));
  return hn::IfThenElse(light < splat(0.0031308F), light * splat(3294.6F), hn::Min(curve, splat(255.0F)));
}

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
