#include "bench/cases/cases.h"
#include "bench/workloads/scenes.h"

namespace placard::cases {
namespace {

/// Every instance moves before each frame. The peers get that for free.
FrameTimes time_moving(const Scene& scene, benchmark::State& /*state*/) {
  Renderer renderer(scene);
  Image frame(scene.width, scene.height);
  std::vector<Instance> instances = scene.layers[0].instances;
  return time_frames(
      [&](const Camera& camera) {
        for (Instance& instance : instances) instance.position.x += (instance.yaw - 180) / 1000;
        renderer.set_instances(0, instances);
        renderer.render(camera, frame.view());
      },
      scene, kSeconds);
}

}  // namespace

void add_breadth(const std::filesystem::path& folder) {
  for (const std::string_view name : scenes::kBreadth)
    add_beside_peers(std::string(name), folder, name == "moving" ? time_moving : placard_timer());
}

}  // namespace placard::cases
