#include "bench/workloads/writer.h"

#include <numbers>

#include "placard/files.h"

namespace placard::scenes {

Json SceneWriter::layer(const Json& asset, int count, double extent, double height, Json spread, Json keys) {
  spread.update({{"count", count},
                 {"seed", static_cast<int>(chance_.between(0, 1e9))},
                 {"min", {-extent, 0, -extent}},
                 {"max", {extent, height, extent}}});
  keys.update({{"asset", asset}, {"instances", {{"scatter", spread}}}});
  return keys;
}

void SceneWriter::scene(std::string_view name, double radius, double eye_height, double target_height,
                        const std::vector<Json>& layers, const Json& keys) {
  Json cameras;
  const double start = chance_.between(0, 360);
  for (int frame = 0; frame < frames_; ++frame) {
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

}  // namespace placard::scenes
