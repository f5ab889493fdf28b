#include "billboard/prepare/memory_estimate.h"

#include <set>

#include "billboard/prepare/materials.h"
#include "billboard/prepare/prepared_mesh.h"
#include "billboard/prepare/textures.h"
#include "billboard/scene/mesh_geometry.h"
#include "raster/fill/canvas.h"

namespace placard::billboard {
namespace {

/// A pixel takes two pictures, with depth, ids, rows and overdraw, and all of those encoded.
constexpr double kPerPixel = 56;
/// A frame takes its outputs' names, and its counts.
constexpr double kPerFrame = 1024;
/// An instance takes its place in a tree while that is sorted, and its table's row.
constexpr double kPerInstance = 96;
constexpr double kPerLayer = 8192;
/// For each thread: each layer as seen through the tile; and the queues that instances, nodes and triangles
/// wait in, with their room to grow.
constexpr double kPerThreadLayer = 768;
constexpr double kPerThreadItem = 40;
constexpr double kPerThreadDeferred =
    32.0 * raster::kMostDeferredFragments * raster::kTileWidth * raster::kTileHeight;
/// A texel takes the first in each of an atlas's arrays, with mip levels. It takes the second in the copies
/// that those are made from, and in the occupancy map.
constexpr double kPerArrayTexel = 12;
constexpr double kPerWorkingTexel = 16;
constexpr double kPerImage = 4096;

double texture_bytes(double width, double height, int arrays) {
  constexpr double kBorder = 4;
  return (width + kBorder) * (height + kBorder) * (arrays * kPerArrayTexel + kPerWorkingTexel) + kPerImage;
}

double images_bytes(const Asset& asset, int arrays) {
  double images = 0;
  for (const AtlasRect& rect : asset.images) {
    const raster::Placement image = placement_of(rect, *asset.texture);
    images += texture_bytes(image.width, image.height, arrays);
  }
  return std::max(images, texture_bytes(asset.texture->width(), asset.texture->height(), arrays));
}

double cutout_bytes(const MaterialKey& key) {
  std::size_t corners = 0;
  for (const CutoutMesh& mesh : key.meshes) corners += mesh.indices.size();
  return 64.0 * static_cast<double>(corners);
}

double mesh_bytes(const TriangleMesh& mesh, int arrays) {
  std::set<PartTextureKey> seen;
  double bytes = 0;
  for (const MeshPart& part : mesh.parts) {
    bytes += kPerLayer + 100.0 * static_cast<double>(part.indices.size());
    if (part.texture && seen.insert(PartTextureKey::of(part)).second)
      bytes += texture_bytes(part.texture->width(), part.texture->height(),
                             arrays + (part.emission_texture ? 1 : 0));
  }
  return bytes;
}

bool blends(const Layer& layer) {
  return layer.alpha != AlphaMode::kTest ||
         std::any_of(layer.mesh->parts.begin(), layer.mesh->parts.end(),
                     [](const MeshPart& part) { return part.alpha == MeshAlpha::kBlend; });
}

}  // namespace

double bytes_to_audit(const Asset& asset) {
  constexpr double kMasks = 6e6;
  return images_bytes(asset, 1) + kMasks;
}

DrawingBytes bytes_to_draw(const Scene& scene) {
  std::set<MaterialKey> materials;
  std::set<MeshKey> meshes;
  const int arrays = scene.srgb ? 2 : 1;
  DrawingBytes bytes{
      kPerPixel * scene.width * scene.height + kPerFrame * static_cast<double>(scene.cameras.size()),
      kTileBytes};
  double mesh_per_thread = 0;
  for (const Layer& layer : scene.layers) {
    const double trees = (layer.mesh ? 1 : 0) + (layer.asset ? 1 : 0);
    const auto instances = static_cast<double>(layer.instances.size());
    bytes.shared += trees * (kPerLayer + kPerInstance * instances);
    bytes.per_thread += trees * (kPerThreadLayer + kPerThreadItem * instances);
    if (layer.mesh && meshes.insert(MeshKey::of(layer)).second) {
      bytes.shared += mesh_bytes(*layer.mesh, arrays);
      mesh_per_thread =
          std::max(mesh_per_thread, kPerThreadItem * static_cast<double>(triangle_count(*layer.mesh)) +
                                        (blends(layer) ? kPerThreadDeferred : 0));
    }
    if (!layer.asset) continue;
    const Asset& asset = *layer.asset;
    bytes.shared += 48.0 * static_cast<double>(asset.frames.size());
    const auto [key, is_new] = materials.insert(MaterialKey::of(layer, scene, Geometry::kCutout));
    if (is_new) bytes.shared += images_bytes(asset, arrays + (key->textures.normals ? 1 : 0));
    // A layer that recolours has its own copy of the cutouts, and counting keeps a copy for each thread.
    if (!is_new && !asset.recolors()) continue;
    bytes.shared += 2 * cutout_bytes(*key);
    bytes.per_thread += cutout_bytes(*key);
  }
  bytes.per_thread += mesh_per_thread;
  return bytes;
}

}  // namespace placard::billboard
