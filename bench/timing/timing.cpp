#include "placard/timing.h"

#include <algorithm>
#include <chrono>

#include "placard/error.h"

namespace placard {
namespace {

using Clock = std::chrono::steady_clock;

double milliseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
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
  if (scene.cameras.empty()) throw InputError("the scene has no camera");
  draw(scene.cameras[0]);
  FrameTimes times;
  const Clock::time_point start = Clock::now();
  do {
    for (const Camera& camera : scene.cameras) {
      const Clock::time_point frame_start = Clock::now();
      draw(camera);
      times.samples.push_back(milliseconds_since(frame_start));
    }
  } while (milliseconds_since(start) < 1000 * seconds);
  return times;
}

FrameTimes time_frames(Renderer& renderer, const Scene& scene, double seconds) {
  Image frame(scene.width, scene.height);
  return time_frames([&](const Camera& camera) { renderer.render(camera, frame.view()); }, scene, seconds);
}

}  // namespace placard
