#include <fmt/format.h>

#include "bench/workloads/meshes.h"
#include "bench/workloads/scenes.h"
#include "bench/workloads/trees.h"
#include "bench/workloads/writer.h"
#include "placard/files.h"
#include "placard/scatter.h"

namespace placard::scenes {
namespace {

std::string table_of_trees(std::size_t rows, double extent, std::uint64_t seed) {
  std::string text = "x,y,z,yaw,scale\n";
  for (const Instance& tree :
       scatter({rows, seed, {-extent, 0, -extent}, {extent, 5, extent}, {0, 360}, {0, 0}, {0.7, 1.3}})) {
    const auto [x, y, z] = tree.position;
    fmt::format_to(std::back_inserter(text), "{:.2f},{:.2f},{:.2f},{:.1f},{:.3f}\n", x, y, z, tree.yaw,
                   tree.scale_x);
  }
  return text;
}

MeshPart clump_of_trees(int trees, std::uint64_t seed) {
  MeshPart clump;
  for (int k = 0; k < trees; ++k) {
    const MeshPart tree = tree_mesh(Species::kOak, {0.36, 0.46, 0.16}, 12, seed + k);
    for (const std::uint32_t index : tree.indices) clump.indices.push_back(index + clump.vertices.size());
    clump.vertices.insert(clump.vertices.end(), tree.vertices.begin(), tree.vertices.end());
  }
  return clump;
}

}  // namespace

void write_jobs(const std::filesystem::path& folder, std::uint64_t seed) {
  SceneWriter writer(folder, seed, 1);
  for (const int size : kJobSizes) {
    const double side = std::sqrt(size);
    const auto longer = [&](int length) { return static_cast<int>(length * side); };
    const auto name = [&](std::string_view job, std::string_view extension = "") {
      return fmt::format("{}_{}{}", job, size, extension);
    };
    save_asset(birch_asset(longer(256), longer(512), seed), folder / name("cutout", ".json"));
    save_obj(clump_of_trees(size, seed), folder / name("bake", ".obj"));
    save_file(table_of_trees(std::size_t{1'000'000} * size, 3000 * side, seed),
              folder / name("load", ".csv"));
    writer.scene(name("load"), 2600, 1500, -600,
                 {{{"asset", "cutout_1.json"}, {"instances", name("load", ".csv")}}});
    for (const std::string_view job : {"compare", "savings"}) {
      writer.scene(name(job), 150 * side, 35 * side, -30 * side,
                   {writer.layer("cutout_1.json", 3000 * size, 200 * side, 0, kTreeSpread)},
                   {{"size", {longer(1280), longer(720)}}});
    }
  }
  writer.scene("picture", 330, 20, 0, {writer.layer("cutout_1.json", 20'000, 450, 0, kTreeSpread)});
  writer.scene("stacked", 60, 10, 5, {writer.layer("cutout_1.json", 1'000'000, 0, 0, kTreeSpread)},
               {{"size", {256, 256}}});
  for (const std::string prepare : {"clean", "raw"}) {
    writer.scene("thumbnail_" + prepare, 70, 20, 0,
                 {writer.layer({{"from", "cutout_1.json"}, {"prepare", prepare}}, 200, 40, 0, kTreeSpread)},
                 {{"size", {256, 256}}});
  }
}

}  // namespace placard::scenes
