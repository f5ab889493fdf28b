#include "billboard/scene/mesh_geometry.h"

#include <limits>

#include "base/vectors.h"

namespace placard::billboard {

MeshExtent extent_of(const TriangleMesh& mesh) {
  constexpr double kFar = std::numeric_limits<double>::infinity();
  Vec3 low{kFar, kFar, kFar};
  Vec3 high{-kFar, -kFar, -kFar};
  double squared_radius = 0;
  for (const MeshPart& part : mesh.parts) {
    for (const std::uint32_t index : part.indices) {
      const Vec3& position = part.vertices[index].position;
      low = each_min(low, position);
      high = each_max(high, position);
      squared_radius = std::max(squared_radius, position.x * position.x + position.z * position.z);
    }
  }
  return {low, high, std::sqrt(squared_radius)};
}

std::array<float, 3> normal_at(const MeshPart& part, std::size_t index) {
  const auto [x, y, z] = part.vertices[part.indices[index]].normal;
  Vec3 normal{x, y, z};
  if (normal == Vec3{}) {
    const auto corner = [&](std::size_t k) {
      return part.vertices[part.indices[index / 3 * 3 + k]].position;
    };
    normal = cross(corner(1) - corner(0), corner(2) - corner(0));
  }
  normal = length(normal) > 0 ? unit(normal) : kWorldUp;
  return {static_cast<float>(normal.x), static_cast<float>(normal.y), static_cast<float>(normal.z)};
}

Vec3 pivot_of(const TriangleMesh& mesh) {
  const auto [low, high, radius] = extent_of(mesh);
  const Vec3 size = high - low;
  // A leaning trunk may leave the origin a little outside the box.
  const double slack = std::max(size.x, size.z) / 4;
  const bool aside = std::max({low.x, -high.x, low.z, -high.z}) > slack;
  const bool above_or_below = std::max(low.y, -high.y) > std::max({size.x, size.y, size.z});
  return {aside ? (low.x + high.x) / 2 : 0, above_or_below ? low.y : 0, aside ? (low.z + high.z) / 2 : 0};
}

TriangleMesh moved(TriangleMesh mesh, const Vec3& by) {
  for (MeshPart& part : mesh.parts) {
    for (MeshVertex& vertex : part.vertices) vertex.position = vertex.position + by;
  }
  return mesh;
}

}  // namespace placard::billboard

namespace placard {

std::size_t triangle_count(const TriangleMesh& mesh) {
  std::size_t count = 0;
  for (const MeshPart& part : mesh.parts) count += part.indices.size() / 3;
  return count;
}

TriangleMesh stood_upright(TriangleMesh mesh, UpAxis up) {
  if (up == UpAxis::kY) return mesh;
  for (MeshPart& part : mesh.parts) {
    for (MeshVertex& vertex : part.vertices) {
      vertex.position = {vertex.position.x, vertex.position.z, -vertex.position.y};
      vertex.normal = {vertex.normal[0], vertex.normal[2], -vertex.normal[1]};
    }
  }
  return mesh;
}

}  // namespace placard
