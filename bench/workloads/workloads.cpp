#include "bench/workloads/scenes.h"
#include "bench/workloads/sprites.h"
#include "bench/workloads/trees.h"
#include "bench/workloads/writer.h"
#include "placard/files.h"

namespace placard::scenes {
namespace {

/// The tightest octagon with sides at multiples of 45 degrees around every cell's
/// texels of `least_alpha` or more.
void add_octagon(Json& asset, const Image& atlas, int columns, int rows, int least_alpha) {
  constexpr double kMargin = 0.02;
  constexpr std::array<std::array<double, 2>, 8> kNormals{
      {{0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}}};
  const int width = atlas.width() / columns;
  const int height = atlas.height() / rows;
  std::array<double, 8> reach{-2, -2, -2, -2, -2, -2, -2, -2};
  for (int y = 0; y < atlas.height(); ++y) {
    for (int x = 0; x < atlas.width(); ++x) {
      for (std::size_t k = 0; k < 8 && atlas.at(x, y).a >= least_alpha; ++k) {
        const auto [nu, nv] = kNormals[k];
        reach[k] =
            std::max(reach[k], nu * (x % width + 0.5) / width + nv * (1 - (y % height + 0.5) / height) +
                                   kMargin * std::hypot(nu, nv));
      }
    }
  }
  for (std::size_t k = 0; k < 8; ++k) {
    const std::size_t next = (k + 1) % 8;
    const auto [a, b] = kNormals[k];
    const auto [c, d] = kNormals[next];
    asset["vertices"].push_back({std::clamp(reach[k] * d - reach[next] * b, 0.0, 1.0),
                                 std::clamp(a * reach[next] - c * reach[k], 0.0, 1.0)});
    if (k < 6) asset["indices"].insert(asset["indices"].end(), {0, k + 1, k + 2});
  }
}

}  // namespace

void write_workloads(const std::filesystem::path& folder, std::uint64_t seed) {
  SceneWriter writer(folder, seed, 24);
  const auto asset = [&](const std::string& name, const Image& atlas, int columns, int rows, int least_alpha,
                         Json keys) {
    save_image(atlas, folder / (name + ".png"));
    keys.update({{"texture", name + ".png"},
                 {"grid", {columns, rows}},
                 {"prepare", "raw"},
                 {"indices", Json::array()}});
    add_octagon(keys, atlas, columns, rows, least_alpha);
    return keys;
  };
  const Json oak = asset("oak", tree_atlas(Species::kOak, {0.3, 0.5, 0.16}, 256, 512, seed), 4, 2, 128,
                         {{"width", 7}, {"height", 12}, {"bottom", -0.4}});
  const Json spruce = asset("spruce", tree_atlas(Species::kSpruce, {0.17, 0.38, 0.2}, 512, 512, seed), 4, 2,
                            128, {{"width", 9}, {"height", 14}, {"bottom", -0.4}});
  const Json grass =
      asset("grass", grass_tuft(256, 8, 0.07, seed), 1, 1, 128, {{"width", 0.7}, {"height", 0.6}});
  const Json pin = asset("pin", map_pin(64, 128), 1, 1, 128, {{"width", 25}, {"height", 41}});
  const Json puff =
      asset("puff", smoke_puff(256, seed), 1, 1, 1, {{"width", 4}, {"height", 4}, {"bottom", -2}});

  const Json blades{{"scale", {0.7, 1.3}}, {"tint", Json::array({"#3c8c1e", "#8cff5a"})}};
  const Json puffs{
      {"scale", {0.7, 1.3}}, {"roll", {0, 360}}, {"tint", Json::array({"#ffffff28", "#ffffffa0"})}};
  writer.scene("closeup", 36, 2, 7,
               {writer.layer(oak, 50, 22, 0, kTreeSpread), writer.layer(spruce, 30, 22, 0, kTreeSpread)});
  writer.scene(
      "forest", 700, 28, -120,
      {writer.layer(oak, 50'000, 1000, 0, kTreeSpread), writer.layer(spruce, 50'000, 1000, 0, kTreeSpread)});
  writer.scene("aerial", 2600, 1500, -600, {writer.layer(oak, 1'000'000, 3000, 0, kTreeSpread)});
  writer.scene("meadow", 40, 1.7, -8,
               {writer.layer(grass, 200'000, 60, 0, blades, {{"facing", "axial_plane"}})});
  writer.scene("markers", 900, 900, 0,
               {writer.layer(pin, 50'000, 800, 0, Json::object(),
                             {{"facing", "screen"}, {"units", "pixels"}, {"filter", "bilinear"}})});
  writer.scene("smoke", 60, 12, 10,
               {writer.layer(puff, 4000, 20, 22, puffs, {{"facing", "screen"}, {"alpha", "blend"}})});
}

}  // namespace placard::scenes
