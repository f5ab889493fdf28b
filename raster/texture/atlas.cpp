#include "raster/texture/atlas.h"

#include "base/system/pages.h"
#include "raster/texture/srgb.h"
#include "raster/texture/texel_word.h"

namespace placard::raster {
namespace {

std::size_t row_step_of(const Image& level) { return level.width() + 2; }

std::size_t pair_count(const Image& level) { return row_step_of(level) * (level.height() + 1); }

/// Packs a row of texels with the row above it, and adds the border at each end.
void pack_row(const Color* row, const Color* above, int width, Wrap wrap, Atlas::TexelPair* out) {
  for (int x = 0; x < width; ++x) {
    const std::uint32_t own = word_of(row[x]);
    const std::uint32_t upper = word_of(above[x]);
    out[x + 1] = {(own & 0xffff) | upper << 16, own >> 16 | (upper & 0xffff0000)};
  }
  out[0] = out[wrap == Wrap::kRepeat ? width : 1];
  out[width + 1] = out[wrap == Wrap::kRepeat ? 1 : width];
}

/// A row's colours as 16-bit linear light, in two rows of bytes. Both have its alpha.
struct LightRow {
  std::vector<Color> high, low;

  void decode(const Color* texels, int width) {
    const std::int32_t* lights = lights_of_levels().data();
    high.resize(width);
    low.resize(width);
    Color* highs = high.data();
    Color* lows = low.data();
    for (int x = 0; x < width; ++x) {
      const auto [r, g, b, a] = texels[x];
      const std::uint32_t red_blue = lights[r] | static_cast<std::uint32_t>(lights[b]) << 16;
      const std::uint32_t green = lights[g];
      const std::uint32_t alpha = std::uint32_t{a} << 24;
      store_word((red_blue >> 8 & kRedAndBlue) | (green & 0xff00) | alpha, highs[x]);
      store_word((red_blue & kRedAndBlue) | (green & 0xff) << 8 | alpha, lows[x]);
    }
  }
};

/// Some of the rows of pairs that a level becomes, counted from the bottom.
struct PairRows {
  std::array<Wrap, 2> wrap;
  int first, end;

  /// The texels that a row of pairs holds in its lower halves. The next row has those of its upper halves.
  [[nodiscard]] const Color* texels(const Image& level, int row) const {
    const int height = level.height();
    const int y = height - row;
    return &level.at(0, wrap[1] == Wrap::kRepeat ? (y + height) % height : std::clamp(y, 0, height - 1));
  }

  void pack(const Image& level, Atlas::TexelPair* out) const {
    const int width = level.width();
    for (int row = first; row < end; ++row)
      pack_row(texels(level, row), texels(level, row + 1), width, wrap[0], out + row * row_step_of(level));
  }

  void pack_as_light(const Image& level, Atlas::TexelPair* high, Atlas::TexelPair* low) const {
    const int width = level.width();
    LightRow own;
    LightRow above;
    above.decode(texels(level, first), width);
    for (int row = first; row < end; ++row) {
      std::swap(own, above);
      above.decode(texels(level, row + 1), width);
      pack_row(own.high.data(), above.high.data(), width, wrap[0], high + row * row_step_of(level));
      pack_row(own.low.data(), above.low.data(), width, wrap[0], low + row * row_step_of(level));
    }
  }
};

/// A level that waits to be packed.
struct PlacedLevel {
  const Image *colors, *normals;
  std::size_t first_pair;

  /// How many of its rows start before this pair of the atlas.
  [[nodiscard]] int rows_before(std::size_t pair) const {
    const std::size_t pairs = std::min(pair - std::min(pair, first_pair), pair_count(*colors));
    return static_cast<int>((pairs + row_step_of(*colors) - 1) / row_step_of(*colors));
  }
};

bool is_gray(const Image& level) {
  return std::all_of(level.pixels().begin(), level.pixels().end(),
                     [](Color texel) { return texel.r == texel.g && texel.g == texel.b; });
}

}  // namespace

Atlas::Atlas(const TextureSet& set, const base::Workers& workers)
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

  std::vector<PlacedLevel> placed;
  std::size_t next = 0;
  for (const MipChain& chain : set.textures) {
    const Image& base = chain[0];
    for (const Image& level : chain) {
      gray_ = gray_ && is_gray(level);
      const Image* normals =
          set.normals.empty() ? nullptr : &set.normals[&chain - set.textures.data()][&level - &base];
      placed.push_back({&level, normals, next});
      levels_.push_back({static_cast<std::int32_t>(next), 1, static_cast<std::uint16_t>(row_step_of(level)),
                         static_cast<float>(256.0 * level.width() / base.width()),
                         static_cast<float>(256.0 * level.height() / base.height())});
      sizes_.push_back({static_cast<float>(base.width()), static_cast<float>(base.height()), level.width(),
                        level.height()});
      next += pair_count(level);
    }
    levels_.resize(levels_.size() + level_count_ + 1 - chain.size(), Level(levels_.back()));
    sizes_.resize(levels_.size(), Size(sizes_.back()));
  }

  // Shorter runs would have the threads wait for each other's pages to be cleared.
  constexpr std::size_t kPairsInRun = base::kHugePageBytes / sizeof(TexelPair);
  workers.for_each_run(total, kPairsInRun, [&](std::size_t first, std::size_t end) {
    const auto has_begun = [first](const PlacedLevel& level) { return level.first_pair <= first; };
    for (auto level = std::partition_point(placed.begin(), placed.end(), has_begun) - 1;
         level != placed.end() && level->first_pair < end; ++level) {
      const PairRows rows{wrap_, level->rows_before(first), level->rows_before(end)};
      if (set.srgb) {
        rows.pack_as_light(*level->colors, &pairs_[level->first_pair], low_pairs_ + level->first_pair);
      } else {
        rows.pack(*level->colors, &pairs_[level->first_pair]);
      }
      if (level->normals != nullptr) rows.pack(*level->normals, normal_pairs_ + level->first_pair);
    }
  });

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
