#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "billboard/prepare/textures.h"

namespace placard::envelope {

/// The least and the most that each texel of a layer's textures may hold on the device.
struct TexelBounds {
  std::shared_ptr<const raster::TextureSet> low, high;
};

/// What an engine does to a texture on its way to the device.
struct Upload {
  bool premultiplies = false;
  bool generates_mips = false;
  bool is_srgb = false;  ///< Then a generator may average light.

  auto operator<=>(const Upload&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// Makes each texture once for all the models of a frame. Any thread may use it.
class TextureCache {
 public:
  std::shared_ptr<const raster::TextureSet> prepared(const billboard::TextureNeeds& needs,
                                                     const base::Workers& workers);
  TexelBounds uploaded(const std::shared_ptr<const raster::TextureSet>& textures, const Upload& upload);

 private:
  std::mutex mutex_;
  std::map<billboard::TextureNeeds, std::shared_ptr<const raster::TextureSet>> prepared_;
  std::map<std::pair<std::shared_ptr<const raster::TextureSet>, Upload>, TexelBounds> uploaded_;
};

}  // namespace placard::envelope
