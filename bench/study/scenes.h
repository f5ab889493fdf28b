#pragma once

#include "placard/savings.h"

namespace placard::study {

/// A field of the scene's own billboards, with a camera for each height in pixels. Zooming keeps the overdraw
/// the same, so that only the number of billboards and their size change. It keeps the scene's layers and
/// assets.
Scene sweep_scene(const Scene& scene, const std::vector<int>& heights, std::uint64_t seed);

}  // namespace placard::study
