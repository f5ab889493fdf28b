#pragma once

#include "billboard/io/json_node.h"
#include "placard/scene.h"

namespace placard::io {

/// Reads a scene's `camera`, as one right-handed camera for each frame.
class CameraReader {
 public:
  CameraReader(const Scene& scene, bool left_handed) : scene_(scene), left_handed_(left_handed) {}

  std::vector<Camera> read(const JsonNode& node);
  /// Whether any camera so far depends on the scene's instances.
  [[nodiscard]] bool used_instances() const { return used_instances_; }

 private:
  std::vector<Camera> read_shot(const JsonNode& node);
  Camera read_still(const JsonNode& node);
  [[nodiscard]] LookAt read_fit(const JsonNode& node, bool all_around) const;
  [[nodiscard]] LookAt read_map(const JsonNode& node, bool all_around) const;
  LookAt read_look(const JsonNode& node);

  const Scene& scene_;
  bool left_handed_;
  bool used_instances_ = false;
};

}  // namespace placard::io
