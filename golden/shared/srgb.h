#pragma once

#include <algorithm>
#include <array>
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

/// One of an asset's colours as a shader uses it, from 0 to 1.
inline std::array<float, 4> working_color(const std::array<double, 4>& color, bool linear_color) {
  const auto channel = [&](std::size_t k) {
    return linear_color ? srgb_to_linear(static_cast<float>(255 * color[k])) / 255
                        : static_cast<float>(color[k]);
  };
  return {channel(0), channel(1), channel(2), static_cast<float>(color[3])};
}

}  // namespace placard::golden
