#pragma once

#include <memory>
#include <vector>

#include "placard/renderer.h"
#include "raster/material.h"

namespace placard::billboard {

/// How far an instance leans towards its asset's hue.
float hue_share(const Asset& asset, const Vec3& position);

raster::Mesh raster_mesh(const CutoutMesh& mesh);

/// The layer's fill settings and cutout, without its textures.
raster::Material fill_settings_of(const Layer& layer, std::optional<Geometry> geometry);

/// One for each layer. Layers that fill alike share one, and layers with the same textures share those.
std::vector<std::shared_ptr<const raster::Material>> prepare_materials(const Scene& scene,
                                                                       const RenderOptions& options,
                                                                       const raster::Workers& workers);

}  // namespace placard::billboard
