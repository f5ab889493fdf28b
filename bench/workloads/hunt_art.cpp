#include "bench/workloads/hunt_art.h"

#include <fmt/core.h>

#include "bench/workloads/sprites.h"
#include "bench/workloads/trees.h"
#include "placard/cutout.h"
#include "placard/files.h"
#include "placard/names.h"

namespace placard::scenes {
namespace {

/// Eight views, each with the normals of an upright cylinder.
Asset rounded_tree(Species species, const Vec3& leaf_color, int cell_height, std::uint64_t seed) {
  Asset tree = asset_of(tree_atlas(species, leaf_color, cell_height * 5 / 8, cell_height, seed));
  tree.images = atlas_grid(4, 2);
  tree.normal_texture = std::make_shared<Image>(
      paint(tree.texture->width(), tree.texture->height(), [](double u, double /*v*/) {
        const double across = 1.8 * (std::fmod(4 * u, 1) - 0.5);
        return to_color(Vec3{1 + across, 1, 1 + std::sqrt(1 - across * across)} / 2);
      }));
  return tree;
}

}  // namespace

ArtShelf::ArtShelf(std::filesystem::path folder, Chance& chance) : folder_(std::move(folder)) {
  using Use = Art::Use;
  const auto texels = [&](double least, double most) {
    return static_cast<int>(chance.log_between(least, most));
  };
  const std::uint64_t seed = chance.below(1'000'000);
  const int pin = texels(16, 40);
  const int icon = texels(12, 64);
  const int plate = texels(14, 40);
  const int streak = texels(2, 9);
  art_ = {{"oak", Use::kScenery, rounded_tree(Species::kOak, {0.3, 0.5, 0.16}, texels(256, 640), seed)},
          {"spruce", Use::kScenery, rounded_tree(Species::kSpruce, {0.17, 0.38, 0.2}, texels(64, 256), seed)},
          {"grass", Use::kScenery, asset_of(grass_tuft(texels(64, 512), 12, 0.06, seed))},
          {"fence", Use::kScenery, asset_of(wire_fence(texels(128, 512)))},
          {"pin", Use::kMarker, asset_of(map_pin(pin, pin * 5 / 3))},
          {"sheet", Use::kMarker, recolored_sheet(map_pin(icon, icon * 3 / 2), 7)},
          {"plate", Use::kMarker, asset_of(name_plate(4 * plate, plate))},
          {"disc", Use::kMarker, asset_of(round_dot(texels(4, 24), {250, 200, 60, 255}))},
          {"dot", Use::kParticle, asset_of(round_dot(texels(4, 32), {255, 150, 60, 150}))},
          {"puff", Use::kParticle, asset_of(smoke_puff(texels(32, 512), seed))},
          {"streak", Use::kStreak, asset_of(rain_streak(streak, texels(16, 128)))}};
}

std::string ArtShelf::file_of(const Art& art, Prepare prepare, std::optional<AlphaMode> cutout) {
  std::string name = fmt::format("{}_{}_{}.json", art.name, name_in(kPreparations, prepare),
                                 cutout ? name_in(kAlphaModes, *cutout) : "quad");
  if (written_.insert(name).second) {
    Asset asset = art.asset;
    asset.prepare = prepare;
    save_asset(cutout ? make_cutout(asset, {.use = {.alpha = *cutout}}).asset : asset, folder_ / name);
  }
  return name;
}

}  // namespace placard::scenes
