#pragma once

#include <cstdint>

#include "placard/image.h"
#include "placard/vec3.h"

namespace placard::scenes {

enum class Species { kOak, kBirch, kSpruce };

/// Eight lit views of one tree in a 4x2 grid. A cell's height holds the tree's, and its texels are square.
Image tree_atlas(Species species, const Vec3& leaf_color, int cell_width, int cell_height,
                 std::uint64_t seed);

}  // namespace placard::scenes
