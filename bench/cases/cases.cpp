#include "bench/cases/cases.h"

#include <fmt/core.h>

#include "bench/cases/peers.h"
#include "placard/files.h"

namespace placard::cases {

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

Timer placard_timer(const RenderOptions& options) {
  return [=](const Scene& scene, benchmark::State& state) {
    Renderer renderer(scene, options);
    state.SetLabel(std::string(name_of(renderer.isa())));
    return time_frames(renderer, scene, kSeconds);
  };
}

Timer peer_timer(const BackendOptions& backend) {
  return [=](const Scene& scene, benchmark::State& state) {
    const PeerTimes peer = time_peer(scene, backend, kSeconds);
    state.SetLabel(peer.method + " on " + peer.driver);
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
