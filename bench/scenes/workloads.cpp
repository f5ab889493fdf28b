#include <nlohmann/json.hpp>
#include <numbers>

#include "bench/scenes/meshes.h"
#include "bench/scenes/noise.h"
#include "bench/scenes/scenes.h"
#include "bench/scenes/sprites.h"
#include "bench/scenes/trees.h"
#include "placard/bake.h"
#include "placard/files.h"

namespace placard::scenes {
namespace {

using Json = nlohmann::ordered_json;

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

class WorkloadWriter {
 public:
  WorkloadWriter(std::filesystem::path folder, std::uint64_t seed)
      : folder_(std::move(folder)), chance_(seed) {}

  [[nodiscard]] Json asset(const std::string& name, const Image& atlas, int columns, int rows,
                           int least_alpha, Json keys) const {
    save_image(atlas, folder_ / (name + ".png"));
    keys.update({{"texture", name + ".png"},
                 {"grid", {columns, rows}},
                 {"prepare", "raw"},
                 {"indices", Json::array()}});
    add_octagon(keys, atlas, columns, rows, least_alpha);
    return keys;
  }

  Json layer(const Json& asset, int count, double extent, double height, Json spread,
             Json keys = Json::object()) {
    spread.update({{"count", count},
                   {"seed", static_cast<int>(chance_.between(0, 1e9))},
                   {"min", {-extent, 0, -extent}},
                   {"max", {extent, height, extent}}});
    keys.update({{"asset", asset}, {"instances", {{"scatter", spread}}}});
    return keys;
  }

  /// The camera circles the origin, a quarter of a degree each frame.
  void scene(std::string_view name, double radius, double eye_height, double target_height,
             const std::vector<Json>& layers, const Json& keys = Json::object()) {
    Json cameras;
    const double start = chance_.between(0, 360);
    for (int frame = 0; frame < 24; ++frame) {
      const double angle = (start + frame / 4.0) * std::numbers::pi / 180;
      cameras.push_back({{"eye", {radius * std::cos(angle), eye_height, radius * std::sin(angle)}},
                         {"target", {0, target_height, 0}},
                         {"near", 1}});
    }
    Json scene{{"version", 1},
               {"size", {1920, 1080}},
               {"background", "#90c0e0"},
               {"camera", cameras},
               {"layers", layers}};
    scene.update(keys);
    save_file(scene.dump(), folder_ / (std::string(name) + ".json"));
  }

