// Whole jobs, from files to a result. bench/cases/jobs.py times the same through the program and Python.

#include <fmt/core.h>
#include <stb_image_write.h>

#include <map>

#include "bench/cases/cases.h"
#include "bench/workloads/scenes.h"
#include "placard/bake.h"
#include "placard/conform.h"
#include "placard/files.h"
#include "placard/savings.h"

namespace placard::cases {
namespace {

namespace fs = std::filesystem;

Image first_frame(const fs::path& path) {
  Scene scene = load_scene(path);
  const Camera camera = scene.cameras[0];
  Image frame(scene.width, scene.height);
  Renderer(std::move(scene), {.planned_pixels = frame.pixels().size()}).render(camera, frame.view());
  return frame;
}

/// Each takes its input's path without the extension.
const std::map<std::string, void (*)(const std::string&)> kJobs{
    {"load", [](const std::string& stem) { save_image(first_frame(stem + ".json"), stem + "_out.png"); }},
    {"compare",
     [](const std::string& stem) {
       if (!compare(load_scene(stem + ".json"), load_image(stem + ".png")).passed)
         throw InputError(stem + ".png is wrong");
     }},
    {"cutout", [](const std::string& stem) { make_cutout(load_asset(stem + ".json")); }},
    {"savings",
     [](const std::string& stem) {
       study_savings(load_scene(stem + ".json"),
                     {.seconds = 0.01, .backends = std::vector<Backend>(), .sweep = false});
     }},
    {"bake",
     [](const std::string& stem) { save_asset(bake(load_mesh(stem + ".obj")).asset, stem + "_out.json"); }}};

std::string stock_png(const PixelView<const Color>& picture) {
  std::string bytes;
  stbi_write_png_to_func(
      [](void* out, void* data, int size) {
        static_cast<std::string*>(out)->append(static_cast<char*>(data), size);
      },
      &bytes, picture.width, picture.height, 4, picture.pixels, 0);
  return bytes;
}

void time_png(benchmark::State& state, const fs::path& scene, decltype(&stock_png) encode) {
  const Image frame = first_frame(scene);
  while (state.KeepRunning()) state.counters["bytes"] = static_cast<double>(encode(frame.view()).size());
}

/// All of a run but the drawing: loading, checking the goldens, and judging.
void time_suite(benchmark::State& state) {
  std::map<std::string, Image> pictures;
  for (SceneResult& result : conform(load_suite(), BackendOptions()).scenes)
    pictures[result.name] = std::move(result.picture);
  while (state.KeepRunning()) {
    if (!conform(load_suite(), "", [&](const SuiteScene& entry) { return pictures.at(entry.name); }).ok())
      state.SkipWithError("the peer fails the suite");
  }
}

}  // namespace

void add_jobs(const fs::path& folder) {
  const auto add_case = [](const std::string& name, const auto&... run) {
    benchmark::RegisterBenchmark(name.c_str(), run...)->UseRealTime()->Unit(benchmark::kMillisecond);
  };
  for (const auto& [name, job] : kJobs) {
    for (const int size : scenes::kJobSizes) {
      const std::string stem = fmt::format("{}_{}", name, size);
      add_case(stem, [job = job, path = (folder / stem).string()](benchmark::State& state) {
        while (state.KeepRunning()) job(path);
      });
    }
  }
  add_case("png", time_png, folder / "picture.json", encode_png);
  add_case("stock_png", time_png, folder / "picture.json", stock_png);
  add_case("suite", time_suite);
}

}  // namespace placard::cases
