#define HWY_COMPILE_ONLY_SCALAR

#include <algorithm>
#include <cmath>

#include "billboard/cutout/mask.h"
#include "billboard/prepare/materials.h"
#include "billboard/prepare/textures.h"
#include "raster/texture/cutout-inl.h"

namespace placard {
namespace {

namespace lanes = raster::HWY_NAMESPACE;

constexpr std::size_t kMostListed = 1000;

Image greyed(Image image) {
  for (Color& texel : image.pixels()) {
    const auto grey =
        static_cast<std::uint8_t>(255 - (255 - (texel.r + texel.g + texel.b) / 6) * texel.a / 510);
    texel = {grey, grey, grey, 255};
  }
  return image;
}

void count_texels(const Asset& asset, int image, const raster::Mesh& mesh, const Lossless& use,
                  Audit& audit) {
  const Image& texture = *asset.texture;
  const raster::Placement placement = billboard::placement_of(asset.images[image], texture);
  const bool rotated = placement.s[1] == 0;
  // The texels whose centres the image holds along an axis, and how far along it each lies.
  const auto centres = [&](const std::array<double, 3>& axis, int side) {
    const double extent = axis[1] * placement.width + axis[2] * placement.height;
    const auto texel = [&](double position) {
      return std::clamp(static_cast<int>(std::ceil(position - 0.5)), 0, side);
    };
    std::vector<std::pair<int, float>> list;
    for (int k = texel(axis[0] + std::min(extent, 0.0)); k < texel(axis[0] + std::max(extent, 0.0)); ++k)
      list.emplace_back(k, (k + 0.5 - axis[0]) / extent);
    return list;
  };
  const auto columns = centres(placement.s, texture.width());
  const double least = use.alpha == AlphaMode::kTest ? 255 * use.cutoff : 1;
  for (const auto& [row, along_t] : centres(placement.t, texture.height())) {
    const int y = texture.height() - 1 - row;
    for (const auto& [x, along_s] : columns) {
      if (std::round(texture.at(x, y).a * asset.color[3]) < least) continue;
      ++audit.visible_texels;
      const lanes::UvLanes point{lanes::splat(rotated ? along_t : along_s),
                                 lanes::splat(rotated ? along_s : along_t)};
      if (lanes::any(lanes::inside(mesh.outline, point))) continue;
      ++audit.cut_texels;
      audit.picture.at(x, y) = {255, 0, 64, 255};
      if (audit.first_cut.size() < kMostListed) audit.first_cut.push_back({image, x, y});
    }
  }
}

}  // namespace

Audit audit_cutout(const Asset& asset, const CutoutUse& use) {
  const cutout::Visibility visibility(asset, use, base::Workers(1));
  Audit audit{.max_lod = visibility.record().max_lod, .picture = greyed(*asset.texture)};
  for (std::size_t image = 0; image < asset.images.size(); ++image)
    count_texels(asset, static_cast<int>(image), billboard::raster_mesh(asset.mesh_of(image)),
                 visibility.record(), audit);
  audit.lossless_to = visibility.covered_level(asset);
  return audit;
}

}  // namespace placard
