// placard-benchmarks FOLDER: times the workloads in a folder, such as `placard-scenes workloads` writes.

#include <benchmark/benchmark.h>

#include <cstring>
#include <iostream>
#include <map>
#include <numeric>

#include "bench/scenes/scenes.h"
#include "billboard/instance_batch.h"
#include "billboard/io/names.h"
#include "billboard/vectors.h"
#include "placard/bake.h"
#include "placard/conform.h"
#include "placard/files.h"
#include "placard/savings.h"
#include "placard/timing.h"
#include "raster/workers.h"

namespace placard {
namespace {

constexpr double kSeconds = 1;

using Timer = std::function<FrameTimes(const Scene&, benchmark::State&)>;

using Change = std::function<void(Scene&)>;

/// One iteration is a pass over the cameras, and its time is their median frame's.
void add(const std::string& name, const std::filesystem::path& path, const Timer& timer,
         const Change& change = {}) {
  const auto run = [=](benchmark::State& state) {
    Scene scene = load_scene(path);
    if (change) change(scene);
    while (state.KeepRunning()) state.SetIterationTime(timer(scene, state).median() / 1000);
  };
  benchmark::RegisterBenchmark(name.c_str(), run)
      ->UseManualTime()
      ->Iterations(1)
      ->Unit(benchmark::kMillisecond);
}

Timer placard_timer(const RenderOptions& options = {}) {
  return [=](const Scene& scene, benchmark::State& state) {
    Renderer renderer(scene, options);
    state.SetLabel(std::string(name_of(renderer.isa())));
    return time_frames(renderer, scene, kSeconds);
  };
}

/// A region of one pixel does all of a frame's work outside its tiles, and a little inside one.
FrameTimes time_one_pixel(const Scene& scene, benchmark::State& /*state*/) {
  Renderer renderer(scene);
  Image pixel(1, 1);
  return time_frames(
      [&](const Camera& camera) {
        renderer.render(camera, pixel.view(), Rect{0, 0, 1, 1});
      },
      scene, kSeconds / 10);
}

FrameTimes time_peer(const Scene& scene, benchmark::State& state) {
  const GlOptions best = fastest_gl_options(scene);
  GlRenderer renderer(scene, best);
  state.SetLabel(describe(best) + " on " + GlRenderer::driver());
  return time_frames(renderer, scene, kSeconds);
}

/// The least that any renderer must do: write the frame, and read every instance once.
FrameTimes time_floor(const Scene& scene, benchmark::State& /*state*/) {
  const raster::Workers workers(raster::default_thread_count());
  std::size_t instances = 0;
  for (const Layer& layer : scene.layers) instances += layer.instances.size();
  const std::vector<std::uint64_t> words(instances * sizeof(billboard::InstanceBatch) / billboard::kBatch / 8,
                                         1);
  Image frame(scene.width, scene.height);
  const std::size_t parts = 64;
  const auto part_of = [&](auto all, std::size_t k) {
    return all.subspan(all.size() * k / parts, all.size() / parts);
  };
  return time_frames(
      [&](const Camera& /*camera*/) {
        workers.for_each(parts, [&](std::size_t k, int /*worker*/) {
          const auto read = part_of(std::span(words), k);
          const auto written = std::as_writable_bytes(part_of(frame.pixels(), k));
          std::memset(written.data(), static_cast<int>(std::reduce(read.begin(), read.end())),
                      written.size());
        });
        benchmark::ClobberMemory();
      },
      scene, kSeconds);
}

void prepare_clean(Scene& scene) {
  for (Layer& layer : scene.layers) {
    auto asset = std::make_shared<Asset>(*layer.asset);
    asset->prepare = Prepare::kClean;
    layer.asset = asset;
  }
}

/// Adds nine copies of every instance, copy k moved by `move(position, k)`.
void multiply(Scene& scene, const std::function<Vec3(const Vec3&, int)>& move) {
  for (Layer& layer : scene.layers) {
    const std::size_t count = layer.instances.size();
    for (std::size_t i = 0; i < 9 * count; ++i) {
      layer.instances.push_back(layer.instances[i % count]);
      layer.instances.back().position =
          move(layer.instances.back().position, 1 + static_cast<int>(i / count));
    }
  }
}

void add_outside(Scene& scene) {
  const LookAt camera = std::get<LookAt>(scene.cameras[0]);
  const Vec3 back = unit({camera.eye.x, 0, camera.eye.z});
  // Each is folded across the upright plane through the eye, so the copies start just behind the camera.
  multiply(scene, [&](const Vec3& position, int k) {
    const double behind = dot(position - camera.eye, back);
    return position + back * (k * std::abs(behind) + camera.eye.y - behind);
  });
}

/// Stands a wall behind everything and, if `crowded`, nine times as many billboards behind that.
void add_wall(Scene& scene, bool crowded) {
  const LookAt camera = std::get<LookAt>(scene.cameras[0]);
  const Vec3 forward = unit(camera.target - camera.eye);
  double deepest = 0;
  for (const Layer& layer : scene.layers) {
    for (const Instance& instance : layer.instances)
      deepest = std::max(deepest, length(instance.position - camera.eye));
  }
  if (crowded)
    multiply(scene,
             [&](const Vec3& position, int k) { return position + forward * (deepest * (2.5 + 0.1 * k)); });
  Asset wall;
  wall.texture = std::make_shared<Image>(1, 1, scene.background);
  wall.height = 4 * deepest;
  wall.bottom = -2 * deepest;
  scene.layers.push_back(
      {std::make_shared<Asset>(wall), {{camera.eye + forward * (deepest + 20)}}, Facing::kScreen});
}

/// Adds the first frame's exact counts to a timer's results.
Timer counted(const Timer& timer) {
  return [=](const Scene& scene, benchmark::State& state) {
    const FragmentCounts counts = Renderer(scene).count(scene.cameras[0]);
    for (const auto& [name, count] : {std::pair("fragments", counts.fragments),
                                      {"wasted", counts.fragments - counts.alpha_passed},
                                      {"after_depth", counts.after_depth},
                                      {"shaded_lanes", counts.shaded_lanes},
                                      {"triangles", triangles_in_view(scene)}})
      state.counters[name] = static_cast<double>(count);
    return timer(scene, state);
  };
}

FrameTimes time_peer_as_given(const Scene& scene, benchmark::State& state) {
  GlRenderer renderer(scene, {.instanced = false});
  state.SetLabel(GlRenderer::driver());
  return time_frames(renderer, scene, kSeconds);
}

/// The asset's own mesh, which is drawn at every size, or the quad; over a few of the cameras.
Change with_geometry(Geometry geometry) {
  return [=](Scene& scene) {
    scene.cameras.resize(std::min<std::size_t>(scene.cameras.size(), 4));
    for (Layer& layer : scene.layers) layer.geometry = geometry;
  };
}

/// Makes a mesh for the first layer's asset.
Timer cutout_timer(int vertices) {
  return [=](Scene scene, benchmark::State& state) {
    const Layer& layer = scene.layers[0];
    scene.cameras.resize(1);
    return time_frames(
        [&](const Camera& /*camera*/) {
          state.counters["area"] = mesh_area(
              make_cutout(*layer.asset, {.vertices = vertices, .use = {layer.cutoff, layer.alpha}}).asset);
        },
        scene, kSeconds / 4);
  };
}

/// Judges the peer's picture of the first frame.
FrameTimes time_compare(const Scene& scene, benchmark::State& state) {
  const Image picture = draw_on_backend({&scene, 1}, {}).pictures[0];
  Scene first_frame = scene;
  first_frame.cameras.resize(1);
  return time_frames(
      [&](const Camera& /*camera*/) { state.SetLabel(describe_grade(compare(scene, picture))); }, first_frame,
      kSeconds);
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

/// The oak and the spruce as one mesh, of about 120,000 triangles.
void time_bake(benchmark::State& state, const std::filesystem::path& folder) {
  const TriangleMesh mesh{
      {load_mesh(folder / "oak.obj").parts[0], load_mesh(folder / "spruce.obj").parts[0]}};
  while (state.KeepRunning()) benchmark::DoNotOptimize(bake(mesh));
}

void add_all(const std::filesystem::path& folder) {
  benchmark::RegisterBenchmark("suite/judging", time_suite)->UseRealTime()->Unit(benchmark::kMillisecond);
  benchmark::RegisterBenchmark("bake", time_bake, folder)->UseRealTime()->Unit(benchmark::kMillisecond);
  for (const std::string_view workload : scenes::kShadedWorkloads) {
    const std::string name(workload);
    add(name + "/placard", folder / (name + ".json"), placard_timer());
    add(name + "/opengl", folder / (name + ".json"), time_peer);
  }
  for (const std::string_view workload : scenes::kWorkloads) {
    const std::string name(workload);
    const std::filesystem::path path = folder / (name + ".json");
    add(name + "/placard", path, placard_timer());
    add(name + "/opengl", path, time_peer);
    add(name + "/clean", path, placard_timer(), prepare_clean);
    add(name + "/clean_opengl", path, time_peer, prepare_clean);
    add(name + "/compare", path, time_compare);
    for (const auto& [word, geometry] : io::kGeometries) {
      const std::string prefix = name + "/" + std::string(word);
      add(prefix + "/placard", path, counted(placard_timer()), with_geometry(geometry));
      add(prefix + "/no_skip", path, counted(placard_timer({.skip_empty = false})), with_geometry(geometry));
      add(prefix + "/opengl", path, counted(time_peer_as_given), with_geometry(geometry));
    }
    for (const int vertices : {8, 32})
      add(name + "/make_cutout/" + std::to_string(vertices), path, cutout_timer(vertices));
    add(name + "/floor", path, time_floor);
    add(name + "/one_thread", path, placard_timer({.threads = 1}));
    add(name + "/one_pixel", path, time_one_pixel);
    add(name + "/10x_outside", path, placard_timer(), add_outside);
    add(name + "/wall", path, placard_timer(), [](Scene& scene) { add_wall(scene, false); });
    add(name + "/10x_behind_wall", path, placard_timer(), [](Scene& scene) { add_wall(scene, true); });
    for (const Isa isa : supported_isas()) {
      if (isa != supported_isas().front())
        add(name + "/" + std::string(name_of(isa)), path, placard_timer({.isa = isa}));
    }
  }
}

}  // namespace
}  // namespace placard

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  if (argc != 2) {
    std::cerr << "usage: placard-benchmarks FOLDER [--benchmark_...]\n";
    return 2;
  }
  placard::set_peer_threads(placard::raster::default_thread_count());
  placard::add_all(argv[1]);
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return 0;
} catch (const std::exception& error) {
  std::cerr << "placard-benchmarks: " << error.what() << "\n";
  return 1;
}
