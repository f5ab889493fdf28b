#pragma once

#include "golden/judge/envelope/ranges.h"
#include "placard/profile.h"
#include "raster/texture/mips.h"

namespace placard::envelope {

/// Anywhere that a sampler may have read. Positions are in level 0's texels, from its bottom left.
struct Lookup {
  const raster::MipChain* levels;
  Range s, t;
  Range lod;  ///< It is clamped to the chain's levels.
  bool nearest;
};

/// Whether some texel that the lookup may read has this much alpha. It is much quicker than `sample_range`.
bool may_reach_alpha(const Lookup& lookup, const Precision& precision, double enough);

/// Every colour that the lookup can give; with `linear_color`, as linear light.
ColorRange sample_range(const Lookup& lookup, const Precision& precision, bool linear_color);

Rgba light_of(Color color);
inline Rgba levels_of(Color color, bool linear_color) {
  return linear_color ? light_of(color) : rgba_of(color);
}

}  // namespace placard::envelope
