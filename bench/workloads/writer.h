#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>

#include "bench/workloads/noise.h"
#include "placard/scene.h"

namespace placard::scenes {

using Json = nlohmann::ordered_json;

/// Writes scenes of scattered billboards into a folder.
class SceneWriter {
 public:
  SceneWriter(std::filesystem::path folder, std::uint64_t seed, int frames)
      : folder_(std::move(folder)), chance_(seed), frames_(frames) {}

  /// Spread from -extent to extent along the ground, and up to `height`.
  Json layer(const Json& asset, int count, double extent, double height, Json spread,
             Json keys = Json::object());

  /// The camera circles the origin, a quarter of a degree each frame.
  void scene(std::string_view name, double radius, double eye_height, double target_height,
             const std::vector<Json>& layers, const Json& keys = Json::object());

 private:
  std::filesystem::path folder_;
  Chance chance_;
  int frames_;
};

/// Moves a sprite so that its edges lie between pixels, when seen from above with one unit to a pixel. Its
/// position is its centre, and the origin is at a corner of a pixel.
void align_to_pixels(Instance& sprite, double width, double height);

/// Writes a CSV file, with only those columns in which some instance differs from the default.
void save_instances(std::span<const Instance> instances, const std::filesystem::path& path);

inline const Json kTreeSpread{{"yaw", {0, 360}}, {"scale", {0.7, 1.3}}};

}  // namespace placard::scenes
