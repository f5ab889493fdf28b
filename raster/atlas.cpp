#include "raster/atlas.h"

namespace placard::raster {
namespace {

std::size_t pair_count(const Image& level) {
  return static_cast<std::size_t>(level.width() + 2) * (level.height() + 1);
}

std::uint32_t word(std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t d) {
  return a | b << 8 | c << 16 | d << 24;
}

void pack(const Image& level, Atlas::TexelPair* out) {
  const int width = level.width();
  for (int y = level.height(); y >= 0; --y, out += width + 2) {
    const Color* row = &level.at(0, std::min(y, level.height() - 1));
    const Color* above = &level.at(0, std::max(y - 1, 0));
    for (int x = 0; x < width; ++x) {
      out[x + 1] = {word(row[x].r, row[x].g, above[x].r, above[x].g),
                    word(row[x].b, row[x].a, above[x].b, above[x].a)};
    }
    out[0] = out[1];
    out[width + 1] = out[width];
  }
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
    const Image& base = chain[0];
    for (const Image& level : chain) {
      pack(level, &pairs_[next]);
      levels_.push_back({static_cast<std::int32_t>(next), 1, static_cast<std::uint16_t>(level.width() + 2),
                         static_cast<float>(256.0 * level.width() / base.width()),
                         static_cast<float>(256.0 * level.height() / base.height())});
      sizes_.push_back({static_cast<float>(base.width()), static_cast<float>(base.height()), level.width(),
                        level.height()});
      next += pair_count(level);
    }
    levels_.resize(levels_.size() + level_count_ + 1 - chain.size(), Level(levels_.back()));
    sizes_.resize(levels_.size(), Size(sizes_.back()));
  }

  for (const Placement& image : set.images) {
    const auto axis_of = [&](const std::array<double, 3>& axis, int side) {
      const Axis result{static_cast<float>(axis[0]), static_cast<float>(axis[1] * image.width),
                        static_cast<float>(axis[2] * image.height), image.texture * (level_count_ + 1)};
      overhangs_ = overhangs_ || result.low() < 0 || result.high() > static_cast<float>(side);
      return result;
    };
    s_axes_.push_back(axis_of(image.s, set.textures[image.texture][0].width()));
    t_axes_.push_back(axis_of(image.t, set.textures[image.texture][0].height()));
  }
}

void Atlas::copy_alpha(const Level& level, int column, int row, std::span<std::uint8_t> out) const {
  const TexelPair* first = &pairs_[level.first_pair + row * level.row_step + column + 1];
  std::transform(first, first + out.size(), out.begin(),
                 [](const TexelPair& pair) { return pair.blue_alpha >> 24; });
}

}  // namespace placard::raster
