#include "raster/texture/srgb.h"

#include <algorithm>
#include <cmath>

namespace placard::raster {

double srgb_to_light(double encoded) {
  if (encoded <= 0.04045) return encoded / 12.92;
  // The power 2.4 is the square times its own fifth root, which Newton's method finds.
  const double base = (encoded + 0.055) / 1.055;
  const double square = base * base;
  double root = 1;
  for (int step = 0; step < 32; ++step) root = (4 * root + square / (root * root * root * root)) / 5;
  return square * root;
}

const std::array<std::int32_t, 256>& lights_of_levels() {
  static const auto lights = [] {
    std::array<std::int32_t, 256> table{};
    for (int level = 0; level < 256; ++level)
      table[level] = static_cast<std::int32_t>(std::lround(kWhiteLight * srgb_to_light(level / 255.0)));
    return table;
  }();
  return lights;
}

std::uint8_t nearest_level(double light) {
  static const auto borders = [] {
    std::array<double, 255> table{};
    for (int level = 0; level < 255; ++level) table[level] = srgb_to_light((level + 0.5) / 255);
    return table;
  }();
  return static_cast<std::uint8_t>(std::upper_bound(borders.begin(), borders.end(), light) - borders.begin());
}

}  // namespace placard::raster
