#pragma once

#include <cstdint>

#include "placard/mesh.h"

namespace placard::scenes {

enum class Species { kOak, kBirch, kSpruce };

/// Eight lit views of one tree in a 4x2 grid. A cell's height holds the tree's, and its texels are square.
Image tree_atlas(Species species, const Vec3& leaf_color, int cell_width, int cell_height,
                 std::uint64_t seed);

/// The same kind of tree, with a triangle for each leaf: 40,000 to 80,000 in all. Its colours are darkened
/// where little sky shows.
MeshPart tree_mesh(Species species, const Vec3& leaf_color, double height, std::uint64_t seed);

}  // namespace placard::scenes
