#pragma once

#include "placard/asset.h"
#include "raster/texture/atlas.h"

namespace placard::billboard {

/// Where a rectangle lies in the asset's own texture.
raster::Placement placement_of(const AtlasRect& rect, const Image& texture);

}  // namespace placard::billboard
