#include "billboard/prepare/textures.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <tuple>

namespace placard::billboard {
namespace {

/// The texels along one texture axis whose centres an image owns, in the direction that the image runs.
struct Owned {
  int first, step, count;
  double start;  ///< Where the image begins, in texels from the near side of `first`.

  static Owned of(const std::array<double, 3>& axis, double extent, int side) {
    const int step = axis[1] + axis[2] > 0 ? 1 : -1;
    const double low = step > 0 ? axis[0] : axis[0] - extent;
    int begin = std::clamp(static_cast<int>(std::ceil(low - 0.5)), 0, side);
    int end = std::clamp(static_cast<int>(std::ceil(low + extent - 0.5)), 0, side);
    if (begin == end) {
      begin = std::clamp(static_cast<int>(std::floor(low + extent / 2)), 0, side - 1);
      end = begin + 1;
    }
    return step > 0 ? Owned{begin, 1, end - begin, axis[0] - begin}
                    : Owned{end - 1, -1, end - begin, end - axis[0]};
  }
  [[nodiscard]] int at(int k) const { return first + step * k; }
};

/// Copies an image's own texels out, upright, and makes `placement` refer to the copy.
Image cut_out(const Image& texture, raster::Placement& placement) {
  const bool rotated = placement.s[1] == 0;
  const Owned s = Owned::of(placement.s, rotated ? placement.height : placement.width, texture.width());
  const Owned t = Owned::of(placement.t, rotated ? placement.width : placement.height, texture.height());
  const Owned& across = rotated ? t : s;
  const Owned& upward = rotated ? s : t;
  placement.s = {across.start, 1, 0};
  placement.t = {upward.start, 0, 1};
  const auto texel = [&](int x, int y) -> const Color& {
    const int j = upward.count - 1 - y;
    return texture.at(s.at(rotated ? j : x), texture.height() - 1 - t.at(rotated ? x : j));
  };
  if (!rotated && s.step == 1 && t.step == 1)
    return Image(PixelView<const Color>{&texel(0, 0), across.count, upward.count, texture.width()});
  Image image(across.count, upward.count);
  for (int y = 0; y < upward.count; ++y) {
    for (int x = 0; x < across.count; ++x) image.at(x, y) = texel(x, y);
  }
  return image;
}

/// Applies the alpha of the asset's colour.
Image faded(Image image, const Asset& asset) {
  if (asset.color[3] == 1) return image;
  for (Color& texel : image.pixels())
    texel.a = static_cast<std::uint8_t>(std::min(std::round(texel.a * asset.color[3]), 255.0));
  return image;
}

raster::MipChain raw_levels(const Asset& asset, bool mipmapped) {
  if (mipmapped && asset.mips.empty()) return raster::plain_mips(faded(*asset.texture, asset));
  raster::MipChain levels(1);
  levels[0] = faded(*asset.texture, asset);
  for (std::size_t k = 0; k < asset.mips.size() && mipmapped; ++k)
    levels.push_back(faded(asset.mips[k], asset));
  return levels;
}

/// Compares two mip levels by their bytes. They belong to one texture, so they have one size.
std::strong_ordering compare_levels(const Image& a, const Image& b) {
  const int order = std::memcmp(a.pixels().data(), b.pixels().data(), a.pixels().size_bytes());
  return std::compare_three_way()(order, 0);
}

}  // namespace

Image laid_out_like(Image like, const Image& source) {
  const auto nearest = [](int k, int side, int source_side) {
    return (2 * k + 1) * source_side / (2 * side);
  };
  std::vector<int> columns(like.width());
  for (int x = 0; x < like.width(); ++x) columns[x] = nearest(x, like.width(), source.width());
  for (int y = 0; y < like.height(); ++y) {
    const Color* row = &source.at(0, nearest(y, like.height(), source.height()));
    Color* out = &like.at(0, y);
    for (std::size_t x = 0; x < columns.size(); ++x) {
      const Color texel = row[columns[x]];
      out[x] = {texel.r, texel.g, texel.b, out[x].a};
    }
  }
  return like;
}

TextureNeeds TextureNeeds::of(const Layer& layer, const Scene& scene) {
  const bool mipmapped = layer.filter == Filter::kTrilinear;
  const bool keeps_coverage =
      mipmapped && layer.alpha == AlphaMode::kTest && layer.asset->prepare == Prepare::kClean;
  return {layer.asset.get(),
          mipmapped,
          keeps_coverage ? std::optional(cutoff_of(layer)) : std::nullopt,
          scene.srgb,
          scene.light && layer.lit && layer.asset->normal_texture,
          layer.asset->prepare};
}

std::partial_ordering TextureNeeds::operator<=>(const TextureNeeds& other) const {
  const auto settings = [](const TextureNeeds& needs) {
    return std::tuple(needs.asset->texture.get(), needs.normals ? needs.asset->normal_texture.get() : nullptr,
                      needs.asset->color[3], needs.mipmapped, needs.coverage_cutoff, needs.srgb,
                      needs.prepare);
  };
  if (const auto order = settings(*this) <=> settings(other); std::is_neq(order) || asset == other.asset)
    return order;
  if (const auto order = asset->images <=> other.asset->images; std::is_neq(order)) return order;
  return std::lexicographical_compare_three_way(asset->mips.begin(), asset->mips.end(),
                                                other.asset->mips.begin(), other.asset->mips.end(),
                                                compare_levels);
}

raster::TextureSet prepare_textures(const TextureNeeds& needs, const base::Workers& workers) {
  const Asset& asset = *needs.asset;
  raster::TextureSet set;
  for (const AtlasRect& rect : asset.images) set.images.push_back(placement_of(rect, *asset.texture));
  set.srgb = needs.srgb;
  const Image normals =
      needs.normals ? laid_out_like(faded(*asset.texture, asset), *asset.normal_texture) : Image();
  if (needs.prepare == Prepare::kRaw) {
    set.textures.push_back(raw_levels(asset, needs.mipmapped));
    if (needs.normals) set.normals.emplace_back(raster::plain_mips(normals)).resize(set.textures[0].size());
    return set;
  }
  set.textures.resize(set.images.size());
  set.normals.resize(needs.normals ? set.images.size() : 0);
  workers.for_each(set.images.size(), [&](std::size_t k, int /*worker*/) {
    raster::Placement uncut = set.images[k];
    set.images[k].texture = static_cast<int>(k);
    set.textures[k] = raster::clean_mips(faded(cut_out(*asset.texture, set.images[k]), asset),
                                         needs.coverage_cutoff, needs.srgb);
    if (!needs.mipmapped) set.textures[k].resize(1);
    if (!needs.normals) return;
    set.normals[k] = raster::clean_mips(cut_out(normals, uncut), std::nullopt);
    set.normals[k].resize(set.textures[k].size());
  });
  return set;
}

}  // namespace placard::billboard
