#pragma once

#include <memory>
#include <vector>

#include "billboard/prepare/textures.h"
#include "placard/renderer.h"
#include "raster/texture/material.h"

namespace placard::billboard {

/// How far an instance leans towards its asset's hue.
float hue_share(const Asset& asset, const Vec3& position);

raster::Mesh raster_mesh(const CutoutMesh& mesh);

/// One of an asset's colours as shading multiplies by it.
std::array<float, 3> working_color(const std::array<double, 4>& color, bool srgb);
std::array<float, 3> working_color(Color color, bool srgb);

/// Returns the light and fog for what the layer draws with this alpha mode.
raster::Shading shading_of(const Scene& scene, const Layer& layer, AlphaMode alpha, bool srgb);

/// How the layer's textures are read, whether it has billboards or a mesh.
raster::Material filter_settings_of(const Layer& layer);

/// The fill settings and cutout of the layer's billboards, without their textures or shading.
raster::Material fill_settings_of(const Layer& layer, std::optional<Geometry> geometry);

/// All that a layer's material depends on, apart from recolouring. Layers with equal keys share one.
struct MaterialKey {
  TextureNeeds textures;
  Filter filter;
  AlphaMode alpha;
  double cutoff;
  std::optional<double> lod;
  double lod_bias;
  bool cross_fade, lit, fogged;
  std::vector<CutoutMesh> meshes;  ///< The cutout's meshes, if it is drawn.
  std::optional<int> deepest_cutout_level;

  static MaterialKey of(const Layer& layer, const Scene& scene, std::optional<Geometry> geometry);
  auto operator<=>(const MaterialKey&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// Returns a material for each layer, or null where it has no billboards. Layers with equal keys share one. A
/// layer that recolours gets a copy of its own, whose hue shares the caller fills in.
std::vector<std::shared_ptr<raster::Material>> prepare_materials(const Scene& scene,
                                                                 const RenderOptions& options,
                                                                 const base::Workers& workers);

}  // namespace placard::billboard
