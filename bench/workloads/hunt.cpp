// Draws scenes at random, with odds that follow what users draw. Only the count of instances is worked out,
// from an estimate of what a software driver would spend on them. No scene is ever thrown away.

#include <fmt/format.h>

#include <numbers>

#include "bench/workloads/hunt_art.h"
#include "bench/workloads/scenes.h"
#include "bench/workloads/writer.h"
#include "billboard/scene/view.h"
#include "placard/files.h"
#include "placard/json.h"
#include "placard/names.h"
#include "placard/scatter.h"

namespace placard::scenes {
namespace {

using Use = Art::Use;

/// The frame and the camera, which looks at the origin. One world unit covers one pixel there.
struct Shot {
  int width = 0;
  int height = 0;
  int supersample = 1;
  double elevation = 0;  ///< In degrees above the ground.
  double distance = 0;
  LookAt camera;

  [[nodiscard]] bool is_map() const { return elevation == 90 && camera.ortho_height; }
};

Shot random_shot(Chance& chance) {
  using Size = std::array<int, 2>;
  Shot shot;
  Size size = chance.one_of<Size>({{256, 256},
                                   {512, 512},
                                   {800, 600},
                                   {1280, 720},
                                   {1920, 1080},
                                   {1920, 1080},
                                   {1080, 1920},
                                   {2560, 1440},
                                   {3840, 2160}});
  if (chance.happens(0.4)) {
    const double side = chance.log_between(250, 2200);
    const double stretch = std::sqrt(chance.log_between(0.5, 3));
    size = {2 * static_cast<int>(side * stretch / 2), 2 * static_cast<int>(side / stretch / 2)};
  }
  shot.width = size[0];
  shot.height = size[1];
  if (chance.happens(0.08) && shot.width * shot.height <= 1920 * 1080) shot.supersample = 2;

  if (chance.happens(0.35)) {
    shot.camera.ortho_height = shot.height;
    shot.elevation = chance.happens(0.6) ? 90 : chance.between(15, 75);
  } else {
    shot.camera.fov_y = std::round(chance.between(30, 75));
    shot.elevation =
        chance.happens(0.4) ? chance.log_between(1, 10) : std::min(chance.between(10, 100), 90.0);
  }
  shot.distance = shot.height / 2.0 / std::tan(shot.camera.fov_y * std::numbers::pi / 360);
  if (shot.camera.ortho_height) shot.distance = 4.0 * (shot.width + shot.height);
  const auto [rise, run] = billboard::sin_cos(shot.elevation);
  const auto [across, along] = billboard::sin_cos(chance.between(-20, 20));
  shot.camera.eye = Vec3{run * across, rise, run * along} * shot.distance;
  shot.camera.near_plane = shot.distance / 100;
  if (shot.elevation < 60 && chance.happens(0.1)) shot.camera.up = Vec3{chance.between(-0.6, 0.6), 1, 0};
  return shot;
}

/// One layer's settings, before it has a count.
struct LayerPlan {
  const Art* art = nullptr;
  Layer settings;
  Prepare prepare = Prepare::kClean;
  bool cutout = false;
  bool whole_pixels = false;
  double width = 0;  ///< In pixels, at the origin.
  double height = 0;
  Scatter spread;

