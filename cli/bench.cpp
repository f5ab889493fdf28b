#include <fmt/core.h>

#include "billboard/io/json_writer.h"
#include "cli/commands.h"
#include "placard/error.h"
#include "placard/timing.h"

namespace placard::cli {
namespace {

using io::Json;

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

  std::string peer_lines;
  try {
    if (!arguments.no_peers) {
      set_peer_threads(renderer.threads());
      const GlOptions best = fastest_gl_options(scene);
      GlRenderer peer(scene, best);
      const FrameTimes theirs = time_frames(peer, scene, arguments.seconds);
      const double ratio = theirs.median() / ours.median();
      report["peers"].push_back(to_json(theirs, {{"name", "opengl"},
                                                 {"driver", GlRenderer::driver()},
                                                 {"method", describe(best)},
                                                 {"ratio", ratio}}));
      peer_lines = to_line("OpenGL", theirs, fmt::format("{} on {}", describe(best), GlRenderer::driver())) +
                   fmt::format("Placard runs at {:.1f} times its speed.\n", ratio);
    }
  } catch (const std::runtime_error& error) {
    print_message(fmt::format("no peer was timed: {}", error.what()));
  }
  print_result(json ? io::to_text(report) : peer_lines);
}

}  // namespace placard::cli
