#include "golden/judge/features.h"

#include <algorithm>
#include <functional>

#include "base/vectors.h"
#include "billboard/prepare/materials.h"
#include "billboard/scene/shape.h"
#include "billboard/scene/view.h"
#include "golden/judge/envelope/model.h"
#include "golden/shared/cards.h"
#include "placard/names.h"

namespace placard {
namespace {

using Test = std::function<bool(const Scene&)>;

/// An eye farther than this from the origin must be subtracted before positions become singles.
constexpr double kLargeWorld = 4096;
/// Unity's limit.
constexpr std::size_t kFewImages = 16;
/// Two cards are the same if they differ by no more than this share of their size.
constexpr double kSameCard = 1e-9;

template <class Items, class Holds>
bool any(const Items& items, const Holds& holds) {
  return std::any_of(items.begin(), items.end(), holds);
}

Test a_layer(const std::function<bool(const Layer&)>& holds) {
  return [holds](const Scene& scene) {
    return any(scene.layers, [&](const Layer& layer) { return layer.asset && holds(layer); });
  };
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

struct Feature {
  std::string_view name;
  Test is_used_by;
  int edition = 1;
};

/// All but the facings.
std::vector<Feature> known_features() {
  return {
      {"axis", a_layer([](const Layer& layer) { return billboard::Shape::of(layer).axis != kWorldUp; })},
      {"pixel_units", a_layer([](const Layer& layer) { return layer.units == Units::kPixels; })},
      {"orthographic", a_view([](const billboard::View& view) { return !view.projection.perspective; })},
      {"large_world", a_view([](const billboard::View& view) { return length(view.eye) > kLargeWorld; })},
      {"scale", an_instance([](const Instance& i) { return i.scale_x != 1 || i.scale_y != 1; })},
      {"mirror", an_instance([](const Instance& i) { return i.scale_x < 0 || i.scale_y < 0; })},
      {"roll", an_instance([](const Instance& i) { return i.roll != 0; })},
      {"tint", an_instance([](const Instance& i) { return i.tint != Instance().tint; })},
      {"image_override", an_instance([](const Instance& i) { return i.image != Instance::kImageByView; })},
      {"view_selection", a_layer([](const Layer& layer) {
         return billboard::Shape::of(layer).selects_by_view() &&
                any(layer.instances, [](const Instance& i) { return i.image == Instance::kImageByView; });
       })},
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
      {"transparent_background",
       [](const Scene& scene) {
         const auto is_clear = [](Color color) { return color.a < 255; };
         return scene.background_image ? any(scene.background_image->pixels(), is_clear)
                                       : is_clear(scene.background);
       }},
      {"anchor", a_layer([](const Layer& layer) { return layer.anchor || layer.anchors_at_pivots; }), 2},
      {"snap", a_layer(std::mem_fn(&Layer::snap)), 2},
      {"on_top", [](const Scene& scene) { return any(scene.layers, std::mem_fn(&Layer::on_top)); }, 2},
      {"background_image", [](const Scene& scene) { return scene.background_image != nullptr; }, 2},
      {"mesh",
       [](const Scene& scene) {
         return any(scene.layers, [](const Layer& layer) { return layer.mesh != nullptr; });
       },
       2}};
}

std::vector<std::string> facings_of(const Scene& scene) {
  std::vector<std::string> names;
  for (const auto& [name, facing] : kFacings) {
    if (a_layer([facing = facing](const Layer& layer) { return layer.facing == facing; })(scene))
      names.emplace_back(name);
  }
  return names;
}

std::vector<std::string> other_features_of(const Scene& scene) {
  envelope::check_can_be_judged(scene);
  std::vector<std::string> names;
  for (const Feature& feature : known_features()) {
    if (feature.is_used_by(scene)) names.emplace_back(feature.name);
  }
  return names;
}

bool changes_with(Facing facing, const Layer& layer, const billboard::View& view) {
  if (facing == layer.facing) return false;
  const auto own = billboard::Shape::of(layer);
  // A fade's weight follows the direction of view, which the cards do not show.
  if (own.axis != kWorldUp ||
      (own.cross_fades && (layer.facing != Facing::kAxialPlane || facing != Facing::kScreen)))
    return true;
  billboard::Shape other = own;
  other.facing = facing;
  return any(layer.instances, [&](const Instance& instance) {
    const golden::Card a = golden::card_of(instance, own, view);
    const golden::Card b = golden::card_of(instance, other, view);
    const double apart =
        length(a.corner - b.corner) + length(a.across - b.across) + length(a.upward - b.upward);
    return a.image != b.image || apart > kSameCard * (length(a.across) + length(a.upward));
  });
}

}  // namespace

std::vector<std::string_view> golden::feature_names(int edition) {
  std::vector<std::string_view> names;
  for (const auto& [name, facing] : kFacings) names.push_back(name);
  for (const Feature& feature : known_features()) {
    if (feature.edition <= edition) names.push_back(feature.name);
  }
  return names;
}

std::vector<std::string> facings_alike(const Scene& scene) {
  std::vector<std::string> names;
  for (const auto& [name, facing] : kFacings) {
    const auto changes = [&, facing = facing](const Camera& camera) {
      const billboard::View view = billboard::view_of(camera, scene.width, scene.height);
      return a_layer([&](const Layer& layer) { return changes_with(facing, layer, view); })(scene);
    };
    if (!any(scene.cameras, changes)) names.emplace_back(name);
  }
  return names == facings_of(scene) ? std::vector<std::string>() : names;
}

std::vector<std::string> features_of(const Scene& scene) {
  const std::vector<std::string> others = other_features_of(scene);
  std::vector<std::string> names =
      facings_alike(scene).empty() ? facings_of(scene) : std::vector<std::string>();
  names.insert(names.end(), others.begin(), others.end());
  return names;
}

std::vector<std::string> golden::unclaimed_features(const Scene& scene, const Profile& profile) {
  const auto claims = [&](const std::string& name) {
    return !profile.features || profile.features->contains(name);
  };
  std::vector<std::string> names = other_features_of(scene);
  const std::vector<std::string> facings = facings_of(scene);
  if (!std::all_of(facings.begin(), facings.end(), claims) &&
      !(profile.any_facing && any(facings_alike(scene), claims)))
    names.insert(names.begin(), facings.begin(), facings.end());
  std::erase_if(names, claims);
  return names;
}

}  // namespace placard
