#pragma once

#include <compare>
#include <optional>

#include "base/workers.h"
#include "billboard/scene/placement.h"
#include "placard/scene.h"
#include "raster/texture/atlas.h"

namespace placard::billboard {

/// What a layer needs of its asset's texture. Layers with equal needs share the result, even if their assets
/// differ in other ways, such as size.
struct TextureNeeds {
  const Asset* asset = nullptr;
  bool mipmapped = true;
  std::optional<double> coverage_cutoff;
  bool srgb = false;
  bool normals = false;
  Prepare prepare = Prepare::kClean;

  static TextureNeeds of(const Layer& layer, const Scene& scene = {});
  std::partial_ordering operator<=>(const TextureNeeds& other) const;
  bool operator==(const TextureNeeds& other) const { return std::is_eq(*this <=> other); }
};

raster::TextureSet prepare_textures(const TextureNeeds& needs, const base::Workers& workers);

/// `source` stretched to the size of `like`, by its nearest texels, and with the alpha of `like`.
Image laid_out_like(Image like, const Image& source);

inline double cutoff_of(const Layer& layer) { return layer.cutoff.value_or(layer.asset->cutoff); }

}  // namespace placard::billboard
