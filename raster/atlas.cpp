#include "raster/atlas.h"

#include <algorithm>

namespace placard::raster {
namespace {

std::size_t pair_count(const Image& level) {
  return static_cast<std::size_t>(level.width() + 1) * level.height();
}

std::uint32_t word(std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t d) {
  return a | b << 8 | c << 16 | d << 24;
}

void pack(const Image& level, Atlas::TexelPair* out) {
  const int width = level.width();
  for (int y = level.height() - 1; y >= 0; --y, out += width + 1) {
    const Color* row = &level.at(0, y);
    const Color* above = &level.at(0, std::max(y - 1, 0));
    for (int x = 0; x < width; ++x) {
      out[x] = {word(row[x].r, row[x].g, above[x].r, above[x].g),
                word(row[x].b, row[x].a, above[x].b, above[x].a)};
    }
    out[width] = out[width - 1];
  }
}

std::array<float, 3> to_floats(const std::array<double, 3>& values) {
  return {static_cast<float>(values[0]), static_cast<float>(values[1]), static_cast<float>(values[2])};
}

}  // namespace

Atlas::Atlas(const TextureSet& set) {
  std::size_t total = 0;
  for (const MipChain& chain : set.textures) {
    level_count_ = std::max(level_count_, static_cast<int>(chain.size()));
    for (const Image& level : chain) total += pair_count(level);
  }
  pairs_ = std::make_unique_for_overwrite<TexelPair[]>(total);  // NOLINT(*-avoid-c-arrays)

  std::size_t next = 0;
  for (const MipChain& chain : set.textures) {
    for (const Image& level : chain) {
      pack(level, &pairs_[next]);
      levels_.push_back({static_cast<std::int32_t>(next), static_cast<std::uint16_t>(level.width() - 1),
                         static_cast<std::uint16_t>(level.height() - 1),
                         static_cast<float>(256.0 * level.width() / chain[0].width()),
                         static_cast<float>(256.0 * level.height() / chain[0].height())});
      next += pair_count(level);
    }
    levels_.resize(levels_.size() + level_count_ + 1 - chain.size(), Level(levels_.back()));
  }

  for (const Placement& image : set.images) {
    images_.push_back({static_cast<float>(image.width), static_cast<float>(image.height), to_floats(image.s),
                       to_floats(image.t), static_cast<float>(1 / image.width),
                       static_cast<float>(1 / image.height), image.texture * (level_count_ + 1)});
  }
}

}  // namespace placard::raster
