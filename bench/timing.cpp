#include "placard/timing.h"

#include <algorithm>
#include <chrono>
#include <limits>
#include <span>

#include "billboard/io/platform.h"
#include "placard/error.h"

namespace placard {
namespace {

using Clock = std::chrono::steady_clock;

double milliseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

/// `prepare(camera)` is free, and `draw(camera)` is timed, after one frame to warm up.
template <class Prepare, class Draw>
FrameTimes time_cameras(std::span<const Camera> cameras, double seconds, const Prepare& prepare,
                        const Draw& draw) {
  if (cameras.empty()) throw InputError("the scene has no camera");
  prepare(cameras[0]);
  draw(cameras[0]);
  FrameTimes times;
  const Clock::time_point start = Clock::now();
  do {
    for (const Camera& camera : cameras) {
      prepare(camera);
      const Clock::time_point frame_start = Clock::now();
      draw(camera);
      times.samples.push_back(milliseconds_since(frame_start));
    }
  } while (milliseconds_since(start) < 1000 * seconds);
  return times;
}

FrameTimes time_gl(GlRenderer& renderer, std::span<const Camera> cameras, double seconds) {
  return time_cameras(
      cameras, seconds, [&](const Camera& camera) { renderer.prepare(camera); },
      [&](const Camera& /*camera*/) { renderer.draw(); });
}

}  // namespace

double FrameTimes::median() const {
  std::vector<double> sorted = samples;
  std::sort(sorted.begin(), sorted.end());
  return (sorted.at((sorted.size() - 1) / 2) + sorted.at(sorted.size() / 2)) / 2;
}
double FrameTimes::fastest() const { return *std::min_element(samples.begin(), samples.end()); }
double FrameTimes::slowest() const { return *std::max_element(samples.begin(), samples.end()); }

FrameTimes time_frames(const std::function<void(const Camera&)>& draw, const Scene& scene, double seconds) {
  return time_cameras(
      scene.cameras, seconds, [](const Camera& /*camera*/) {}, draw);
}

FrameTimes time_frames(Renderer& renderer, const Scene& scene, double seconds) {
  Image frame(scene.width, scene.height);
  return time_frames([&](const Camera& camera) { renderer.render(camera, frame.view()); }, scene, seconds);
}

FrameTimes time_frames(GlRenderer& renderer, const Scene& scene, double seconds) {
  return time_gl(renderer, scene.cameras, seconds);
}

GlOptions fastest_gl_options(const Scene& scene) {
  constexpr std::size_t kTrialFrames = 4;
  constexpr double kTrialSeconds = 0.3;
  const auto trial_cameras = std::span(scene.cameras).first(std::min(kTrialFrames, scene.cameras.size()));
  const bool has_cutout = std::any_of(scene.layers.begin(), scene.layers.end(), [](const Layer& layer) {
    return layer.geometry == Geometry::kCutout && layer.asset && layer.asset->has_cutout();
  });
  GlOptions best;
  double best_time = std::numeric_limits<double>::infinity();
  for (const std::optional<Geometry> geometry : {std::optional(Geometry::kQuad), std::optional<Geometry>()}) {
    for (const bool instanced : {false, true}) {
      if (!geometry && !has_cutout) continue;
      GlRenderer renderer(scene, {geometry, instanced});
      const double time = time_gl(renderer, trial_cameras, kTrialSeconds).fastest();
      if (time < best_time) best = {geometry, instanced};
      best_time = std::min(best_time, time);
    }
  }
  return best;
}

std::string describe(const GlOptions& options) {
  return std::string(options.instanced ? "instanced" : "batched") +
         (options.geometry == Geometry::kQuad ? " quads" : " cutouts");
}

void set_peer_threads(int threads) { io::set_environment("LP_NUM_THREADS", std::to_string(threads).c_str()); }

}  // namespace placard
