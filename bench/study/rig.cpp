#include "bench/study/rig.h"

#include <fmt/core.h>

#include <numeric>

#include "base/text.h"
#include "placard/error.h"
#include "placard/names.h"
#include "placard/timing.h"

namespace placard::study {
namespace {

/// SwiftShader takes about a second to draw this many instances.
constexpr std::size_t kMostForWebGl = 50'000;
constexpr std::size_t kOwnRenderers = 2;

/// A software driver's timer may see only a part of its work: llvmpipe's reports 0.3 ms for a frame that
/// takes 10.
bool is_software(const std::string& driver) {
  return io::contains(driver, "llvmpipe") || io::contains(driver, "softpipe") ||
         io::contains(driver, "SwiftShader");
}

std::size_t instance_count(const Scene& scene) {
  return std::accumulate(scene.layers.begin(), scene.layers.end(), std::size_t{0},
                         [](std::size_t sum, const Layer& layer) { return sum + layer.instances.size(); });
}

std::uint64_t differing_pixels(const Image& a, const Image& b) {
  return std::inner_product(a.pixels().begin(), a.pixels().end(), b.pixels().begin(), std::uint64_t{0},
                            std::plus(), std::not_equal_to());
}

}  // namespace

Rig::Rig(const Scene& scene, const SavingsOptions& options, Savings& savings)
    : options_(options), savings_(savings) {
  const std::string isa(name_of(supported_isas().front()));
  savings.renderers = {
      {"Placard", isa},
      {"no skip", fmt::format("Placard on {}, sampling transparent parts as a GPU does", isa)}};
  set_peer_threads(savings.threads);
  for (const BackendTraits& traits : kBackends) {
    const Backend backend = traits.backend;
    const std::string_view name = traits.name;
    if (options.backends && std::count(options.backends->begin(), options.backends->end(), backend) == 0)
      continue;
    if (!options.backends && traits.runs_in_browser && instance_count(scene) > kMostForWebGl) {
      savings.notices.emplace_back(
          "WebGL was not timed, as it would take many minutes on this scene; name it with --backend to wait "
          "for it");
      continue;
    }
    try {
      auto device = gpu::open_device({backend});
      const std::string driver = device->name();
      savings.renderers.push_back({std::string(name), driver, !is_software(driver)});
      devices_.push_back({backend, std::move(device)});
    } catch (const MachineError& error) {
      if (options.backends) throw;
      savings.notices.push_back(fmt::format("{} was not timed: {}", name, error.what()));
    }
  }
}

std::vector<gpu::Drawn> Rig::draw_on_placard(const Scene& scene, bool skip_empty, double seconds) const {
  Renderer renderer(scene, {.threads = savings_.threads, .skip_empty = skip_empty});
  std::vector<gpu::Drawn> results;
  for (const Camera& camera : scene.cameras) {
    gpu::Drawn& drawn = results.emplace_back(gpu::Drawn{Image(scene.width, scene.height)});
    gpu::draw_timed(
        seconds,
        [&] {
          renderer.render(camera, drawn.picture.view());
          return std::nullopt;
        },
        drawn);
  }
  return results;
}

std::vector<gpu::Drawn> Rig::draw_on(const Opened& opened, const Scene& scene, double seconds) const {
  std::vector<gpu::Job> jobs;
  jobs.push_back(gpu::job_of(scene, {opened.backend}, options_.instanced));
  for (std::size_t k = 1; k < scene.cameras.size(); ++k)
    jobs.push_back({jobs[0].setup, gpu::frame_of(scene, *jobs[0].setup, scene.cameras[k])});
  for (gpu::Job& job : jobs) job.timed_seconds = seconds;
  return opened.device->draw(jobs);
}

void Rig::begin_sweep() {
  first_pictures_.clear();
  if (!options_.backends && !devices_.empty() && traits_of(devices_.back().backend).runs_in_browser)
    devices_.pop_back();
}

std::vector<std::vector<Timing>> Rig::time(const Scene& scene, double seconds) {
  std::vector<std::vector<Timing>> timings(kOwnRenderers + devices_.size());
  first_pictures_.resize(timings.size());
  for (std::size_t k = 0; k < timings.size(); ++k) {
    for (gpu::Drawn& drawn : k < kOwnRenderers ? draw_on_placard(scene, k == 0, seconds)
                                               : draw_on(devices_[k - kOwnRenderers], scene, seconds)) {
      const std::size_t camera = timings[k].size();
      if (first_pictures_[k].size() == camera) first_pictures_[k].push_back(drawn.picture);
      const bool by_query = savings_.renderers[k].timed_by_query && !drawn.query_ms.empty();
      timings[k].push_back({drawn.clock_ms, drawn.query_ms,
                            FrameTimes{by_query ? drawn.query_ms : drawn.clock_ms}.median(),
                            differing_pixels(drawn.picture, first_pictures_[k][camera])});
    }
  }
  return timings;
}

}  // namespace placard::study
