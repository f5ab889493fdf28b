#pragma once

#include <cstdint>
#include <functional>

#include "placard/asset.h"

namespace placard::scenes {

/// Paints each texel from its centre's (u, v), with v = 0 at the bottom.
Image paint(int width, int height, const std::function<Color(double u, double v)>& color_at);

/// An asset whose one image is the whole texture.
Asset asset_of(Image texture);

/// Pale blades for tinting. `thickness` is a blade's width at its root, as a share of the image's.
Image grass_tuft(int side, int blades, double thickness, std::uint64_t seed);
Image map_pin(int width, int height);
Image smoke_puff(int side, std::uint64_t seed);
/// A disc of one colour, with a smooth rim.
Image round_dot(int side, Color color);
/// A raindrop's trail, which is strongest at the bottom.
Image rain_streak(int width, int height);
/// An opaque plate with round corners and a row of strokes for its lettering.
Image name_plate(int width, int height);
/// Diagonal wires, with nothing between them.
Image wire_fence(int side);
/// A sprite sheet of copies side by side, in up to seven colours.
Asset recolored_sheet(const Image& sprite, int frames);

}  // namespace placard::scenes