 private:
  std::filesystem::path folder_;
  Chance chance_;
};

/// Rolling ground with a repeating texture, which is flat where the trees stand.
MeshPart hills() {
  const auto height = [](double x, double z) {
    return 160 * smooth_step(900, 1800, std::hypot(x, z)) * noise(x / 300, z / 300, 5);
  };
  MeshPart part = sheet_of(
      300, 300,
      [&](double across, double along) {
        const double x = 4000 * (across - 0.5);
        const double z = 4000 * (0.5 - along);
        const Vec3 normal =
            unit({height(x - 1, z) - height(x + 1, z), 2, height(x, z - 1) - height(x, z + 1)});
        return MeshVertex{{x, height(x, z), z},
                          singles(normal),
                          {static_cast<float>(x / 20), static_cast<float>(z / 20)},
                          to_color(mix({0.6, 0.8, 0.5}, {1, 0.9, 0.7}, noise(x / 90, z / 90, 3)))};
      },
      -1);
  part.texture = std::make_shared<Image>(paint(512, 512, [](double u, double v) {
    return to_color(Vec3{0.6, 0.65, 0.4} * (0.5 + noise(60 * u, 60 * v, 4)));
  }));
  return part;
}

void write_shaded(WorkloadWriter& writer, const std::filesystem::path& folder, std::uint64_t seed) {
  for (const auto& [name, mesh] :
       {std::pair<std::string, MeshPart>("oak", tree_mesh(Species::kOak, {0.36, 0.46, 0.16}, 12, seed)),
        {"spruce", tree_mesh(Species::kSpruce, {0.19, 0.33, 0.19}, 14, seed)}}) {
    save_obj(mesh, folder / (name + ".obj"));
    save_asset(bake({{mesh}}).asset, folder / (name + "_baked.json"));
  }
  save_obj(hills(), folder / "hills.obj");
  const Json ground{{"mesh", "hills.obj"}, {"instances", {{{"position", {0, 0, 0}}}}}};
  const auto woods = [&](int count, double extent, bool billboards, bool meshes,
                         const Json& keys = Json::object()) {
    std::vector<Json> layers;
    for (const std::string name : {"oak", "spruce"}) {
      layers.push_back(writer.layer(billboards ? Json(name + "_baked.json") : Json(), count / 2, extent, 0,
                                    {{"yaw", {0, 360}}, {"scale", {0.7, 1.3}}}, keys));
      if (meshes) layers.back()["mesh"] = name + ".obj";
    }
    if (meshes) layers.push_back(ground);
    return layers;
  };
  const Json lit{{"light", {{"from", {-1, 1, 0.5}}, {"intensity", 1.2}, {"ambient", "#606880"}}}};
  Json everything = lit;
  everything.update({{"srgb", true}, {"fog", {{"end", 3000}}}});
  writer.scene("lit", 700, 28, -120, woods(100'000, 1000, true, false), lit);
  writer.scene("lit_close", 36, 2, 7, woods(80, 22, true, false), lit);
  writer.scene("faded", 700, 28, -120, woods(100'000, 1000, true, false, {{"cross_fade", true}}), everything);
  writer.scene("terrain", 700, 60, -60, {ground}, lit);
  writer.scene("grove", 45, 3, 6, woods(24, 22, false, true), lit);
  writer.scene("landscape", 700, 20, -80, woods(30'000, 900, true, true), everything);
}

}  // namespace

void write_workloads(const std::filesystem::path& folder, std::uint64_t seed) {
  WorkloadWriter writer(folder, seed);
  const Json oak = writer.asset("oak", tree_atlas(Species::kOak, {0.3, 0.5, 0.16}, 256, 512, seed), 4, 2, 128,
                                {{"width", 7}, {"height", 12}, {"bottom", -0.4}});
  const Json spruce = writer.asset("spruce", tree_atlas(Species::kSpruce, {0.17, 0.38, 0.2}, 512, 512, seed),
                                   4, 2, 128, {{"width", 9}, {"height", 14}, {"bottom", -0.4}});
  const Json grass =
      writer.asset("grass", grass_tuft(256, 8, 0.07, seed), 1, 1, 128, {{"width", 0.7}, {"height", 0.6}});
  const Json pin = writer.asset("pin", map_pin(64, 128), 1, 1, 128, {{"width", 25}, {"height", 41}});
  const Json puff =
      writer.asset("puff", smoke_puff(256, seed), 1, 1, 1, {{"width", 4}, {"height", 4}, {"bottom", -2}});

  const Json trees{{"yaw", {0, 360}}, {"scale", {0.7, 1.3}}};
  const Json blades{{"scale", {0.7, 1.3}}, {"tint", Json::array({"#3c8c1e", "#8cff5a"})}};
  const Json puffs{
      {"scale", {0.7, 1.3}}, {"roll", {0, 360}}, {"tint", Json::array({"#ffffff28", "#ffffffa0"})}};
  writer.scene("closeup", 36, 2, 7,
               {writer.layer(oak, 50, 22, 0, trees), writer.layer(spruce, 30, 22, 0, trees)});
  writer.scene("forest", 700, 28, -120,
               {writer.layer(oak, 50'000, 1000, 0, trees), writer.layer(spruce, 50'000, 1000, 0, trees)});
  writer.scene("aerial", 2600, 1500, -600, {writer.layer(oak, 1'000'000, 3000, 0, trees)});
  writer.scene("meadow", 40, 1.7, -8,
               {writer.layer(grass, 200'000, 60, 0, blades, {{"facing", "axial_plane"}})});
  writer.scene("markers", 900, 900, 0,
               {writer.layer(pin, 50'000, 800, 0, Json::object(),
                             {{"facing", "screen"}, {"units", "pixels"}, {"filter", "bilinear"}})});
  writer.scene("smoke", 60, 12, 10,
               {writer.layer(puff, 4000, 20, 22, puffs, {{"facing", "screen"}, {"alpha", "blend"}})});
  write_shaded(writer, folder, seed);
}

}  // namespace placard::scenes
