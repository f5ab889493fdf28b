#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/workers.h"
#include "placard/fill.h"
#include "raster/texture/mips.h"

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

  /// Returns the matrix row that takes (u, v, 1) to a texture coordinate from 0 to 1. `axis` is `s` or `t`,
  /// and `side` is the texture's size along it.
  [[nodiscard]] std::array<double, 3> row(const std::array<double, 3>& axis, int side) const {
    return {axis[1] * width / side, axis[2] * height / side, axis[0] / side};
  }
};

/// Ordinary textures and the images in them: what a GPU would be given.
struct TextureSet {
  std::vector<MipChain> textures;
  std::vector<Placement> images;
  /// This is empty, or has a chain of the same size for each texture. A mesh keeps its emission here.
  std::vector<MipChain> normals{};
  bool srgb = false;  ///< Whether the textures' colours are filtered as light.
  /// How s and t wrap. Only a mesh's texture has this, since it may be read anywhere.
  std::optional<std::array<Wrap, 2>> wrap{};
};

/// A texture set laid out for the sampler.
class Atlas {
 public:
  /// A texel and the one above it, so that two neighbouring pairs are a whole bilinear footprint in one load.
  /// Each word holds two channels as the bytes (first, second, first above, second above).
  struct TexelPair {
    std::uint32_t red_green, blue_alpha;
  };

  /// Rows run from the bottom. Copies of the texels beyond each edge surround the level, so a footprint needs
  /// no clamping.
  struct Level {
    std::int32_t first_pair;
    std::uint16_t column_step, row_step;  ///< Both count texel pairs.
    float scale_s, scale_t;               ///< From level 0's texels to 1/256 of this level's.
  };

  /// A level's size. It is kept apart from Level, which must fit in one 16-byte load.
  struct Size {
    float base_width, base_height;
    std::int32_t width, height;
  };

  /// Texture coordinate = origin + per_u * u + per_v * v, in level 0's texels.
  struct Axis {
    float origin, per_u, per_v;
    std::int32_t first_level;  ///< The texture's place in `levels()`.

    [[nodiscard]] float low() const { return origin + std::min(per_u + per_v, 0.0F); }
    [[nodiscard]] float high() const { return origin + std::max(per_u + per_v, 0.0F); }
  };

  explicit Atlas(const TextureSet& set, const base::Workers& workers = base::Workers(1));

  /// The levels that every texture has. Shorter chains repeat their last, and one more repeat follows, so
  /// that the level after any valid one can be read.
  [[nodiscard]] int level_count() const { return level_count_; }
  [[nodiscard]] std::size_t image_count() const { return s_axes_.size(); }
  [[nodiscard]] const std::vector<Axis>& s_axes() const { return s_axes_; }
  [[nodiscard]] const std::vector<Axis>& t_axes() const { return t_axes_; }
  /// Whether some image reaches outside its texture.
  [[nodiscard]] bool overhangs() const { return overhangs_; }
  /// Whether every texel's red, green and blue are equal, as in art that is made to be tinted.
  [[nodiscard]] bool gray() const { return gray_; }
  /// Whether it is too large to stay in a core's own cache.
  [[nodiscard]] bool outgrows_cache() const {
    return (levels_.back().first_pair + sizes_.back().width * sizes_.back().height) * sizeof(TexelPair) >
           1 << 20;
  }
  [[nodiscard]] const std::vector<Level>& levels() const { return levels_; }
  [[nodiscard]] const std::vector<Size>& sizes() const { return sizes_; }
  [[nodiscard]] const TexelPair* pairs() const { return pairs_.get(); }
  /// These two are laid out as `pairs()` is, or are null. An sRGB texture is stored as 16-bit linear light,
  /// with the high bytes in `pairs()` and the low bytes in `low_pairs()`.
  [[nodiscard]] const TexelPair* low_pairs() const { return low_pairs_; }
  [[nodiscard]] const TexelPair* normal_pairs() const { return normal_pairs_; }
  [[nodiscard]] const std::array<Wrap, 2>& wrap() const { return wrap_; }

  /// The alpha of a level's texels from `column` on, in a row counted from the bottom.
  void copy_alpha(const Level& level, int column, int row, std::span<std::uint8_t> out) const;

 private:
  int level_count_ = 0;
  bool overhangs_ = false;
  bool gray_ = true;
  std::array<Wrap, 2> wrap_;
  std::vector<Axis> s_axes_, t_axes_;
  std::vector<Level> levels_;
  std::vector<Size> sizes_;
  std::unique_ptr<TexelPair[]> pairs_;  // NOLINT(*-avoid-c-arrays): a vector would write every page twice
  TexelPair* low_pairs_ = nullptr;
  TexelPair* normal_pairs_ = nullptr;
};

}  // namespace placard::raster
