#pragma once

#include <array>
#include <span>
#include <vector>

namespace placard::raster {

/// A point of the unit square, as (u, v).
using MeshPoint = std::array<float, 2>;
using MeshTriangle = std::array<MeshPoint, 3>;

/// A straight piece of a region's border, from its lower end to its upper.
struct OutlineEdge {
  MeshPoint low, high;
  float slope;  ///< u per v; 0 on a level edge, which no ray along u crosses.
  int winding;  ///< How many more triangles lie to its right than to its left.
};

/// The border of a union of triangles. Edges that two triangles share cancel, so they can leave no crack.
using Outline = std::vector<OutlineEdge>;

Outline outline_of(std::span<const MeshTriangle> triangles);

}  // namespace placard::raster
