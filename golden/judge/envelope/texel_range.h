#pragma once

#include "golden/judge/envelope/ranges.h"
#include "placard/profile.h"
#include "raster/texture/mips.h"

namespace placard::envelope {

/// Anywhere that a sampler may have read. Positions are in level 0's texels, from its bottom left.
struct Lookup {
  const raster::MipChain *low, *high;  ///< The bounds of the texels, which may be one chain.
  Range s, t;
  Range lod;  ///< It is clamped to the chain's levels.
  bool nearest = false;
  std::array<Wrap, 2> wrap{Wrap::kClamp, Wrap::kClamp};
  /// An anisotropic filter takes pairs of taps along one of these, up to its length to either side.
  std::array<Eigen::Vector2d, 3> tap_axes{};
  int tap_axis_count = 0;
};

/// Whether some texel that the lookup may read has this much alpha. It is much quicker than `sample_range`.
bool may_reach_alpha(const Lookup& lookup, const Precision& precision, double enough);

/// Every colour that the lookup can give; with `filters_light`, as linear light.
ColorRange sample_range(const Lookup& lookup, const Precision& precision, bool filters_light);

}  // namespace placard::envelope
