#include "bench/workloads/meshes.h"
#include "bench/workloads/scenes.h"
#include "bench/workloads/sprites.h"
#include "bench/workloads/trees.h"
#include "bench/workloads/writer.h"
#include "placard/bake.h"
#include "placard/cutout.h"
#include "placard/files.h"
#include "placard/names.h"

namespace placard::scenes {
namespace {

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

void write_shaded(SceneWriter& writer, const std::filesystem::path& folder, std::uint64_t seed) {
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
                                    kTreeSpread, keys));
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

/// One wood of birches, with one thing changed in each scene.
void write_plain(SceneWriter& writer, const std::filesystem::path& folder, std::uint64_t seed) {
  const auto birch = [&](const std::string& name, int cell_width, int cell_height,
                         const CutoutOptions& cutout) {
    save_asset(make_cutout(birch_asset(cell_width, cell_height, seed), cutout).asset, folder / name);
    return name;
  };
  const std::string usual = birch("birch.json", 300, 480, {});
  const std::string soft = birch("birch_soft.json", 300, 480, {.use = {.alpha = AlphaMode::kBlend}});
  const auto wood = [&](std::string_view name, const std::string& asset,
                        const Json& layer_keys = Json::object(), const Json& scene_keys = Json::object()) {
    writer.scene(name, 330, 35, -30, {writer.layer(asset, 20'000, 450, 0, kTreeSpread, layer_keys)},
                 scene_keys);
  };
  for (const auto& [word, facing] : kFacings) wood(word, usual, {{"facing", word}});
  for (const std::string filter : {"nearest", "bilinear"}) wood(filter, usual, {{"filter", filter}});
  for (const std::string alpha : {"blend", "add"}) wood(alpha, soft, {{"alpha", alpha}});
  wood("cross_fade", usual, {{"cross_fade", true}});
  wood("supersample", usual, Json::object(), {{"supersample", 2}});
  wood("moving", usual);
  wood("cutout_32", birch("birch_32.json", 300, 480, {.vertices = 32}));
  wood("atlas_4096", birch("birch_4096.json", 1024, 2048, {}));
  wood("256x256", usual, Json::object(), {{"size", {256, 256}}});
  wood("1280x720", usual, Json::object(), {{"size", {1280, 720}}});
  wood("3840x2160", usual, Json::object(), {{"size", {3840, 2160}}});
}

/// The kinds of scene that are hardest to draw faster than a driver does.
void write_awkward(SceneWriter& writer, const std::filesystem::path& folder) {
  const auto sprite = [&](const std::string& name, Image image, double width, double height) {
    Asset asset = asset_of(std::move(image));
    asset.width = width;
    asset.height = height;
    save_asset(asset, folder / name);
    return name;
  };
  const Json blended{{"facing", "screen"}, {"alpha", "blend"}};
  const Json streaks = writer.layer(sprite("streak.json", rain_streak(4, 64), 0.3, 60), 400, 100, 40,
                                    {{"roll", {0, 360}}}, blended);
  writer.scene("streaks", 200, 60, 0, {streaks});
  writer.scene("streaks_256x256", 200, 60, 0, {streaks}, {{"size", {256, 256}}});
  const Json dots = writer.layer(sprite("dot.json", round_dot(16, {250, 170, 70, 200}), 1, 1), 600, 100, 40,
                                 Json::object(), blended);
  writer.scene("sparse", 200, 60, 0, {dots});
  writer.scene("sparse_srgb", 200, 60, 0, {dots}, {{"srgb", true}});
  writer.scene("sparse_3840x2160", 200, 60, 0, {dots}, {{"size", {3840, 2160}}});
  writer.scene("no_mips", 200, 60, 0,
               {writer.layer("birch_4096.json", 1000, 100, 0, kTreeSpread, {{"filter", "bilinear"}})});
}

}  // namespace

Asset birch_asset(int cell_width, int cell_height, std::uint64_t seed) {
  Asset asset;
  asset.texture =
      std::make_shared<Image>(tree_atlas(Species::kBirch, {0.42, 0.56, 0.2}, cell_width, cell_height, seed));
  asset.images = atlas_grid(4, 2);
  asset.height = 13;
  return asset;
}

void write_breadth(const std::filesystem::path& folder, std::uint64_t seed) {
  SceneWriter writer(folder, seed, 4);
  write_plain(writer, folder, seed);
  write_shaded(writer, folder, seed);
  write_awkward(writer, folder);
}

}  // namespace placard::scenes
