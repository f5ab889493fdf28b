#include <cstring>
#include <numeric>

#include "base/vectors.h"
#include "base/workers.h"
#include "bench/cases/cases.h"
#include "bench/workloads/scenes.h"
#include "billboard/prepare/instance_batch.h"
#include "placard/compare.h"
#include "placard/names.h"
#include "placard/opengl.h"
#include "placard/process.h"
#include "placard/savings.h"

namespace placard::cases {
namespace {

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

/// The least that any renderer must do: write the frame, and read every instance once.
FrameTimes time_floor(const Scene& scene, benchmark::State& /*state*/) {
  const base::Workers workers(default_thread_count());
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
  renderer.prepare(scene.cameras[0]);
  return time_frames([&](const Camera& /*camera*/) { renderer.draw(); }, scene, kSeconds);
}

/// The asset's own mesh, which is drawn at every size, or the quad; for the first camera.
Change with_geometry(Geometry geometry) {
  return [=](Scene& scene) {
    scene.cameras.resize(1);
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

}  // namespace

void add_workloads(const std::filesystem::path& folder) {
  for (const std::string_view workload : scenes::kWorkloads) {
    const std::string name(workload);
    const std::filesystem::path path = folder / (name + ".json");
    add_beside_peers(name, folder, placard_timer());
    add(name + "/clean", path, placard_timer(), prepare_clean);
    add(name + "/clean_llvmpipe", path, peer_timer(), prepare_clean);
    add(name + "/compare", path, time_compare);
    for (const auto& [word, geometry] : kGeometries) {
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

}  // namespace placard::cases
