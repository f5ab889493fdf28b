#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "raster/mips.h"

namespace placard::raster {

/// Where an image lies in a texture. Positions are in level 0's texels, from its bottom left corner.
struct Placement {
  int texture = 0;
  /// The image's size in texels along its own u and v.
  double width = 1;
  double height = 1;
  /// s = s[0] + s[1] * across + s[2] * upward, and t likewise. The factors are 0, 1 or -1.
  std::array<double, 3> s{0, 1, 0};
  std::array<double, 3> t{0, 0, 1};
};

/// Ordinary textures and the images in them: what a GPU would be given.
struct TextureSet {
  std::vector<MipChain> textures;
  std::vector<Placement> images;
};

/// A texture set laid out for the sampler.
class Atlas {
 public:
  /// A texel and the one above it, so that two neighbouring pairs are a whole bilinear footprint in one load.
  /// Each word holds two channels as the bytes (first, second, first above, second above).
  struct TexelPair {
    std::uint32_t red_green, blue_alpha;
  };

  /// Rows run from the bottom, and each ends with a copy of its last pair.
  struct Level {
    std::int32_t first_pair;
    std::uint16_t last_column, last_row;
    float scale_s, scale_t;  ///< From level 0's texels to 1/256 of this level's.
  };

  /// A Placement at the precision of fragments.
  struct Mapping {
    float width, height;
    std::array<float, 3> s, t;
    float u_per_texel, v_per_texel;
    std::int32_t first_level;  ///< Index into `levels()`.
  };

  explicit Atlas(const TextureSet& set);

  /// The levels that every texture has. Shorter chains repeat their last, and one more repeat follows, so
  /// that the level after any valid one can be read.
  [[nodiscard]] int level_count() const { return level_count_; }
  [[nodiscard]] const std::vector<Mapping>& images() const { return images_; }
  [[nodiscard]] const std::vector<Level>& levels() const { return levels_; }
  [[nodiscard]] const TexelPair* pairs() const { return pairs_.get(); }

  [[nodiscard]] int alpha(const Level& level, int column, int row) const {
    return static_cast<int>(
        pairs_[level.first_pair + row * (level.last_column + 2) + column].blue_alpha >> 8 & 255);
  }

 private:
  int level_count_ = 0;
  std::vector<Mapping> images_;
  std::vector<Level> levels_;
  std::unique_ptr<TexelPair[]> pairs_;  // NOLINT(*-avoid-c-arrays): a vector would write every page twice
};

}  // namespace placard::raster
