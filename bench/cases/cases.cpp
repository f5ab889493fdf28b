#include "bench/cases/cases.h"

#include <fmt/core.h>

#include "bench/cases/peers.h"
#include "placard/files.h"

namespace placard::cases {
namespace {

/// Colours are premultiplied, so that those which cannot be seen count for nothing.
int color_distance(Color a, Color b) {
  return std::abs(a.r * a.a - b.r * b.a) + std::abs(a.g * a.a - b.g * b.a) + std::abs(a.b * a.a - b.b * b.a) +
         255 * std::abs(a.a - b.a);
}

}  // namespace

void add(const std::string& name, const std::filesystem::path& path, const Timer& timer,
         const Change& change) {
  const auto run = [=](benchmark::State& state) {
    Scene scene = load_scene(path);
    if (change) change(scene);
    try {
      while (state.KeepRunning()) state.SetIterationTime(timer(scene, state).median() / 1000);
    } catch (const std::runtime_error& error) {
      state.SkipWithError(error.what());
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), run)
      ->UseManualTime()
      ->Iterations(1)
      ->Unit(benchmark::kMillisecond);
}

void count_difference(const Scene& scene, const Image& picture, benchmark::State& state) {
  Image ours(scene.width, scene.height);
  Renderer(scene, {.planned_pixels = ours.pixels().size()}).render(scene.cameras[0], ours.view());
  std::int64_t from_peer = 0;
  std::int64_t from_background = 1;
  for (std::size_t k = 0; k < ours.pixels().size(); ++k) {
    from_peer += color_distance(ours.pixels()[k], picture.pixels()[k]);
    from_background += color_distance(ours.pixels()[k], scene.background);
  }
  state.counters["difference"] = static_cast<double>(from_peer) / static_cast<double>(from_background);
}

Timer placard_timer(const RenderOptions& options, double seconds) {
  return [=](const Scene& scene, benchmark::State& state) {
    Renderer renderer(scene, options);
    state.SetLabel(std::string(name_of(renderer.isa())));
    return time_frames(renderer, scene, seconds);
  };
}

Timer peer_timer(const BackendOptions& backend, double seconds) {
  return [=](const Scene& scene, benchmark::State& state) {
    const PeerTimes peer = time_peer(scene, backend, seconds);
    state.SetLabel(peer.method + " on " + peer.driver);
    count_difference(scene, peer.picture, state);
    return peer.times;
  };
}

void add_beside_peers(const std::string& name, const std::filesystem::path& folder, const Timer& own) {
  const std::filesystem::path path = folder / (name + ".json");
  add(name + "/placard", path, own);
  for (const auto& [peer, backend] : kPeers) {
    // SwiftShader is several times as slow as the others, and would take most of a run.
    const Change first_camera = [](Scene& scene) { scene.cameras.resize(1); };
    add(fmt::format("{}/{}", name, peer), path, peer_timer(backend),
        peer == "SwiftShader" ? first_camera : Change());
  }
}

}  // namespace placard::cases
