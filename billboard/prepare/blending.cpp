#include "billboard/prepare/blending.h"

namespace placard::billboard {

raster::Blending blending_of(std::span<const PreparedLayer> layers, bool srgb) {
  bool adds = false;
  bool has_mesh = false;
  std::size_t blended = 0;
  for (const PreparedLayer& layer : layers) {
    if (layer.tree.size() == 0 || !layer.draws(true)) continue;
    ++blended;
    has_mesh = has_mesh || layer.mesh;
    adds = adds || (layer.mesh ? layer.mesh->parts[0].material : *layer.material).alpha == AlphaMode::kAdd;
  }
  // What is left out behind a closed pixel must move it by under half a level. sRGB's levels are 13 times as
  // fine near black, and added light can be as bright as a hundred million white layers.
  return {adds ? 0x1p-40F : srgb ? 0x1p-13F : 0x1p-9F, has_mesh && blended > 1};
}

}  // namespace placard::billboard
