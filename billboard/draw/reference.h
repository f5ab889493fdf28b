#pragma once

#include <span>

#include "billboard/prepare/prepared_layer.h"
#include "billboard/scene/view.h"

namespace placard::billboard {

/// Gives `canvas` every billboard, with no culling and no sorting but blending's.
void draw_plainly(std::span<const PreparedLayer> layers, const View& view, const raster::Blending& blending,
                  raster::Painter& canvas, const Winners& winners, const std::stop_token& stop);

}  // namespace placard::billboard
