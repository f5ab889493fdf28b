#pragma once

#include "billboard/prepare/instance_batch.h"
#include "billboard/scene/shape.h"
#include "billboard/scene/view.h"
#include "placard/isa.h"

namespace placard::billboard {

/// Faces the first `count` instances of a batch to the camera, and selects their images.
using Place = void (*)(const InstanceBatch& batch, std::size_t count, std::int32_t first_order,
                       const Shape& shape, const View& view, raster::Cards& cards);
Place place_for(Isa isa);

}  // namespace placard::billboard
