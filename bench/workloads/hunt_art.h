#pragma once

#include <filesystem>
#include <set>

#include "bench/workloads/noise.h"
#include "placard/asset.h"

namespace placard::scenes {

/// A painted asset, and what a user would do with it.
struct Art {
  enum class Use {
    kScenery,   ///< It stands on the ground.
    kMarker,    ///< It is most often sized in pixels.
    kParticle,  ///< It is translucent, and floats.
    kStreak,    ///< It is a few pixels wide, however long it is.
  };

  std::string name;
  Use use;
  Asset asset;

  /// One image's size in texels.
  [[nodiscard]] double width() const { return std::round(asset.images[0].z * asset.texture->width()); }
  [[nodiscard]] double height() const { return std::round(asset.images[0].w * asset.texture->height()); }
};

/// The art that the hunt's scenes share, at random resolutions.
class ArtShelf {
 public:
  ArtShelf(std::filesystem::path folder, Chance& chance);

  [[nodiscard]] const Art& pick(Chance& chance) const { return art_[chance.below(art_.size())]; }

  /// Names the asset's file, which is written on first use. With `cutout`, its mesh is lossless for that
  /// mode.
  std::string file_of(const Art& art, Prepare prepare, std::optional<AlphaMode> cutout);

 private:
  std::filesystem::path folder_;
  std::vector<Art> art_;
  std::set<std::string> written_;
};

}  // namespace placard::scenes
