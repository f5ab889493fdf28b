#include <fmt/core.h>

#include "cli/commands.h"
#include "placard/error.h"
#include "placard/json.h"
#include "placard/text.h"
#include "placard/timing.h"

namespace placard::cli {
namespace {

Json to_json(const FrameTimes& times, Json object) {
  object["median_ms"] = times.median();
  object["fastest_ms"] = times.fastest();
  object["slowest_ms"] = times.slowest();
  object["samples_ms"] = times.samples;
  return object;
}

std::string to_line(std::string_view name, const FrameTimes& times, std::string_view remark) {
  return fmt::format("{:<8} {:9.2f} ms  ({:.2f} to {:.2f}, {} frames)  {}\n", name, times.median(),
                     times.fastest(), times.slowest(), times.samples.size(), remark);
}

}  // namespace

void bench(const BenchArguments& arguments, bool json) {
  const Scene scene = open_scene(arguments.scene.path);
  show_progress("timing Placard");
  Renderer renderer(scene, arguments.scene.options);
  const FrameTimes ours = time_frames(renderer, scene, arguments.seconds);
  Json report{{"scene", arguments.scene.path},
              {"size", {scene.width, scene.height}},
              {"threads", renderer.threads()},
              {"placard", to_json(ours, {{"isa", name_of(renderer.isa())}})},
              {"peers", Json::array()}};
  if (!json)
    print_result(to_line("Placard", ours,
                         fmt::format("{}, threads: {}", name_of(renderer.isa()), renderer.threads())));

  set_peer_threads(renderer.threads());
  const auto add_peer = [&](const std::string& name, Backend backend) {
    show_progress("timing " + name);
    const PeerTimes peer = time_peer(scene, {backend}, arguments.seconds);
    const double ratio = peer.times.median() / ours.median();
    report["peers"].push_back(to_json(
        peer.times,
        {{"name", lower_case(name)}, {"driver", peer.driver}, {"method", peer.method}, {"ratio", ratio}}));
    if (!json)
      print_result(to_line(name, peer.times, fmt::format("{} on {}", peer.method, peer.driver)) +
                   fmt::format("Placard runs at {:.1f} times its speed.\n", ratio));
  };
  for (const BackendTraits& peer : kBackends) {
    const std::string name(peer.name);
    try {
      if (!arguments.no_peers && !peer.runs_in_browser) add_peer(name, peer.backend);
    } catch (const std::runtime_error& error) {
      print_message(fmt::format("{} was not timed: {}", name, error.what()));
    }
  }
  if (json) print_result(to_text(report));
}

}  // namespace placard::cli
