#pragma once

#include <cstdint>
#include <functional>

#include "placard/image.h"

namespace placard::scenes {

/// Paints each texel from its centre's (u, v), with v = 0 at the bottom.
Image paint(int width, int height, const std::function<Color(double u, double v)>& color_at);

/// Pale blades for tinting. `thickness` is a blade's width at its root, as a share of the image's.
Image grass_tuft(int side, int blades, double thickness, std::uint64_t seed);
Image map_pin(int width, int height);
Image smoke_puff(int side, std::uint64_t seed);

}  // namespace placard::scenes
