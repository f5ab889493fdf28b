// The scenes of a 2D renderer: markers, dots and streaks, seen from above with one unit to a pixel.

#include <fmt/core.h>

#include <set>

#include "bench/workloads/scenes.h"
#include "bench/workloads/sprites.h"
#include "bench/workloads/writer.h"
#include "placard/files.h"
#include "placard/json.h"
#include "placard/names.h"
#include "placard/scatter.h"

namespace placard::scenes {
namespace {

constexpr int kMapWidth = 1920;
constexpr int kMapHeight = 1080;

struct SpriteScene {
  std::string name;
  Image sprite;
  std::size_t count = 0;
  bool whole_pixels = false;
  AlphaMode alpha = AlphaMode::kBlend;
  std::array<double, 2> roll{0, 0};
  std::optional<std::array<int, 2>> size{};  ///< By default, the sprite's own.
  int frames = 1;
  int tints = 0;
  Prepare prepare = Prepare::kRaw;
  bool transparent = false;
};

std::vector<Instance> sprite_instances(const SpriteScene& scene, Chance& chance) {
  std::vector<Color> palette(scene.tints);
  for (Color& tint : palette) tint = random_tint(chance);
  const Vec3 corner{kMapWidth / 2.0, 0, kMapHeight / 2.0};
  std::vector<Instance> instances = scatter({.count = scene.count,
                                             .seed = static_cast<std::uint64_t>(chance.below(1'000'000'000)),
                                             .min = corner * -1,
                                             .max = corner,
                                             .roll = scene.roll});
  for (Instance& instance : instances) {
    if (scene.whole_pixels) align_to_pixels(instance, scene.sprite.width(), scene.sprite.height());
    if (scene.frames > 1) instance.image = chance.below(scene.frames);
    if (!palette.empty()) instance.tint = palette[chance.below(palette.size())];
  }
  return instances;
}

void write_sprite_scene(const std::filesystem::path& folder, const SpriteScene& scene, Chance& chance) {
  // Assets lie in a folder of their own, so that every JSON file beside it is a scene.
  const std::string asset_file = fmt::format("art/{}.json", scene.name);
  Asset asset = scene.frames > 1 ? recolored_sheet(scene.sprite, scene.frames) : asset_of(scene.sprite);
  const auto [width, height] = scene.size.value_or(std::array{scene.sprite.width(), scene.sprite.height()});
  asset.width = width;
  asset.height = height;
  asset.bottom = -height / 2.0;
  asset.prepare = scene.prepare;
  save_asset(asset, folder / asset_file);
  save_instances(sprite_instances(scene, chance), folder / (scene.name + ".csv"));
  const Json layer{{"asset", asset_file},
                   {"facing", "screen"},
                   {"units", "pixels"},
                   {"filter", "bilinear"},
                   {"alpha", name_in(kAlphaModes, scene.alpha)},
                   {"instances", scene.name + ".csv"}};
  const Json file{
      {"version", 1},
      {"size", {kMapWidth, kMapHeight}},
      {"background", scene.transparent ? "#00000000" : "#304a3c"},
      {"camera", {{"eye", {0, 50, 0}}, {"target", {0, 0, 0}}, {"ortho_height", kMapHeight}, {"far", 100}}},
      {"layers", Json::array({layer})}};
  save_file(file.dump(), folder / (scene.name + ".json"));
}

/// Each changes one thing in the scene.
std::vector<SpriteScene> variations_of(const SpriteScene& plain) {
  std::vector<SpriteScene> variations;
  const auto vary = [&](std::string_view word) -> SpriteScene& {
    variations.push_back(plain);
    variations.back().name += fmt::format("_{}", word);
    return variations.back();
  };
  vary("tints").tints = 12;
  vary("sheet").frames = 7;
  vary("clean").prepare = Prepare::kClean;
  vary("transparent").transparent = true;
  SpriteScene& tested = vary("test");
  tested.alpha = AlphaMode::kTest;
  // A faint sprite would fail the test everywhere.
  const std::span<Color> texels = tested.sprite.pixels();
  const int strongest = std::ranges::max(texels, {}, &Color::a).a;
  for (Color& texel : texels) texel.a = static_cast<std::uint8_t>(255 * texel.a / strongest);
  return variations;
}

}  // namespace

void write_sprites(const std::filesystem::path& folder, std::uint64_t seed) {
  using Size = std::array<int, 2>;
  Chance chance(seed);
  const auto about = [&](double size) {
    return static_cast<int>(std::lround(size * chance.between(0.75, 1.25)));
  };
  const Size pin_size{about(25), about(41)};
  const Image pin = map_pin(pin_size[0], pin_size[1]);
  const Image dot = round_dot(about(8), {250, 170, 70, 64});
  const Image streak = rain_streak(4, 64);
  const double lean = about(35);
  const std::vector<SpriteScene> plain{
      {"pins_5k", pin, 5'000, true},
      {"pins_50k", pin, 50'000, true},
      {"dots", dot, 1'000'000, true},
      {"dots_add", dot, 1'000'000, true, AlphaMode::kAdd},
      {"pins_5k_between", pin, 5'000},
      {"pins_50k_between", pin, 50'000},
      {"dots_between", dot, 1'000'000},
      {"rain", streak, 10'000, false, AlphaMode::kBlend, {lean - 5, lean + 5}, Size{2, about(200)}},
      {"lines", streak, 1'000, false, AlphaMode::kTest, {0, 360}, Size{1, about(1500)}}};
  const std::set<std::string> varied{"pins_5k", "dots", "pins_50k_between", "rain"};
  std::filesystem::create_directories(folder / "art");
  for (const SpriteScene& scene : plain) {
    write_sprite_scene(folder, scene, chance);
    if (!varied.contains(scene.name)) continue;
    for (const SpriteScene& variation : variations_of(scene)) write_sprite_scene(folder, variation, chance);
  }
}

}  // namespace placard::scenes
