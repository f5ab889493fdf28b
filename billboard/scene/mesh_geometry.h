#pragma once

#include "placard/mesh.h"

namespace placard::billboard {

/// The bounds of the vertices that a mesh's triangles use.
struct MeshExtent {
  Vec3 low, high;
  double radius;  ///< The greatest distance from the Y axis.
};

MeshExtent extent_of(const TriangleMesh& mesh);

/// The unit normal at the corner that an index names: its vertex's or, where that has none, its triangle's.
std::array<float, 3> normal_at(const MeshPart& part, std::size_t index);

/// The point that a billboard of the mesh turns about. That is its origin, unless the mesh stands far from
/// it.
Vec3 pivot_of(const TriangleMesh& mesh);
TriangleMesh moved(TriangleMesh mesh, const Vec3& by);

}  // namespace placard::billboard
