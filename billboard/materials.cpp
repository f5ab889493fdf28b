#include "billboard/materials.h"

#include <map>
#include <tuple>

#include "billboard/textures.h"

namespace placard::billboard {
namespace {

bool applies(const Lossless& record, const Layer& layer) {
  const bool tested = layer.alpha == AlphaMode::kTest;
  return record.prepare == layer.asset->prepare && (record.alpha == AlphaMode::kTest) == tested &&
         (!tested || record.cutoff == cutoff_of(layer));
}

raster::Recolor recolor_of(const Layer& layer, std::int32_t first_order) {
  const Asset& asset = *layer.asset;
  const auto rgb = [](const std::array<double, 4>& color) {
    return std::array{static_cast<float>(color[0]), static_cast<float>(color[1]),
                      static_cast<float>(color[2])};
  };
  raster::Recolor recolor{rgb(asset.color), rgb(asset.hue_variation.value_or(asset.color)), {}, first_order};
  for (const Instance& instance : layer.instances)
    recolor.shares.push_back(hue_share(asset, instance.position));
  return recolor;
}

raster::Cutout cutout_of(const Asset& asset) {
  raster::Cutout cutout;
  for (std::size_t k = 0; k < std::max<std::size_t>(asset.meshes.size(), 1); ++k)
    cutout.meshes.push_back(raster_mesh(asset.mesh_of(k)));
  if (asset.lossless) cutout.deepest_level = asset.lossless->max_lod;
  return cutout;
}

}  // namespace

float hue_share(const Asset& asset, const Vec3& position) {
  // Unity adds its own z, which is minus ours.
  const double sum = position.x + position.y - position.z;
  return asset.hue_variation
             ? static_cast<float>(std::min((sum - std::floor(sum)) * (*asset.hue_variation)[3], 1.0))
             : 0;
}

raster::Mesh raster_mesh(const CutoutMesh& mesh) {
  std::vector<raster::MeshTriangle> triangles(mesh.indices.size() / 3);
  for (std::size_t k = 0; k < mesh.indices.size(); ++k) {
    const auto [u, v] = mesh.vertices[mesh.indices[k]];
    triangles[k / 3][k % 3] = {static_cast<float>(u), static_cast<float>(v)};
  }
  return {triangles, raster::outline_of(triangles)};
}

raster::Material fill_settings_of(const Layer& layer, std::optional<Geometry> geometry) {
  raster::Material material;
  material.filter = layer.filter;
  material.alpha = layer.alpha;
  material.cutoff = cutoff_of(layer);
  material.fixed_lod = layer.lod || layer.filter != Filter::kTrilinear;
  material.lod_offset = layer.filter == Filter::kTrilinear ? layer.lod.value_or(0) + layer.lod_bias : 0;
  const Asset& asset = *layer.asset;
  if (geometry.value_or(layer.geometry) == Geometry::kCutout && asset.has_cutout() &&
      (!asset.lossless || applies(*asset.lossless, layer))) {
    material.cutout = cutout_of(asset);
  }
  return material;
}

std::vector<std::shared_ptr<const raster::Material>> prepare_materials(const Scene& scene,
                                                                       const RenderOptions& options,
                                                                       const raster::Workers& workers) {
  std::map<TextureNeeds, std::shared_ptr<const raster::Atlas>> atlases;
  using Settings = std::tuple<const Asset*, Filter, AlphaMode, double, bool, double, bool>;
  std::map<Settings, std::shared_ptr<const raster::Material>> distinct;
  std::vector<std::shared_ptr<const raster::Material>> materials;
  std::int32_t first_order = 0;
  for (const Layer& layer : scene.layers) {
    raster::Material material = fill_settings_of(layer, options.geometry);
    auto& shared = distinct[{layer.asset.get(), material.filter, material.alpha, material.cutoff,
                             material.fixed_lod, material.lod_offset, material.cutout.has_value()}];
    if (!shared) {
      const TextureNeeds needs = TextureNeeds::of(layer);
      auto& atlas = atlases[needs];
      if (!atlas) atlas = std::make_shared<raster::Atlas>(prepare_textures(needs, workers));
      material.atlas = atlas;
      if ((options.skip_empty || material.cutout) && !options.reference) {
        material.occupancy =
            std::make_shared<raster::Occupancy>(raster::occupancy_of(material, options.skip_empty, workers));
      }
      shared = std::make_shared<raster::Material>(std::move(material));
    }
    materials.push_back(shared);
    if (layer.asset->recolors()) {
      auto own = std::make_shared<raster::Material>(*shared);
      own->recolor = recolor_of(layer, first_order);
      materials.back() = own;
    }
    first_order += static_cast<std::int32_t>(layer.instances.size());
  }
  return materials;
}

}  // namespace placard::billboard
