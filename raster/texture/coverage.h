#pragma once

#include "raster/texture/mips.h"

namespace placard::raster {

/// Changes the alpha of each level but the first, so that about the same share of it passes the cutoff.
void keep_coverage(MipChain& levels, double cutoff);

}  // namespace placard::raster
