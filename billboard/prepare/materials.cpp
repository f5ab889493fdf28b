#include "billboard/prepare/materials.h"

#include <map>
#include <utility>

#include "billboard/prepare/textures.h"
#include "billboard/scene/shape.h"
#include "raster/texture/srgb.h"

namespace placard::billboard {
namespace {

bool applies(const Lossless& record, const Layer& layer) {
  const bool tested = layer.alpha == AlphaMode::kTest;
  // An image's own mesh would cut the view that fades into it.
  if (layer.cross_fade && !layer.asset->meshes.empty()) return false;
  return record.prepare == layer.asset->prepare && (record.alpha == AlphaMode::kTest) == tested &&
         (!tested || record.cutoff == cutoff_of(layer));
}

/// Returns the cutout's meshes, or none if the layer draws the quad.
std::vector<CutoutMesh> drawn_meshes(const Layer& layer, std::optional<Geometry> geometry) {
  const Asset& asset = *layer.asset;
  if (geometry.value_or(layer.geometry) == Geometry::kQuad || !asset.has_cutout() ||
      (asset.lossless && !applies(*asset.lossless, layer)))
    return {};
  return asset.meshes.empty() ? std::vector{asset.mesh_of(0)} : asset.meshes;
}

std::optional<int> deepest_cutout_level_of(const Asset& asset) {
  return asset.lossless ? std::optional(asset.lossless->max_lod) : std::nullopt;
}

raster::Recolor recolor_of(const Asset& asset, bool srgb) {
  return {working_color(asset.color, srgb),
          working_color(asset.hue_variation.value_or(asset.color), srgb),
          {},
          0};
}

/// A texture's occupancy takes time by its texels to make, and saves time by the pixels and instances drawn.
std::uint64_t texels_worth_mapping(const Scene& scene, const RenderOptions& options) {
  if (!options.planned_pixels) return std::numeric_limits<std::uint64_t>::max();
  std::uint64_t texels = 4 * *options.planned_pixels * scene.supersample * scene.supersample;
  for (const Layer& layer : scene.layers) texels += 256 * layer.instances.size();
  return texels;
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

std::array<float, 3> working_color(const std::array<double, 4>& color, bool srgb) {
  const auto channel = [&](std::size_t k) {
    return static_cast<float>(srgb ? raster::srgb_to_light(color[k]) : color[k]);
  };
  return {channel(0), channel(1), channel(2)};
}

std::array<float, 3> working_color(Color color, bool srgb) {
  return {raster::working_value(color.r, srgb), raster::working_value(color.g, srgb),
          raster::working_value(color.b, srgb)};
}

raster::Shading shading_of(const Scene& scene, const Layer& layer, AlphaMode alpha, bool srgb) {
  raster::Shading shading{.srgb = srgb, .lit = scene.light && layer.lit};
  if (shading.lit) {
    shading.ambient = working_color(scene.light->ambient, srgb);
    shading.direct = working_color(scene.light->color, srgb);
    for (float& channel : shading.direct) channel *= static_cast<float>(scene.light->intensity);
  }
  if (scene.fog && layer.fogged) {
    // Fog dims added light, and gives it no colour.
    if (alpha != AlphaMode::kAdd) shading.fog = working_color(scene.fog->color, srgb);
    shading.fog_start = static_cast<float>(scene.fog->start);
    shading.fog_per_depth = static_cast<float>(1 / (scene.fog->end - scene.fog->start));
    shading.most_fog = raster::working_value(scene.fog->color.a, false);
  }
  return shading;
}

raster::Material filter_settings_of(const Layer& layer) {
  raster::Material material;
  material.filter = layer.filter;
  material.fixed_lod = layer.lod || layer.filter != Filter::kTrilinear;
  material.lod_offset = layer.filter == Filter::kTrilinear ? layer.lod.value_or(0) + layer.lod_bias : 0;
  return material;
}

raster::Material fill_settings_of(const Layer& layer, std::optional<Geometry> geometry) {
  raster::Material material = filter_settings_of(layer);
  material.alpha = layer.alpha;
  material.cutoff = cutoff_of(layer);
  material.cross_fades = Shape::of(layer).cross_fades;
  for (const CutoutMesh& mesh : drawn_meshes(layer, geometry)) {
    if (!material.cutout) material.cutout = {{}, deepest_cutout_level_of(*layer.asset)};
    material.cutout->meshes.push_back(raster_mesh(mesh));
  }
  return material;
}

MaterialKey MaterialKey::of(const Layer& layer, const Scene& scene, std::optional<Geometry> geometry) {
  return {TextureNeeds::of(layer, scene),
          layer.filter,
          layer.alpha,
          cutoff_of(layer),
          layer.lod,
          layer.lod_bias,
          layer.cross_fade && layer.asset->frames.empty(),
          layer.lit,
          layer.fogged,
          drawn_meshes(layer, geometry),
          deepest_cutout_level_of(*layer.asset)};
}

std::vector<std::shared_ptr<raster::Material>> prepare_materials(const Scene& scene,
                                                                 const RenderOptions& options,
                                                                 const base::Workers& workers) {
  std::map<TextureNeeds, std::shared_ptr<const raster::Atlas>> atlases;
  std::map<MaterialKey, std::shared_ptr<raster::Material>> distinct;
  std::vector<std::shared_ptr<raster::Material>> materials;
  const std::uint64_t most_mapped_texels = texels_worth_mapping(scene, options);
  for (const Layer& layer : scene.layers) {
    materials.emplace_back();
    if (!layer.asset) continue;
    auto& shared = distinct[MaterialKey::of(layer, scene, options.geometry)];
    if (!shared) {
      raster::Material material = fill_settings_of(layer, options.geometry);
      const raster::Shading shading = shading_of(scene, layer, layer.alpha, scene.srgb);
      if (shading.srgb || shading.lit || shading.most_fog > 0) material.shading = shading;
      const TextureNeeds needs = TextureNeeds::of(layer, scene);
      auto& atlas = atlases[needs];
      if (!atlas) atlas = std::make_shared<raster::Atlas>(prepare_textures(needs, workers), workers);
      material.atlas = atlas;
      const std::size_t texels = layer.asset->texture->pixels().size();
      if ((options.skip_empty || material.cutout) && !options.reference && texels < most_mapped_texels) {
        material.occupancy =
            std::make_shared<raster::Occupancy>(raster::occupancy_of(material, options.skip_empty, workers));
      }
      shared = std::make_shared<raster::Material>(std::move(material));
    }
    materials.back() = shared;
    if (layer.asset->recolors()) {
      auto own = std::make_shared<raster::Material>(*shared);
      own->recolor = recolor_of(*layer.asset, scene.srgb);
      materials.back() = own;
    }
  }
  return materials;
}

}  // namespace placard::billboard
