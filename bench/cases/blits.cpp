#include "bench/cases/blits.h"

#include <bit>
#include <cmath>
#include <map>
#include <stdexcept>

#include "base/vectors.h"
#include "billboard/scene/shape.h"
#include "billboard/scene/view.h"

namespace placard::cases {
namespace {

int whole_pixels(double value) {
  if (std::abs(value - std::round(value)) > 1e-3)
    throw std::runtime_error("the sprites do not lie on whole pixels");
  return static_cast<int>(std::lround(value));
}

Color modulated(Color color, Color tint) {
  const auto product = [](int a, int b) { return static_cast<std::uint8_t>((a * b + 127) / 255); };
  return {product(color.r, tint.r), product(color.g, tint.g), product(color.b, tint.b),
          product(color.a, tint.a)};
}

Color premultiplied(Color color) { return modulated(color, {color.a, color.a, color.a, 255}); }

Image stamp_of(const Layer& layer, int image, Color tint) {
  const Image& texture = *layer.asset->texture;
  const auto [left, bottom, width, height] = layer.asset->images.at(image);
  Image stamp(texture.view().part(
      {whole_pixels(left * texture.width()), whole_pixels((1 - bottom - height) * texture.height()),
       whole_pixels(width * texture.width()), whole_pixels(height * texture.height())}));
  const double cutoff = 255 * layer.cutoff.value_or(layer.asset->cutoff);
  for (Color& texel : stamp.pixels()) {
    texel = modulated(texel, tint);
    if (layer.alpha == AlphaMode::kTest) texel.a = texel.a >= cutoff ? 255 : 0;
    texel = premultiplied(texel);
  }
  return stamp;
}

}  // namespace

BlitList blits_of(const Scene& scene) {
  if (scene.layers.size() != 1 || !scene.layers[0].asset)
    throw std::runtime_error("the scene is not one layer of sprites");
  const Layer& layer = scene.layers[0];
  const billboard::View view = billboard::view_of(scene.cameras[0], scene.width, scene.height);
  const billboard::Shape shape = billboard::Shape::of(layer);
  BlitList list{{}, {}, premultiplied(scene.background), layer.alpha == AlphaMode::kAdd};
  std::map<std::pair<int, std::uint32_t>, int> stamps;
  for (const Instance& instance : layer.instances) {
    const int image = std::max(instance.image, 0);
    const auto [entry, is_new] =
        stamps.try_emplace({image, std::bit_cast<std::uint32_t>(instance.tint)}, list.stamps.size());
    if (is_new) list.stamps.push_back(stamp_of(layer, image, instance.tint));
    const Image& stamp = list.stamps[entry->second];
    const auto [width, height] = shape.size_of(image);
    if (width != stamp.width() || height != stamp.height())
      throw std::runtime_error("the sprites do not have their own size");
    const Vec3 offset = (instance.position - view.eye) * view.projection.focal_y;
    list.blits.push_back({entry->second, whole_pixels((scene.width - width) / 2 + dot(offset, view.right)),
                          whole_pixels(scene.height / 2.0 - dot(offset, view.up) - shape.bottom - height)});
  }
  // Of tested sprites at one depth, the first wins.
  if (layer.alpha == AlphaMode::kTest) std::reverse(list.blits.begin(), list.blits.end());
  return list;
}

}  // namespace placard::cases
