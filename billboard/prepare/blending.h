#pragma once

#include <span>

#include "billboard/prepare/prepared_layer.h"

namespace placard::billboard {

/// How the blended fragments of a group of layers are put together.
raster::Blending blending_of(std::span<const PreparedLayer> layers, bool srgb);

}  // namespace placard::billboard
