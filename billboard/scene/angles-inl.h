// Trigonometry from + - * / alone, because math libraries differ in their last bit. Exact at right angles.

#if defined(PLACARD_BILLBOARD_ANGLES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_BILLBOARD_ANGLES_INL_H
#undef PLACARD_BILLBOARD_ANGLES_INL_H
#else
#define PLACARD_BILLBOARD_ANGLES_INL_H
#endif

#include <numbers>

#include "raster/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::billboard::HWY_NAMESPACE {

using namespace raster::HWY_NAMESPACE;

/// c[0] + x * (c[1] + x * ...).
template <class V, class T, std::size_t kCount>
HWY_INLINE V polynomial(V x, const std::array<T, kCount>& c) {
  V sum = splat(c[kCount - 1]);
  for (std::size_t k = kCount - 1; k-- > 0;) sum = splat(c[k]) + x * sum;
  return sum;
}

struct Rotation {
  Doubles sin, cos;
};

/// Sums Taylor series about the nearest right angle, and is good to 1e-15.
HWY_INLINE Rotation rotation_of(Doubles degrees) {
  constexpr std::array<double, 8> kSin{1.0,          -1.0 / 6,        1.0 / 120,        -1.0 / 5040,
                                       1.0 / 362880, -1.0 / 39916800, 1.0 / 6227020800, -1.0 / 1307674368000};
  constexpr std::array<double, 8> kCos{1.0,         -1.0 / 2,       1.0 / 24,        -1.0 / 720,
                                       1.0 / 40320, -1.0 / 3628800, 1.0 / 479001600, -1.0 / 87178291200};
  const Doubles quarters = round_to(degrees / splat(90.0), 1);
  const Doubles x = (degrees - quarters * splat(90.0)) * splat(std::numbers::pi / 180);
  const Doubles sin = x * polynomial(x * x, kSin);
  const Doubles cos = polynomial(x * x, kCos);

  const Doubles quadrant = quarters - splat(4.0) * hn::Floor(quarters * splat(0.25));
  const DoubleMask odd = hn::Or(quadrant == splat(1.0), quadrant == splat(3.0));
  const Doubles sign = hn::IfThenElse(quadrant >= splat(2.0), splat(-1.0), splat(1.0));
  return {sign * hn::IfThenElse(odd, cos, sin), sign * hn::IfThenElse(odd, hn::Neg(sin), cos)};
}

/// atan2 in degrees, good to 0.0001 and exact at multiples of 45. x and y must not both be zero.
HWY_INLINE Floats angle_of(Floats y, Floats x) {
  constexpr std::array<float, 6> kAtan{1.0F, -1.0F / 3, 1.0F / 5, -1.0F / 7, 1.0F / 9, -1.0F / 11};
  const Floats small = hn::Min(hn::Abs(x), hn::Abs(y));
  const Floats large = hn::Max(hn::Abs(x), hn::Abs(y));
  const Mask near_diagonal = small > large * splat(0.4140625F);
  const Floats t = hn::IfThenElse(near_diagonal, small - large, small) /
                   hn::IfThenElse(near_diagonal, small + large, large);
  Floats angle = hn::IfThenElseZero(near_diagonal, splat(45.0F)) +
                 t * polynomial(t * t, kAtan) * splat(static_cast<float>(180 / std::numbers::pi));
  angle = hn::IfThenElse(hn::Abs(y) > hn::Abs(x), splat(90.0F) - angle, angle);
  angle = hn::IfThenElse(x < splat(0.0F), splat(180.0F) - angle, angle);
  return hn::IfThenElse(y < splat(0.0F), hn::Neg(angle), angle);
}

}  // namespace placard::billboard::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
