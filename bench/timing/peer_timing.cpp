#include <algorithm>
#include <limits>

#include "base/system/platform.h"
#include "golden/backends/gpu/device.h"
#include "placard/timing.h"

namespace placard {
namespace {

/// Each camera has one sample, its median, so that quick frames do not outnumber slow ones.
FrameTimes time_jobs(gpu::Device& device, const Scene& scene, gpu::Job job, double seconds) {
  job.timed_seconds = seconds / static_cast<double>(scene.cameras.size());
  FrameTimes times;
  for (const Camera& camera : scene.cameras) {
    job.frame = gpu::frame_of(scene, *job.setup, camera);
    times.samples.push_back(FrameTimes{device.draw({&job, 1})[0].clock_ms}.median());
  }
  return times;
}

}  // namespace

PeerTimes time_peer(const Scene& scene, const BackendOptions& backend, double seconds) {
  const double trial_seconds = std::min(0.1, seconds / 5);
  // A way that is this much slower with quads is not tried with cutouts.
  constexpr double kHopeless = 3;
  const auto device = gpu::open_device(backend);
  const bool has_cutout = std::any_of(scene.layers.begin(), scene.layers.end(), [](const Layer& layer) {
    return layer.geometry == Geometry::kCutout && layer.asset && layer.asset->has_cutout();
  });
  std::string method;
  Image picture;
  gpu::Job best;
  double best_time = std::numeric_limits<double>::infinity();
  for (const bool instanced : {false, true}) {
    for (const std::optional<Geometry> geometry :
         {std::optional(Geometry::kQuad), std::optional<Geometry>()}) {
      gpu::Job job = gpu::job_of(scene, backend, instanced, geometry);
      job.timed_seconds = trial_seconds;
      gpu::Drawn drawn = std::move(device->draw({&job, 1})[0]);
      const double time = FrameTimes{drawn.clock_ms}.fastest();
      if (time < best_time) {
        picture = std::move(drawn.picture);
        method = std::string(instanced ? "instanced" : "batched") + (geometry ? " quads" : " cutouts");
        best = {job.setup, {}};
        best_time = time;
      }
      if (!has_cutout || time > kHopeless * best_time) break;
    }
  }
  return {device->name(), method, time_jobs(*device, scene, std::move(best), seconds), std::move(picture)};
}

void set_peer_threads(int threads) { io::set_environment("LP_NUM_THREADS", std::to_string(threads).c_str()); }

}  // namespace placard
