#pragma once

#include <array>
#include <cstdint>

// The sRGB curve, without the math library, whose last bit differs between systems.

namespace placard::raster {

/// White in a texel's 16-bit light.
inline constexpr int kWhiteLight = 255 * 256;

/// Decodes sRGB to linear light. 1 is white in both, and greater values are allowed.
double srgb_to_light(double encoded);

/// For each 8-bit level, its light from 0 to kWhiteLight.
const std::array<std::int32_t, 256>& lights_of_levels();

/// The level that encodes a light from 0 to 1.
std::uint8_t nearest_level(double light);

/// A colour's channel from 0 to 1, as shading multiplies by it.
inline float working_value(std::uint8_t level, bool srgb) {
  return srgb ? static_cast<float>(lights_of_levels()[level]) / kWhiteLight : static_cast<float>(level) / 255;
}

}  // namespace placard::raster
