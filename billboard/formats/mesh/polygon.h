#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "placard/vec3.h"

namespace placard::billboard {

/// Its length is twice the polygon's area, and the corners run counter-clockwise about it.
Vec3 polygon_normal(std::span<const Vec3> corners);

/// Three corners' numbers for each triangle, in the polygon's own winding. It may be concave, may touch
/// itself where a hole was joined to its border, and need not be quite flat. There are always two triangles
/// fewer than corners, and the time grows as the square of those.
void triangulate_polygon(std::span<const Vec3> corners, std::vector<std::uint32_t>& triangles);

}  // namespace placard::billboard
