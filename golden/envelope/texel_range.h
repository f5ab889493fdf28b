#pragma once

#include "golden/envelope/ranges.h"
#include "placard/profile.h"
#include "raster/mips.h"

namespace placard::envelope {

/// Anywhere that a sampler may have read. Positions are in level 0's texels, from its bottom left.
struct Lookup {
  const raster::MipChain* levels;
  Range s, t;
  Range lod;  ///< Within the chain.
  bool nearest;
};

/// No less than any alpha that the lookup can give. It is much quicker than `sample_range`.
int greatest_alpha(const Lookup& lookup, const Precision& precision);

/// Every colour that the lookup can give; with `linear_color`, as linear light.
ColorRange sample_range(const Lookup& lookup, const Precision& precision, bool linear_color);

/// The colour's levels, or its linear light.
Rgba levels_of(Color color, bool linear_color);

}  // namespace placard::envelope
