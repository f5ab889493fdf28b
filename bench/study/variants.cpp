#include "bench/study/variants.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "billboard/prepare/textures.h"
#include "billboard/scene/shape.h"
#include "placard/renderer.h"

namespace placard::study {
namespace {

constexpr int kPictureSide = 256;

Image picture_of(const Layer& layer) {
  const auto shape = billboard::Shape::of(layer);
  const auto side = [&](double length) {
    return std::max(
        static_cast<int>(kPictureSide * length / std::max(shape.size_of(0)[0], shape.size_of(0)[1])), 1);
  };
  Image picture(side(shape.size_of(0)[0]), side(shape.size_of(0)[1]));
  auto asset = std::make_shared<Asset>(*layer.asset);
  asset->width = picture.width();
  asset->height = picture.height();
  asset->bottom = -picture.height() / 2.0;
  const Layer flat{.asset = asset,
                   .instances = {{.image = 0}},
                   .facing = Facing::kScreen,
                   .units = Units::kPixels,
                   .geometry = Geometry::kQuad,
                   .alpha = layer.alpha,
                   .cutoff = layer.cutoff};
  Renderer({picture.width(), picture.height(), {}, {}, {flat}}, {.skip_empty = false})
      .render(LookAt(), picture.view());
  return picture;
}

std::shared_ptr<const Asset> without_mesh(Asset asset) {
  asset.vertices.clear();
  asset.indices.clear();
  asset.meshes.clear();
  asset.lossless.reset();
  return std::make_shared<Asset>(std::move(asset));
}

}  // namespace

Variant Variant::at_any_size() const {
  Variant variant{name + ", any size", vertices, true};
  std::map<const Asset*, std::shared_ptr<Asset>> copies;
  for (const auto& asset : assets) {
    auto& copy = copies[asset.get()];
    if (!copy) copy = std::make_shared<Asset>(*asset);
    copy->lossless.reset();
    variant.assets.push_back(copy);
  }
  return variant;
}

Scene Variant::applied_to(Scene scene) const {
  for (std::size_t k = 0; k < assets.size(); ++k) {
    scene.layers[k].asset = assets[k];
    scene.layers[k].geometry = Geometry::kCutout;
  }
  return scene;
}

double Variant::mean_area() const {
  double sum = 0;
  for (const auto& asset : assets) sum += mesh_area(*asset);
  return sum / static_cast<double>(assets.size());
}

std::vector<Variant> variants_of(const Scene& scene, const SavingsOptions& options,
                                 std::vector<StudiedAsset>& assets) {
  constexpr std::size_t kOwn = 1;
  constexpr std::size_t kBox = 2;
  std::vector<Variant> variants{{"quad", 4}, {"own mesh", 0}, {"box", 4}};
  for (const int budget : options.budgets) variants.push_back({fmt::format("{} vertices", budget), budget});

  std::map<std::tuple<const Asset*, double, bool, bool>, std::size_t> first_alike;
  for (std::size_t k = 0; k < scene.layers.size(); ++k) {
    const Layer& layer = scene.layers[k];
    const bool mipmapped = layer.filter == Filter::kTrilinear;
    const auto [alike, is_new] = first_alike.try_emplace(
        {layer.asset.get(), billboard::cutoff_of(layer), layer.alpha == AlphaMode::kTest, mipmapped}, k);
    if (!is_new) {
      for (Variant& variant : variants) variant.assets.push_back(variant.assets[alike->second]);
      continue;
    }
    StudiedAsset& studied = assets.emplace_back(
        StudiedAsset{k < options.layer_names.size() ? options.layer_names[k] : fmt::format("layers[{}]", k),
                     picture_of(layer)});
    if (options.on_progress) options.on_progress("meshes for " + studied.name, 0);
    variants[0].assets.push_back(without_mesh(*layer.asset));
    variants[kOwn].assets.push_back(layer.asset);
    for (std::size_t n = kOwn; n < variants.size(); ++n) {
      CutoutOptions wanted = options.meshes;
      wanted.vertices = variants[n].vertices;
      wanted.use = {billboard::cutoff_of(layer), layer.alpha, mipmapped ? wanted.use.max_lod : 0};
      if (n == kBox) wanted.shape = CutoutShape::kBox;
      if (n != kOwn) {
        Cutout made = make_cutout(*layer.asset, wanted);
        studied.needed_area = made.needed_area;
        variants[n].assets.push_back(std::make_shared<Asset>(std::move(made.asset)));
      }
      const Asset& asset = *variants[n].assets.back();
      if (asset.has_cutout())
        studied.meshes.push_back({variants[n].name, mesh_area(asset), asset.mesh_of(0)});
    }
  }
  if (std::none_of(scene.layers.begin(), scene.layers.end(),
                   [](const Layer& layer) { return layer.asset->has_cutout(); }))
    variants.erase(variants.begin() + kOwn);
  return variants;
}

}  // namespace placard::study
