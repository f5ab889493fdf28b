#pragma once

#include <span>
#include <string>

#include "billboard/prepare/prepared_layer.h"
#include "billboard/scene/view.h"

namespace placard::billboard {

/// Says what became of the billboards in an area where nothing was drawn and `fragments` were covered.
std::string explain_blank_frame(std::span<const PreparedLayer> layers, const View& view,
                                const raster::Box& area, std::uint64_t fragments, Isa isa);

}  // namespace placard::billboard
