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
  // A step of light is finer than any level, so it holds at most one border between levels.
  constexpr int kSteps = 4096;
  struct Tables {
    std::array<double, 256> borders;  ///< The light at which each level gives way to the next.
    std::array<std::uint8_t, kSteps + 1> step_levels;  ///< The level at the start of each step.
  };
  static const Tables tables = [] {
    Tables made{};
    // The last border is above 1, so no light reaches it.
    for (int level = 0; level < 256; ++level) made.borders[level] = srgb_to_light((level + 0.5) / 255);
    std::uint8_t level = 0;
    for (int step = 0; step <= kSteps; ++step) {
      if (step >= made.borders[level] * kSteps) ++level;
      made.step_levels[step] = level;
    }
    return made;
  }();
  light = light < 1 ? std::max(light, 0.0) : 1;
  const std::uint8_t level = tables.step_levels[static_cast<int>(light * kSteps)];
  return level + (light >= tables.borders[level] ? 1 : 0);
}

}  // namespace placard::raster
