#include <cmath>
#include <numbers>

#include "base/checks.h"
#include "billboard/scene/view.h"
#include "placard/framing.h"

namespace placard {
namespace {

constexpr double kEarthRadius = 6378137;

/// Takes the natural logarithm without the math library, whose last bit differs between systems.
double logarithm(double value) {
  int exponent = 0;
  const double fraction = std::frexp(value * std::numbers::sqrt2, &exponent) * std::numbers::sqrt2;
  // Twice the inverse hyperbolic tangent of this, by its series.
  const double z = (fraction - 1) / (fraction + 1);
  double sum = 0;
  for (int power = 21; power > 0; power -= 2) sum = sum * (z * z) + 1.0 / power;
  return 2 * z * sum + (exponent - 1) * std::numbers::ln2;
}

}  // namespace

MapPoint web_mercator(double longitude, double latitude) {
  check_range("lon", longitude, -360, 360);
  if (!(std::abs(latitude) < 90))
    refuse("lat", fmt::format("is {}, but must lie between -90 and 90; are lon and lat swapped?", latitude));
  const auto [sin, cos] = billboard::sin_cos(std::abs(latitude));
  const double north = latitude == 0 ? 0 : kEarthRadius * logarithm((1 + sin) / cos);
  return {longitude * (kEarthRadius * std::numbers::pi / 180), std::copysign(north, latitude), 1 / cos};
}

}  // namespace placard
