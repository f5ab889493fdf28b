// Each usual mip generator is run without rounding. A texel's bounds hold what all of them give, widened by
// the rounding of the levels above it.

#include "golden/judge/envelope/texel_bounds.h"

#include <bit>

#include "golden/judge/envelope/ranges.h"

namespace placard::envelope {
namespace {

/// What a generator may lose at each level, in 8-bit levels.
constexpr float kGeneratorError = 1;

/// How a side of odd length is halved. All agree on an even one.
enum class Halving { kDropsLast, kDropsFirst, kBilinear, kThreeTaps };

struct Taps {
  int first;
  std::array<float, 3> weights;
};

Taps taps_of(Halving halving, int index, int side) {
  if (side == 1) return {0, {1, 0, 0}};
  if (side % 2 == 0 || halving == Halving::kDropsLast) return {2 * index, {0.5F, 0.5F, 0}};
  if (halving == Halving::kDropsFirst) return {2 * index, {0, 0.5F, 0.5F}};
  const auto half = static_cast<float>(raster::half_side(side));
  const auto at = static_cast<float>(index);
  if (halving == Halving::kThreeTaps) {
    const float share = 1 / static_cast<float>(side);
    return {2 * index, {(half - at) * share, half * share, (at + 1) * share}};
  }
  const float place = 0.5F + (at + 0.5F) / half;
  return {2 * index, {std::max(1 - place, 0.0F), 1 - std::abs(place - 1), std::max(place - 1, 0.0F)}};
}

/// A generated texel. No rounding takes it outside the range of the texels that it was made from.
struct Generated {
  Rgba value = Rgba::Zero();
  ColorRange sources{};
};

struct Generator {
  Halving columns, rows;
  bool averages_light;

  template <class Read>
  [[nodiscard]] std::vector<Generated> halved(int width, int height, const Read& read) const {
    std::vector<Generated> level;
    for (int y = 0; y < raster::half_side(height); ++y) {
      const Taps down = taps_of(rows, y, height);
      for (int x = 0; x < raster::half_side(width); ++x) {
        const Taps across = taps_of(columns, x, width);
        Generated& sum = level.emplace_back();
        for (int k = 0; k < 9; ++k) {
          const float weight = across.weights[k % 3] * down.weights[k / 3];
          if (weight == 0) continue;
          const Generated texel = read(across.first + k % 3, down.first + k / 3);
          sum.value += texel.value * weight;
          sum.sources.include(texel.sources);
        }
      }
    }
    return level;
  }

  /// Widens each level below the first, in `low` and `high`, to hold this generator's.
  void widen(const Image& base, raster::MipChain& low, raster::MipChain& high) const {
    std::vector<Generated> level;
    for (std::size_t depth = 1; depth < low.size(); ++depth) {
      const int width = low[depth - 1].width();
      level = halved(width, low[depth - 1].height(), [&](int x, int y) {
        if (depth > 1) return level[static_cast<std::size_t>(y) * width + x];
        const Color texel = base.at(x, y);
        return Generated{levels_of(texel, averages_light), {rgba_of(texel), rgba_of(texel)}};
      });
      const Rgba error = Rgba::Constant(kGeneratorError * static_cast<float>(depth));
      for (std::size_t k = 0; k < level.size(); ++k) {
        const Rgba value = averages_light ? encoded(level[k].value) : level[k].value;
        Color& least = low[depth].pixels()[k];
        Color& most = high[depth].pixels()[k];
        least = color_of(rgba_of(least).min((value - error).ceil().max(level[k].sources.low)));
        most = color_of(rgba_of(most).max((value + error).floor().min(level[k].sources.high)));
      }
    }
  }
};

void widen_by_generators(raster::MipChain& low, raster::MipChain& high, bool is_srgb) {
  using enum Halving;
  const bool halves_evenly = std::has_single_bit(static_cast<unsigned>(low[0].width())) &&
                             std::has_single_bit(static_cast<unsigned>(low[0].height()));
  // Rows may be uploaded from either end, but columns always from the left.
  for (const auto& [columns, rows] : {std::pair(kDropsLast, kDropsLast),
                                      {kDropsLast, kDropsFirst},
                                      {kBilinear, kBilinear},
                                      {kThreeTaps, kThreeTaps}}) {
    for (const bool averages_light : {false, true}) {
      if (averages_light && !is_srgb) continue;
      const Generator generator{columns, rows, averages_light};
      generator.widen(low[0], low, high);
      if (low[0] != high[0]) generator.widen(high[0], low, high);
    }
    if (halves_evenly) return;
  }
}

/// `bias` is 0 to round down, and 254 to round up.
void premultiply(raster::TextureSet& set, int bias) {
  for (raster::MipChain& chain : set.textures) {
    for (Image& level : chain) {
      for (Color& texel : level.pixels()) {
        for (std::uint8_t* channel : {&texel.r, &texel.g, &texel.b})
          *channel = static_cast<std::uint8_t>((*channel * texel.a + bias) / 255);
      }
    }
  }
}

}  // namespace

std::shared_ptr<const raster::TextureSet> TextureCache::prepared(const billboard::TextureNeeds& needs,
                                                                 const base::Workers& workers) {
  const std::scoped_lock lock(mutex_);
  auto& textures = prepared_[needs];
  if (!textures) textures = std::make_shared<raster::TextureSet>(billboard::prepare_textures(needs, workers));
  return textures;
}

TexelBounds TextureCache::uploaded(const std::shared_ptr<const raster::TextureSet>& textures,
                                   const Upload& upload) {
  if (!textures || (!upload.premultiplies && !upload.generates_mips)) return {textures, textures};
  const std::scoped_lock lock(mutex_);
  TexelBounds& bounds = uploaded_[{textures, upload}];
  if (bounds.low) return bounds;
  const auto low = std::make_shared<raster::TextureSet>(*textures);
  const auto high = std::make_shared<raster::TextureSet>(*textures);
  if (upload.premultiplies) {
    premultiply(*low, 0);
    premultiply(*high, 254);
  }
  // The given levels stay within the bounds, since an engine may upload those that it cannot generate.
  for (std::size_t k = 0; k < low->textures.size() && upload.generates_mips; ++k) {
    widen_by_generators(low->textures[k], high->textures[k], upload.is_srgb);
    if (!low->normals.empty()) widen_by_generators(low->normals[k], high->normals[k], false);
  }
  return bounds = {low, high};
}

}  // namespace placard::envelope
