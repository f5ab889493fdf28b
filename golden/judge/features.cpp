#include "golden/judge/features.h"

#include <algorithm>
#include <functional>

#include "base/vectors.h"
#include "billboard/prepare/materials.h"
#include "billboard/scene/shape.h"
#include "billboard/scene/view.h"
#include "golden/judge/envelope/model.h"
#include "placard/names.h"

namespace placard {
namespace {

using Test = std::function<bool(const Scene&)>;

/// An eye farther than this from the origin must be subtracted before positions become singles.
constexpr double kLargeWorld = 4096;
/// Unity's limit.
constexpr std::size_t kFewImages = 16;

template <class Items, class Holds>
bool any(const Items& items, const Holds& holds) {
  return std::any_of(items.begin(), items.end(), holds);
}

Test a_layer(const std::function<bool(const Layer&)>& holds) {
  return [holds](const Scene& scene) { return any(scene.layers, holds); };
}

Test an_instance(bool (*holds)(const Instance&)) {
  return a_layer([holds](const Layer& layer) { return any(layer.instances, holds); });
}

Test a_view(bool (*holds)(const billboard::View&)) {
  return [holds](const Scene& scene) {
    return any(scene.cameras, [&](const Camera& camera) {
      return holds(billboard::view_of(camera, scene.width, scene.height));
    });
  };
}

std::vector<std::pair<std::string_view, Test>> features() {
  std::vector<std::pair<std::string_view, Test>> list;
  for (const auto& [name, facing] : kFacings)
    list.emplace_back(name,
                      a_layer([facing = facing](const Layer& layer) { return layer.facing == facing; }));
  list.insert(
      list.end(),
      {{"axis", a_layer([](const Layer& layer) { return billboard::Shape::of(layer).axis != kWorldUp; })},
       {"pixel_units", a_layer([](const Layer& layer) { return layer.units == Units::kPixels; })},
       {"orthographic", a_view([](const billboard::View& view) { return !view.projection.perspective; })},
       {"large_world", a_view([](const billboard::View& view) { return length(view.eye) > kLargeWorld; })},
       {"scale", an_instance([](const Instance& i) { return i.scale_x != 1 || i.scale_y != 1; })},
       {"mirror", an_instance([](const Instance& i) { return i.scale_x < 0 || i.scale_y < 0; })},
       {"roll", an_instance([](const Instance& i) { return i.roll != 0; })},
       {"tint", an_instance([](const Instance& i) { return i.tint != Instance().tint; })},
       {"image_override", an_instance([](const Instance& i) { return i.image != Instance::kImageByView; })},
       {"rotated_images", a_layer([](const Layer& layer) {
          return any(layer.asset->images, [](const AtlasRect& rect) { return rect.w < 0; });
        })},
       {"many_images", a_layer([](const Layer& layer) { return layer.asset->images.size() > kFewImages; })},
       {"cutout", a_layer([](const Layer& layer) {
          return billboard::fill_settings_of(layer, std::nullopt).cutout.has_value();
        })},
       {"sheet", a_layer([](const Layer& layer) { return !layer.asset->frames.empty(); })},
       {"recolor", a_layer([](const Layer& layer) { return layer.asset->recolors(); })},
       {"clean", a_layer([](const Layer& layer) { return layer.asset->prepare == Prepare::kClean; })},
       {"given_mips", a_layer([](const Layer& layer) { return !layer.asset->mips.empty(); })},
       {"nearest", a_layer([](const Layer& layer) { return layer.filter == Filter::kNearest; })},
       {"bilinear", a_layer([](const Layer& layer) { return layer.filter == Filter::kBilinear; })},
       {"fixed_lod", a_layer([](const Layer& layer) { return layer.lod.has_value(); })},
       {"lod_bias", a_layer([](const Layer& layer) { return layer.lod_bias != 0; })},
       {"blend", a_layer([](const Layer& layer) { return layer.alpha == AlphaMode::kBlend; })},
       {"add", a_layer([](const Layer& layer) { return layer.alpha == AlphaMode::kAdd; })},
       {"cross_fade", a_layer([](const Layer& layer) { return billboard::Shape::of(layer).cross_fades; })},
       {"light", [](const Scene& scene) { return scene.light.has_value(); }},
       {"fog", [](const Scene& scene) { return scene.fog.has_value(); }},
       {"srgb", [](const Scene& scene) { return scene.srgb; }},
       {"transparent_background", [](const Scene& scene) { return scene.background.a < 255; }}});
  return list;
}

}  // namespace

std::vector<std::string_view> golden::feature_names() {
  std::vector<std::string_view> names;
  for (const auto& [name, test] : features()) names.push_back(name);
  return names;
}

std::vector<std::string> features_of(const Scene& scene) {
  envelope::check_can_be_judged(scene);
  std::vector<std::string> names;
  for (const auto& [name, is_used_by] : features()) {
    if (is_used_by(scene)) names.emplace_back(name);
  }
  return names;
}

}  // namespace placard
