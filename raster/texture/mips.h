#pragma once

#include <optional>
#include <vector>

#include "placard/image.h"

namespace placard::raster {

/// Level 0 first. Each further level is max(1, n / 2) a side.
using MipChain = std::vector<Image>;

inline int half_side(int side) { return side > 1 ? side / 2 : 1; }

/// Levels down to 1x1 from plain 2x2 averages, as an engine would make them.
MipChain plain_mips(Image base);

/// Levels down to 1x1 in which each colour counts by its alpha. With `srgb`, colours are averaged as light.
MipChain alpha_weighted_mips(Image base, bool srgb);

/// Alpha-weighted levels whose transparent texels take their neighbours' colour. Given a cutoff, each level
/// also keeps the share of the image that passes it.
MipChain clean_mips(Image base, std::optional<double> cutoff, bool srgb = false);

}  // namespace placard::raster
