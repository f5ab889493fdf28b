#pragma once

#include "base/io/json_node.h"
#include "billboard/framing/longitudes.h"
#include "placard/framing.h"
#include "placard/scene.h"

namespace placard::io {

/// Reads a scene's `camera`, as one right-handed camera for each frame. The scene must not change while it
/// lasts.
class CameraReader {
 public:
  CameraReader(const Scene& scene, bool left_handed) : scene_(scene), left_handed_(left_handed) {}

  std::vector<Camera> read(const JsonNode& node);
  /// What the cameras so far have in common.
  struct Summary {
    bool uses_instances = false;
    bool only_maps = true;
    bool only_fits = true;                           ///< Whether all of them frame the data.
    std::optional<billboard::EastWest> map_views{};  ///< All that the maps with given bounds show.
  };

  [[nodiscard]] const Summary& summary() const { return summary_; }

 private:
  std::vector<Camera> read_shot(const JsonNode& node);
  Camera read_still(const JsonNode& node);
  [[nodiscard]] LookAt read_fit(const JsonNode& node, bool all_around) const;
  LookAt read_map(const JsonNode& node, bool all_around);
  /// Moves a map east or west by 360 degrees, if it would otherwise show none of the scene.
  [[nodiscard]] Camera on_the_datas_turn(const JsonNode& node, Camera camera) const;
  LookAt read_look(const JsonNode& node);

  const Scene& scene_;
  bool left_handed_;
  Summary summary_;
  std::optional<MapExtent> extent_;
};

}  // namespace placard::io
