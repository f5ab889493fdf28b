#include "raster/texture/atlas.h"

#include "base/system/pages.h"
#include "raster/texture/srgb.h"

namespace placard::raster {
namespace {

std::size_t pair_count(const Image& level) {
  return static_cast<std::size_t>(level.width() + 2) * (level.height() + 1);
}

std::uint32_t word(std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t d) {
  return a | b << 8 | c << 16 | d << 24;
}

void pack(const Image& level, const std::array<Wrap, 2>& wrap, Atlas::TexelPair* out) {
  const int width = level.width();
  const int height = level.height();
  const auto row_at = [&](int y) {
    return &level.at(0, wrap[1] == Wrap::kRepeat ? (y + height) % height : std::clamp(y, 0, height - 1));
  };
  for (int y = height; y >= 0; --y, out += width + 2) {
    const Color* row = row_at(y);
    const Color* above = row_at(y - 1);
    for (int x = 0; x < width; ++x) {
      out[x + 1] = {word(row[x].r, row[x].g, above[x].r, above[x].g),
                    word(row[x].b, row[x].a, above[x].b, above[x].a)};
    }
    out[0] = out[wrap[0] == Wrap::kRepeat ? width : 1];
    out[width + 1] = out[wrap[0] == Wrap::kRepeat ? 1 : width];
  }
}

bool is_gray(const Image& level) {
  return std::all_of(level.pixels().begin(), level.pixels().end(),
                     [](Color texel) { return texel.r == texel.g && texel.g == texel.b; });
}

/// Replaces each colour by one byte of its 16-bit linear light.
Image light_bytes(Image level, int shift) {
  const auto& lights = lights_of_levels();
  for (Color& texel : level.pixels()) {
    for (std::uint8_t* channel : {&texel.r, &texel.g, &texel.b})
      *channel = static_cast<std::uint8_t>(lights[*channel] >> shift);
  }
  return level;
}

}  // namespace

Atlas::Atlas(const TextureSet& set)
    : overhangs_(set.wrap.has_value()), wrap_(set.wrap.value_or(std::array{Wrap::kClamp, Wrap::kClamp})) {
  std::size_t total = 0;
  for (const MipChain& chain : set.textures) {
    level_count_ = std::max(level_count_, static_cast<int>(chain.size()));
    for (const Image& level : chain) total += pair_count(level);
  }
  const std::size_t arrays = 1 + (set.srgb ? 1 : 0) + (set.normals.empty() ? 0 : 1);
  pairs_ = std::make_unique_for_overwrite<TexelPair[]>(arrays * total);  // NOLINT(*-avoid-c-arrays)
  base::prefer_huge_pages(pairs_.get(), arrays * total * sizeof(TexelPair));
  if (set.srgb) low_pairs_ = &pairs_[total];
  if (!set.normals.empty()) normal_pairs_ = &pairs_[(arrays - 1) * total];

  std::size_t next = 0;
  for (const MipChain& chain : set.textures) {
    const Image& base = chain[0];
    for (const Image& level : chain) {
      gray_ = gray_ && is_gray(level);
      if (set.srgb) {
        pack(light_bytes(level, 8), wrap_, &pairs_[next]);
        pack(light_bytes(level, 0), wrap_, low_pairs_ + next);
      } else {
        pack(level, wrap_, &pairs_[next]);
      }
      if (!set.normals.empty())
        pack(set.normals[&chain - set.textures.data()][&level - &base], wrap_, normal_pairs_ + next);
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
