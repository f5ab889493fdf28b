#pragma once

#include <compare>
#include <optional>

#include "placard/scene.h"
#include "raster/atlas.h"
#include "raster/workers.h"

namespace placard::billboard {

/// Where a rectangle lies in the asset's own texture.
raster::Placement placement_of(const AtlasRect& rect, const Image& texture);

/// What a layer needs of its asset's texture. Layers with equal needs share the result.
struct TextureNeeds {
  const Asset* asset = nullptr;
  bool mipmapped = true;
  std::optional<double> coverage_cutoff;
  bool srgb = false;
  bool normals = false;

  static TextureNeeds of(const Layer& layer, const Scene& scene = {});
  auto operator<=>(const TextureNeeds&) const = default;  // NOLINT(modernize-use-nullptr)
};

raster::TextureSet prepare_textures(const TextureNeeds& needs, const raster::Workers& workers);

inline double cutoff_of(const Layer& layer) { return layer.cutoff.value_or(layer.asset->cutoff); }

}  // namespace placard::billboard
