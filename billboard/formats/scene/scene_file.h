#pragma once

#include "base/io/json_node.h"
#include "billboard/formats/scene/supplies.h"
#include "placard/files.h"

namespace placard::io {

struct SceneFile {
  Scene scene;
  bool left_handed = false;  ///< How its numbers were given. The scene's own are right-handed.
  Notices notices;
  std::vector<std::filesystem::path> sources;
};

/// Paths in it are relative to `folder`.
SceneFile read_scene(const JsonNode& root, const std::filesystem::path& folder, Supplies supplies = {});
SceneFile read_scene_file(const std::filesystem::path& path, const Limits& limits);

}  // namespace placard::io