  [[nodiscard]] bool is_tinted() const { return spread.tint != Scatter().tint; }
  [[nodiscard]] bool is_rolled() const { return spread.roll != Scatter().roll; }
};

Layer random_settings(Use use, const Shot& shot, Chance& chance) {
  Layer layer;
  // From above, an upright billboard is seen edge on.
  const bool stands = shot.elevation < 60 && chance.happens(use == Use::kScenery ? 0.8 : 0.15);
  layer.facing = stands
                     ? chance.one_of({Facing::kAxial, Facing::kAxial, Facing::kAxialPlane, Facing::kFixed})
                     : chance.one_of({Facing::kScreen, Facing::kScreen, Facing::kWorld, Facing::kViewpoint});
  if (chance.happens(use == Use::kMarker ? 0.75 : use == Use::kScenery ? 0.05 : 0.35))
    layer.units = Units::kPixels;
  layer.filter = chance.one_of({Filter::kTrilinear, Filter::kTrilinear, Filter::kTrilinear, Filter::kBilinear,
                                Filter::kBilinear, Filter::kNearest});
  if (!chance.happens(use == Use::kScenery ? 0.75 : use == Use::kParticle ? 0.1 : 0.35))
    layer.alpha = chance.happens(use >= Use::kParticle ? 0.35 : 0.05) ? AlphaMode::kAdd : AlphaMode::kBlend;
  layer.on_top = use == Use::kMarker && chance.happens(0.15);
  return layer;
}

/// Fills about as much of the ground as the camera sees, and for some layers the air above it.
Scatter random_spread(Use use, const Shot& shot, Chance& chance) {
  const double rise = billboard::sin_cos(shot.elevation)[0];
  const double reach = chance.happens(0.2) ? chance.between(0.25, 0.8) : chance.between(0.8, 1.1);
  const double across = reach * shot.width / 2;
  const double along = reach * std::min(shot.height / 2.0 / rise, 0.9 * shot.distance);
  const bool floats = !shot.is_map() && chance.happens(use == Use::kScenery  ? 0
                                                       : use == Use::kMarker ? 0.3
                                                                             : 0.9);
  Scatter spread{.seed = static_cast<std::uint64_t>(chance.below(1'000'000'000)),
                 .min = {-across, 0, -along},
                 .max = {across, floats ? shot.height * chance.between(0.1, 0.45) : 0, along}};
  if (use == Use::kScenery) spread.yaw = {0, 360};
  if (chance.happens(use == Use::kStreak ? 0.85 : use == Use::kParticle ? 0.5 : 0.2)) {
    const double lean = chance.between(-45, 45);
    spread.roll = chance.one_of<std::array<double, 2>>({{0, 360}, {-12, 12}, {lean - 4, lean + 4}});
  }
  if (chance.happens(use == Use::kMarker ? 0.25 : 0.7))
    spread.scale = chance.one_of<std::array<double, 2>>({{0.7, 1.3}, {0.3, 1.7}});
  if (chance.happens(0.45)) {
    for (Color& tint : spread.tint) tint = random_tint(chance);
  }
  return spread;
}

LayerPlan random_layer(const Art& art, const Shot& shot, Chance& chance) {
  LayerPlan plan{.art = &art,
                 .settings = random_settings(art.use, shot, chance),
                 .prepare = chance.one_of({Prepare::kClean, Prepare::kRaw}),
                 .cutout = chance.happens(art.use == Use::kScenery ? 0.6 : 0.25),
                 .width = art.width(),
                 .height = art.height(),
                 .spread = random_spread(art.use, shot, chance)};
  plan.settings.cross_fade = art.asset.images.size() > 1 && art.asset.frames.empty() && chance.happens(0.2);
  if (plan.is_tinted() && plan.settings.alpha != AlphaMode::kTest && chance.happens(0.5))
    plan.spread.tint[0].a = 50;

  const double frame_side = std::min(shot.width, shot.height);
  const bool is_small = art.use != Use::kScenery && art.height() < frame_side / 4;
  if (art.use == Use::kStreak) {
    plan.width = chance.log_between(1, 6);
    plan.height = chance.log_between(12, frame_side);
  } else if (is_small && (plan.settings.units == Units::kPixels || shot.is_map()) && chance.happens(0.65)) {
    // The image keeps its own size.
    plan.whole_pixels = shot.is_map() && chance.happens(0.5);
  } else {
    const double side = chance.log_between(3, frame_side / (art.use == Use::kMarker ? 8 : 3));
    const double aspect = art.width() / art.height() * (chance.happens(0.3) ? chance.log_between(0.2, 5) : 1);
    plan.width = side * std::sqrt(aspect);
    plan.height = side / std::sqrt(aspect);
  }
  return plan;
}

/// The mean count of pixels that one billboard covers, from a sample of them. Each counts as wholly in view.
double mean_coverage(const LayerPlan& plan, const Shot& shot) {
  const billboard::View view = billboard::view_of(shot.camera, shot.width, shot.height);
  Scatter sample = plan.spread;
  sample.count = 1000;
  double sum = 0;
  for (const Instance& instance : scatter(sample)) {
    const double depth = std::max(dot(view.eye - instance.position, view.back), shot.distance / 10);
    const bool shrinks = view.projection.perspective && plan.settings.units == Units::kWorld;
    const double scale = instance.scale_x * (shrinks ? shot.distance / depth : 1);
    // A driver shades whole blocks of pixels, which widens a billboard by a few.
    sum += std::min<double>(plan.width * scale + 3, shot.width) *
           std::min<double>(plan.height * scale + 3, shot.height);
  }
  return sum / static_cast<double>(sample.count);
}

/// As many billboards as would take llvmpipe about this long, on two cores.
std::size_t count_for(const LayerPlan& plan, const Shot& shot, double milliseconds) {
  constexpr double kInstanceMs = 3e-4;
  constexpr double kFragmentMs = 3e-6;
  // Nobody piles billboards deeper than this over the whole frame.
  constexpr double kMostOverdraw = 60;
  const double coverage = mean_coverage(plan, shot);
  const double cost = kInstanceMs + kFragmentMs * coverage * shot.supersample * shot.supersample;
  return static_cast<std::size_t>(
      std::ceil(std::min(milliseconds / cost, kMostOverdraw * shot.width * shot.height / coverage)));
}

/// A scatter can neither choose images nor keep to whole pixels, so those layers get a table.
Json instances_of(const LayerPlan& plan, const std::filesystem::path& table, Chance& chance) {
  const auto& [count, seed, min, max, yaw, roll, scale, tint] = plan.spread;
  const std::size_t frames = plan.art->asset.frames.size();
  if (frames == 0 && !plan.whole_pixels) {
    return {{"scatter",
             {{"count", count},
              {"seed", seed},
              {"min", min},
              {"max", max},
              {"yaw", yaw},
              {"roll", roll},
              {"scale", scale},
              {"tint", tint}}}};
  }
  std::vector<Instance> instances = scatter(plan.spread);
  for (Instance& instance : instances) {
    if (frames > 0) instance.image = chance.below(frames);
    if (plan.whole_pixels) align_to_pixels(instance, plan.width, plan.height);
  }
  save_instances(instances, table);
  return table.filename().string();
}

Json layer_of(const LayerPlan& plan, ArtShelf& shelf, const Json& instances) {
  const Layer& layer = plan.settings;
  const std::string file =
      shelf.file_of(*plan.art, plan.prepare, plan.cutout ? std::optional(layer.alpha) : std::nullopt);
  const bool is_centred = plan.art->use != Use::kScenery;
  return {{"asset",
           {{"from", file},
            {"width", plan.width},
            {"height", plan.height},
            {"bottom", is_centred ? -plan.height / 2 : 0}}},
          {"facing", name_in(kFacings, layer.facing)},
          {"units", name_in(kUnits, layer.units)},
          {"filter", name_in(kFilters, layer.filter)},
          {"alpha", name_in(kAlphaModes, layer.alpha)},
          {"cross_fade", layer.cross_fade},
          {"on_top", layer.on_top},
          {"instances", instances}};
}

/// The words whose conditions hold, each after a space.
std::string words_that_hold(std::initializer_list<std::pair<bool, std::string_view>> words) {
  std::string text;
  for (const auto& [holds, word] : words) text += holds ? fmt::format(" {}", word) : "";
  return text;
}

std::string description_of(const LayerPlan& plan) {
  const Layer& layer = plan.settings;
  return fmt::format("{} {} {:.0f}x{:.0f} {} {} {} {}{}", plan.spread.count, plan.art->name, plan.width,
                     plan.height, name_in(kAlphaModes, layer.alpha), name_in(kFacings, layer.facing),
                     name_in(kFilters, layer.filter), name_in(kPreparations, plan.prepare),
                     words_that_hold({{layer.units == Units::kPixels, "pixels"},
                                      {plan.whole_pixels, "aligned"},
                                      {plan.cutout, "cutout"},
                                      {plan.is_rolled(), "rolled"},
                                      {plan.spread.scale != Scatter().scale, "scaled"},
                                      {plan.is_tinted(), "tinted"},
                                      {layer.cross_fade, "cross_fade"},
                                      {layer.on_top, "on_top"}}));
}

/// Writes NAME.json and its tables, and returns its description.
std::string write_random_scene(const std::filesystem::path& folder, const std::string& name, ArtShelf& shelf,
                               Chance& chance) {
  const Shot shot = random_shot(chance);
  const LookAt& camera = shot.camera;
  const bool transparent = chance.happens(0.15);
  const bool lit = !shot.is_map() && chance.happens(0.2);
  const bool fogged = !camera.ortho_height && chance.happens(0.2);
  const bool srgb = chance.happens(0.15);
  Json scene{{"version", 1},
             {"size", {shot.width, shot.height}},
             {"background", transparent ? "#00000000" : "#405870"},
             {"camera",
              {{"eye", camera.eye},
               {"target", camera.target},
               {"up", billboard::up_of(camera)},
               {camera.ortho_height ? "ortho_height" : "fov_y", camera.ortho_height.value_or(camera.fov_y)},
               {"near", camera.near_plane},
               {"far", 4 * shot.distance}}},
             {"srgb", srgb},
             {"supersample", shot.supersample}};
  if (lit) scene["light"] = {{"from", {-1, 1, 0.5}}, {"ambient", "#606880"}};
  if (fogged) scene["fog"] = {{"color", "#a0b0c0"}, {"start", shot.distance / 2}, {"end", 3 * shot.distance}};
  std::string description = fmt::format("{}x{} {} from {:.0f} degrees{}", shot.width, shot.height,
                                        camera.ortho_height ? "orthographic" : "perspective", shot.elevation,
                                        words_that_hold({{camera.up.has_value(), "banked"},
                                                         {transparent, "transparent"},
                                                         {lit, "lit"},
                                                         {fogged, "fog"},
                                                         {srgb, "srgb"},
                                                         {shot.supersample > 1, "supersample"}}));

  const int layers = chance.one_of({1, 1, 1, 2, 2, 3});
  const double milliseconds = chance.log_between(0.2, 150);
  for (int k = 0; k < layers; ++k) {
    LayerPlan plan = random_layer(shelf.pick(chance), shot, chance);
    plan.spread.count = count_for(plan, shot, milliseconds / layers);
    const Json instances = instances_of(plan, folder / fmt::format("{}_{}.csv", name, k), chance);
    scene["layers"].push_back(layer_of(plan, shelf, instances));
    description += "; " + description_of(plan);
  }
  save_file(scene.dump(), folder / (name + ".json"));
  return description;
}

}  // namespace

void write_hunt(const std::filesystem::path& folder, std::uint64_t seed) {
  constexpr int kScenes = 300;
  Chance chance(seed);
  ArtShelf shelf(folder, chance);
  std::string index;
  for (int k = 0; k < kScenes; ++k) {
    const std::string name = fmt::format("hunt_{:03}", k);
    index += fmt::format("{} {}\n", name, write_random_scene(folder, name, shelf, chance));
  }
  save_file(index, folder / kHuntIndex);
}

}  // namespace placard::scenes
