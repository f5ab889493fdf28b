#include "billboard/footprint.h"

#include <set>

#include "billboard/textures.h"

namespace placard::billboard {
namespace {

/// Two pictures, with depth, ids and overdraw, and one being encoded.
constexpr double kPerPixel = 32;
/// Its place in a tree, and in the queues of the tiles that it is waiting in.
constexpr double kPerInstance = 128;
constexpr double kPerLayer = 8192;
/// One plane of an atlas with its mip levels; and the copies that they are made from, with the map of alpha.
constexpr double kPerPlaneTexel = 12;
constexpr double kPerWorkingTexel = 16;
constexpr double kPerImage = 4096;

double texture_bytes(double width, double height, int planes) {
  constexpr double kBorder = 4;
  return (width + kBorder) * (height + kBorder) * (planes * kPerPlaneTexel + kPerWorkingTexel) + kPerImage;
}

double asset_bytes(const Asset& asset, int planes) {
  double images = 0;
  for (const AtlasRect& rect : asset.images) {
    const raster::Placement image = placement_of(rect, *asset.texture);
    images += texture_bytes(image.width, image.height, planes);
  }
  std::size_t corners = asset.indices.size();
  for (const CutoutMesh& mesh : asset.meshes) corners += mesh.indices.size();
  return std::max(images, texture_bytes(asset.texture->width(), asset.texture->height(), planes)) +
         64.0 * static_cast<double>(corners);
}

double mesh_bytes(const TriangleMesh& mesh, int planes) {
  std::set<std::tuple<const Image*, std::array<Wrap, 2>, bool, MeshAlpha, double, int>> seen;
  double bytes = 0;
  for (const MeshPart& part : mesh.parts) {
    bytes += kPerLayer + 100.0 * static_cast<double>(part.indices.size());
    if (part.texture &&
        seen.emplace(part.texture.get(), part.wrap, part.nearest, part.alpha, part.cutoff, part.color.a)
            .second)
      bytes += texture_bytes(part.texture->width(), part.texture->height(), planes);
  }
  return bytes;
}

}  // namespace

double bytes_to_draw(const Scene& scene) {
  using Settings = std::tuple<const void*, Filter, AlphaMode, std::optional<double>, std::optional<double>,
                              double, Geometry, bool, bool, bool>;
  std::set<Settings> seen;
  const int planes = scene.srgb ? 2 : 1;
  double bytes = kPerPixel * scene.width * scene.height;
  for (const Layer& layer : scene.layers) {
    const auto is_new = [&](const void* content) {
      return seen
          .emplace(content, layer.filter, layer.alpha, layer.cutoff, layer.lod, layer.lod_bias,
                   layer.geometry, layer.cross_fade, layer.lit, layer.fogged)
          .second;
    };
    const double tree = kPerLayer + kPerInstance * static_cast<double>(layer.instances.size());
    if (layer.mesh) bytes += tree + (is_new(layer.mesh.get()) ? mesh_bytes(*layer.mesh, planes) : 0);
    if (!layer.asset) continue;
    const Asset& asset = *layer.asset;
    bytes += tree + 32.0 * static_cast<double>(asset.frames.size());
    // A layer that recolours has its own copy of the cutouts.
    if (is_new(&asset) || asset.recolors())
      bytes += asset_bytes(asset, planes + (scene.light && asset.normal_texture ? 1 : 0));
  }
  return bytes;
}

}  // namespace placard::billboard
