#pragma once

#include "billboard/box_tree.h"
#include "raster/triangles.h"

namespace placard::billboard {

/// Neighbouring triangles, as culling reads them.
struct TriangleBatch {
  raster::CornerColumns corners;
  Column<std::int32_t> number;  ///< Each one's place in its mesh.
};

struct PreparedPart {
  raster::Material material;
  std::vector<TriangleBatch> batches;
  BoxTree boxes;
};

/// A layer's mesh with all the work done that needs no camera.
struct PreparedMesh {
  Vec3 origin;  ///< Positions are relative to this.
  std::vector<raster::Triangle> triangles;
  std::vector<PreparedPart> parts;
};

/// The fill settings of a part of the layer's mesh, without its texture.
raster::Material part_settings_of(const Scene& scene, const Layer& layer, const MeshPart& part);
/// A part with no texture gets a white one.
raster::TextureSet part_texture_of(const MeshPart& part, const raster::Material& settings);

/// One for each layer, or null where it has no mesh. Layers that draw a mesh alike share one.
std::vector<std::shared_ptr<const PreparedMesh>> prepare_meshes(const Scene& scene,
                                                                const raster::Workers& workers);

}  // namespace placard::billboard
