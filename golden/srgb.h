#pragma once

#include <algorithm>
#include <cmath>

// The sRGB curve, with both sides running from 0 to 255.

namespace placard::golden {

inline float srgb_to_linear(float level) {
  const float x = std::max(level, 0.0F) / 255;
  return 255 * (x <= 0.04045F ? x / 12.92F : std::pow((x + 0.055F) / 1.055F, 2.4F));
}

inline float linear_to_srgb(float level) {
  const float x = std::max(level, 0.0F) / 255;
  return 255 * (x <= 0.0031308F ? x * 12.92F : 1.055F * std::pow(x, 1 / 2.4F) - 0.055F);
}

}  // namespace placard::golden
