#include "billboard/framing/mesh_points.h"

namespace placard::billboard {

MeshPoints::MeshPoints(const TriangleMesh& mesh) {
  std::vector<Vec3> used;
  for (const MeshPart& part : mesh.parts) {
    std::vector<bool> taken(part.vertices.size());
    for (const std::uint32_t index : part.indices) {
      if (!taken[index]) used.push_back(part.vertices[index].position);
      taken[index] = true;
    }
  }
  std::vector<Item> items(used.size());
  for (std::uint32_t k = 0; k < items.size(); ++k) items[k] = Item::at(used[k] - used[0], k);
  cluster(items, base::Workers(1));
  std::vector<Bounds> bounds(batches_for(items.size()));
  for (const Item& item : items) {
    const Vec3& point = used[item.index];
    bounds[points_.size() / kBatch].include({point, point, {0, 0, 0}});
    points_.push_back(point);
    radius_ = std::max(radius_, length(point));
  }
  boxes_ = BoxTree(points_.size(), std::move(bounds));
}

PointsOfMeshes points_of_meshes(const Scene& scene) {
  PointsOfMeshes meshes;
  for (const Layer& layer : scene.layers) {
    if (layer.mesh) meshes.try_emplace(layer.mesh.get(), *layer.mesh);
  }
  return meshes;
}

}  // namespace placard::billboard
