// Faults in where a billboard lies on the screen.

#include <fmt/core.h>

#include <numbers>

#include "base/vectors.h"
#include "golden/judge/diagnosis/causes.h"
#include "placard/names.h"

namespace placard::diagnosis {
namespace {

using billboard::Shape;
using billboard::View;
using golden::Card;

Apply on_shapes(const std::function<void(Shape&, double)>& change) {
  return on_layers_by([change](envelope::ModelLayer& layer, double amount) { change(layer.shape, amount); });
}

Apply placed_by(decltype(envelope::Mistakes::place) place) {
  return on_layers([place](envelope::ModelLayer& layer) { layer.mistakes.place = place; });
}

Apply resized(bool width, bool height) {
  return on_shapes([=](Shape& shape, double percent) {
    const std::array gains{width ? 1 + percent / 100 : 1, height ? 1 + percent / 100 : 1};
    shape.width *= gains[0];
    shape.height *= gains[1];
    if (width && height) shape.bottom *= gains[1];
    for (auto& size : shape.frame_sizes) size = {size[0] * gains[0], size[1] * gains[1]};
  });
}

/// Sizes in pixels are stretched with all else, as they are by a wrong projection matrix.
Apply stretched(bool along_x, bool along_y) {
  return [=](Trial& trial, double percent) {
    raster::Projection& projection = trial.model.view.projection;
    const double gain = 1 + percent / 100;
    projection.focal_x *= along_x ? gain : 1;
    projection.focal_y *= along_y ? gain : 1;
    for (envelope::ModelLayer& layer : trial.model.layers) {
      if (!along_y || layer.shape.units != Units::kPixels) continue;
      for (Instance& instance : own_instances(layer)) {
        instance.scale_x *= static_cast<float>(gain);
        instance.scale_y *= static_cast<float>(gain);
      }
    }
  };
}

Apply pivoted_at(double u, double v) {
  return on_shapes([=](Shape& shape, double keeps_bottom) {
    shape.anchor = {u, v};
    shape.frame_anchors.clear();
    shape.bottom *= keeps_bottom;
  });
}

Card with_bottom_unscaled(const Instance& instance, const Shape& shape, const View& view) {
  Shape changed = shape;
  if (instance.scale_y != 0) changed.bottom /= instance.scale_y;
  return golden::card_of(instance, changed, view);
}

Card rolled_about_its_middle(const Instance& instance, const Shape& shape, const View& view) {
  Instance level = instance;
  level.roll = 0;
  const Card unrolled = golden::card_of(level, shape, view);
  Card card = golden::card_of(instance, shape, view);
  card.corner = card.corner + unrolled.centre() - card.centre();
  return card;
}

/// The size is applied along the axes that the billboard had before it was rolled.
Card sized_after_roll(const Instance& instance, const Shape& shape, const View& view, bool with_own_size) {
  Instance level = instance;
  level.roll = 0;
  const Card flat = golden::card_of(level, shape, view);
  const auto [width, height] = shape.size_of(instance.image);
  const auto [u, v] = shape.anchor_of(instance.image);
  const double pivot_v = v - shape.bottom / height;
  const double aspect = with_own_size ? 1 : width / height;
  const auto [sine, cosine] = billboard::sin_cos(instance.roll);
  const Vec3 across = flat.across * cosine + flat.upward * (sine * aspect);
  const Vec3 upward = flat.upward * cosine - flat.across * (sine / aspect);
  return {flat.corner + (flat.across - across) * u + (flat.upward - upward) * pivot_v, across, upward,
          flat.image};
}

Card sized_by_distance(const Instance& instance, const Shape& shape, const View& view) {
  const Vec3 offset = instance.position - view.eye;
  const double depth = -dot(offset, view.back);
  Instance larger = instance;
  if (shape.units == Units::kPixels && view.projection.perspective && depth > 0) {
    larger.scale_x *= static_cast<float>(length(offset) / depth);
    larger.scale_y *= static_cast<float>(length(offset) / depth);
  }
  return golden::card_of(larger, shape, view);
}

void drop_blamed(Trial& trial) {
  for (std::uint32_t k = 0; k < trial.model.layers.size(); ++k) {
    std::vector<Instance>& instances = own_instances(trial.model.layers[k]);
    for (std::uint32_t i = 0; i < instances.size(); ++i) {
      if (trial.clues.blamed.contains({k, i})) instances[i].scale_x = instances[i].scale_y = 0;
    }
  }
}

std::vector<KnownCause> instance_causes() {
  constexpr auto kDegreesPerRadian = static_cast<float>(180 / std::numbers::pi);
  return {
      {"pivot", "the pivot is the billboard's centre", pivoted_at(0.5, 0.5), {0, 1}},
      {"pivot", "the pivot is the middle of the top edge", pivoted_at(0.5, 1), {0, 1}},
      {"pivot", "the pivot is the bottom left corner", pivoted_at(0, 0), {0, 1}},
      {"pivot", "the pivot is the top left corner", pivoted_at(0, 1), {0, 1}},
      {"pivot", "the pivot ignores the layer's `anchor`", pivoted_at(0.5, 0), {1}},
      {"pivot", "the pivot is measured from the top", on_shapes([](Shape& shape, double /*amount*/) {
         shape.anchor[1] = 1 - shape.anchor[1];
         shape.bottom = -shape.bottom;
       })},
      {"bottom_ignored", "`bottom` is ignored",
       on_shapes([](Shape& shape, double /*amount*/) { shape.bottom = 0; })},
      {"bottom_negated", "`bottom` has the wrong sign",
       on_shapes([](Shape& shape, double /*amount*/) { shape.bottom = -shape.bottom; })},
      {"bottom_unscaled", "`bottom` is not scaled", placed_by(with_bottom_unscaled)},
      {"roll_reversed", "roll turns the wrong way", on_instances([](Instance& i) { i.roll = -i.roll; })},
      {"roll_ignored", "roll is ignored", on_instances([](Instance& i) { i.roll = 0; })},
      {"roll_units", "roll's degrees are taken as radians",
       on_instances([](Instance& i) { i.roll = std::fmod(i.roll * kDegreesPerRadian, 360.0F); })},
      {"roll_pivot", "roll turns about the billboard's middle, not its pivot",
       placed_by(rolled_about_its_middle)},
      {"scale_after_roll", "scale is applied after roll",
       placed_by([](const Instance& i, const Shape& shape, const View& view) {
         return sized_after_roll(i, shape, view, false);
       })},
      {"scale_after_roll", "size and scale are applied after roll",
       placed_by([](const Instance& i, const Shape& shape, const View& view) {
         return sized_after_roll(i, shape, view, true);
       })},
      {"mirror_ignored", "a negative scale does not mirror", on_instances([](Instance& i) {
         i.scale_x = std::abs(i.scale_x);
         i.scale_y = std::abs(i.scale_y);
       })},
      {"mirror_culled", "mirrored billboards are missing; check back-face culling",
       on_instances([](Instance& i) { i.scale_x = i.scale_x * i.scale_y < 0 ? 0 : i.scale_x; })},
      {"scale_ignored", "scale is ignored", on_instances([](Instance& i) { i.scale_x = i.scale_y = 1; })},
      {"scale_axes", "the x scale is used for y too",
       on_instances([](Instance& i) { i.scale_y = i.scale_x; })},
      {"scale_axes", "the y scale is used for x too",
       on_instances([](Instance& i) { i.scale_x = i.scale_y; })},
      {"scale_axes", "the x and y scales are swapped",
       on_instances([](Instance& i) { std::swap(i.scale_x, i.scale_y); })},
      {"size_by_distance", "a size in pixels follows distance, not view depth", placed_by(sized_by_distance)},
      {"snap_ignored",
       R"(billboards are not snapped to whole pixels; if that is meant, give their layer "snap": false)",
       on_layers([](envelope::ModelLayer& layer) { layer.snaps = false; })}};
}

}  // namespace

std::vector<KnownCause> transform_causes() {
  std::vector<KnownCause> causes = instance_causes();
  for (const Direction& way : kDirections) {
    causes.push_back({"picture_moved",
                      fmt::format("the picture is moved {} by {{}} of a pixel", way.name),
                      [way](Trial& trial, double pixels) {
                        trial.model.view.projection.center_x += way.right * pixels;
                        trial.model.view.projection.center_y -= way.up * pixels;
                      },
                      {0.5, 0.25, 1}});
  }
  for (const auto& [name, facing] : kFacings) {
    causes.push_back(
        {"facing", fmt::format("the billboards face as `{}` does", name),
         on_shapes([facing = facing](Shape& shape, double /*amount*/) { shape.facing = facing; })});
    for (const auto& [meant_name, meant] : kFacings) {
      if (meant == facing) continue;
      causes.push_back({"facing", fmt::format("`{}` billboards face as `{}` does", meant_name, name),
                        on_shapes([facing = facing, meant = meant](Shape& shape, double /*amount*/) {
                          if (shape.facing == meant) shape.facing = facing;
                        })});
    }
  }
  const std::vector<double> percents{1, -1, 2, -2, 0.5, -0.5, 5, -5, 10, -10, 25, -25, 100.0 / 3, 100, -50};
  causes.insert(
      causes.end(),
      {{"size", "the billboards' size is off by about {:+.3g}%", resized(true, true), percents, 0.25},
       {"width", "the billboards' width is off by about {:+.3g}%", resized(true, false), percents, 0.25},
       {"height", "the billboards' height is off by about {:+.3g}%", resized(false, true), percents, 0.25},
       {"zoom", "the picture is zoomed by about {:+.3g}%; check the field of view", stretched(true, true),
        percents, 0.25},
       {"aspect", "the aspect ratio is off: the picture is stretched across by about {:+.3g}%",
        stretched(true, false), percents, 0.25},
       {"aspect", "the aspect ratio is off: the picture is stretched upward by about {:+.3g}%",
        stretched(false, true), percents, 0.25},
       {"missing",
        "the billboards named are missing; check frustum and back-face culling, and the near plane",
        on_trial(drop_blamed)}});
  return causes;
}

}  // namespace placard::diagnosis
