#pragma once

#include "billboard/cutout/geometry.h"
#include "placard/asset.h"

namespace placard::cutout {

/// Counter-clockwise triangles over loops that neither cross nor touch. `aspect` is the billboard's width
/// over its height.
CutoutMesh triangulate(const std::vector<Loop>& loops, double aspect);

}  // namespace placard::cutout
