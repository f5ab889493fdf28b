#include "golden/backends/gpu/device.h"

#include <chrono>

#include "placard/error.h"

namespace placard {
namespace gpu {

#if !PLACARD_VULKAN
std::unique_ptr<Device> open_vulkan(const std::string& /*name_part*/) {
  throw MachineError("this build has no Vulkan back end; configure with -DPLACARD_VULKAN=ON");
}
#endif

std::unique_ptr<Device> open_device(const BackendOptions& options) {
  if (!options.device.empty() && !traits_of(options.backend).chooses_device)
    throw InputError("only the Vulkan back end can choose its device");
  if (options.backend == Backend::kVulkan) return open_vulkan(options.device);
  return options.backend == Backend::kGl ? open_gl() : open_webgl();
}

void draw_timed(std::optional<double> seconds, const std::function<std::optional<double>()>& draw,
                Drawn& drawn) {
  draw();
  if (!seconds) return;
  double spent = 0;
  do {
    const auto start = std::chrono::steady_clock::now();
    if (const std::optional<double> query = draw()) drawn.query_ms.push_back(*query);
    spent += drawn.clock_ms.emplace_back(
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  } while (drawn.clock_ms.size() < kMostSamples &&
           spent < 1000 * *seconds * (drawn.clock_ms.size() < kLeastSamples ? kPatience : 1));
}

Job job_of(const Scene& scene, const BackendOptions& options, bool instanced,
           std::optional<Geometry> geometry) {
  if (scene.cameras.empty()) throw InputError("the scene has no camera");
  if (!traits_of(options.backend).draws_meshes &&
      std::any_of(scene.layers.begin(), scene.layers.end(), [](const Layer& layer) { return layer.mesh; }))
    throw InputError("only the OpenGL back end draws meshes");
  auto setup = std::make_shared<Setup>(
      setup_of(scene, {.conventions = options.conventions,
                       .geometry = geometry,
                       .instanced = instanced,
                       .depth_from_minus_one = traits_of(options.backend).depth_from_minus_one,
                       .lod_formula = options.lod_formula,
                       .pipeline = options.pipeline}));
  Frame frame = frame_of(scene, *setup, scene.cameras[0]);
  return {std::move(setup), std::move(frame)};
}

}  // namespace gpu

BackendPictures draw_on_backend(std::span<const Scene> scenes, const BackendOptions& options) {
  const auto device = gpu::open_device(options);
  std::vector<gpu::Job> jobs;
  for (const Scene& scene : scenes) jobs.push_back(gpu::job_of(scene, options));
  std::vector<Image> pictures;
  for (gpu::Drawn& drawn : device->draw(jobs)) pictures.push_back(std::move(drawn.picture));
  return {device->name(), std::move(pictures)};
}

}  // namespace placard
