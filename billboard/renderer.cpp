#include "placard/renderer.h"

#include <algorithm>
#include <atomic>

#include "billboard/blank_frame.h"
#include "billboard/checks.h"
#include "billboard/materials.h"
#include "billboard/reference.h"
#include "billboard/tile_walk.h"
#include "billboard/validate.h"
#include "billboard/vectors.h"

namespace placard {
namespace {

using billboard::refuse;
using billboard::View;
using raster::Box;

Isa choose_isa(const RenderOptions& options) {
  const std::vector<Isa> supported = supported_isas();
  if (options.isa && std::find(supported.begin(), supported.end(), *options.isa) == supported.end()) {
    refuse("isa", fmt::format("this machine cannot run {}", name_of(*options.isa)));
  }
  return options.reference ? Isa::kScalar : options.isa.value_or(supported.front());
}

int choose_threads(const RenderOptions& options) {
  if (options.threads) billboard::check_range("threads", *options.threads, 1, kMaxThreads);
  return options.reference ? 1 : options.threads.value_or(raster::default_thread_count());
}

struct TileSize {
  int width = raster::kTileWidth;
  int height = raster::kTileHeight;
};

Box enlarged(const Box& box, int samples) {
  return {box.left * samples, box.top * samples, box.right * samples, box.bottom * samples};
}

/// In pixels. Large tiles cut fewer billboards in two; small ones share out evenly among threads.
TileSize tile_size_for(const Box& pixels, int samples, int threads) {
  const Box area = enlarged(pixels, samples);
  constexpr int kTilesPerThread = 24;
  constexpr int kLeastSide = 32;
  TileSize size;
  while (threads > 1 && size.width > kLeastSide &&
         area.width() * area.height() / (size.width * size.height) < kTilesPerThread * threads) {
    (size.width > size.height ? size.width : size.height) /= 2;
  }
  return {size.width / samples & ~1, size.height / samples & ~1};
}

template <class T>
void check_output(std::string_view name, const PixelView<T>& out, const Box& area, bool required = false) {
  if (out.pixels == nullptr && !required) return;
  if (out.pixels == nullptr || out.width != area.width() || out.height != area.height() ||
      std::abs(out.stride) < out.width) {
    refuse(name, fmt::format("is {}x{} with stride {}, but must hold {}x{} pixels", out.width, out.height,
                             out.stride, area.width(), area.height()));
  }
}

Rect place_in(const Box& area, const Box& tile) {
  return {tile.left - area.left, tile.top - area.top, tile.width(), tile.height()};
}

/// What one thread needs for a tile.
struct Scratch {
  Scratch(Isa isa, int samples, bool srgb)
      : walk(isa),
        painter(raster::make_supersampler(raster::make_tile_painter(isa, srgb), samples, isa, srgb)) {}

  billboard::TileWalk walk;
  std::unique_ptr<raster::Painter> painter;
};

}  // namespace

struct Renderer::State {
  State(const Scene& scene, const RenderOptions& options)
      : frame{0, 0, scene.width, scene.height},
        background(scene.background),
        samples(scene.supersample),
        srgb(scene.srgb),
        reference(options.reference),
        isa(choose_isa(options)),
        workers(choose_threads(options)),
        scratch(workers.count()) {
    billboard::validate(scene);
    if (scene.light) toward_light = unit(scene.light->from);
    const auto materials = billboard::prepare_materials(scene, options, workers);
    const auto meshes = billboard::prepare_meshes(scene, workers);
    std::int32_t first_order = 0;
    for (std::size_t k = 0; k < scene.layers.size(); ++k) {
      const Layer& layer = scene.layers[k];
      const auto add = [&](const billboard::Shape& shape, const auto& material, const auto& mesh) {
        layers.push_back({shape, material, mesh, {layer.instances, first_order, shape, !reference, workers}});
      };
      if (layer.asset) add(billboard::Shape::of(layer, samples), materials[k], nullptr);
      if (layer.mesh) add(billboard::Shape::around_mesh(layer, samples), nullptr, meshes[k]);
      first_order += static_cast<std::int32_t>(layer.instances.size());
    }
  }

  /// It sees the frame's samples as pixels.
  [[nodiscard]] View view_of(const Camera& camera) const {
    View view = billboard::with_place(
        [] { return std::string("camera."); },
        [&] { return billboard::view_of(camera, frame.right * samples, frame.bottom * samples); });
    view.toward_light = toward_light;
    return view;
  }

  [[nodiscard]] Box area_of(const std::optional<Rect>& region) const {
    if (!region) return frame;
    billboard::validate_region(*region, frame.right, frame.bottom);
    return raster::box_of(*region);
  }

  /// Calls `job(tile, scratch, worker)` for each tile of the frame's grid that overlaps `area`, cut to it.
  template <class Job>
  void for_each_tile(const Box& area, const Job& job) {
    const TileSize size = tile_size_for(area, samples, workers.count());
    const int first_column = area.left / size.width;
    const int first_row = area.top / size.height;
    const int columns = (area.right - 1) / size.width - first_column + 1;
    const int rows = (area.bottom - 1) / size.height - first_row + 1;
    workers.for_each(static_cast<std::size_t>(columns) * rows, [&](std::size_t item, int worker) {
      const int left = (first_column + static_cast<int>(item) % columns) * size.width;
      const int top = (first_row + static_cast<int>(item) / columns) * size.height;
      if (!scratch[worker]) scratch[worker] = std::make_unique<Scratch>(isa, samples, srgb);
      job(intersection(area, {left, top, left + size.width, top + size.height}), *scratch[worker], worker);
    });
  }

  Box frame;
  Color background;
  int samples;
  bool srgb;
  Vec3 toward_light;
  bool reference;
  Isa isa;
  raster::Workers workers;
  std::vector<std::unique_ptr<Scratch>> scratch;
  std::vector<billboard::PreparedLayer> layers;
};

Renderer::Renderer(const Scene& scene, const RenderOptions& options)
    : state_(std::make_unique<State>(scene, options)) {}
Renderer::~Renderer() = default;
Renderer::Renderer(Renderer&& other) noexcept = default;
Renderer& Renderer::operator=(Renderer&& other) noexcept = default;

int Renderer::threads() const { return state_->workers.count(); }
Isa Renderer::isa() const { return state_->isa; }

bool Renderer::render(const Camera& camera, const ImageView& out, const std::optional<Rect>& region,
                      const Winners& winners) {
  State& state = *state_;
  const View view = state.view_of(camera);
  const Box area = state.area_of(region);
  check_output("output", out, area, true);
  check_output("depth", winners.depth, area);
  check_output("ids", winners.ids, area);

  if (state.reference) {
    const auto painter = raster::make_supersampler(raster::make_reference_painter(state.srgb), state.samples,
                                                   state.isa, state.srgb);
    painter->begin(enlarged(area, state.samples), view.projection, state.background);
    billboard::draw_plainly(state.layers, view, *painter, winners);
    return painter->finish(out);
  }
  std::atomic<bool> drew = false;
  state.for_each_tile(area, [&](const Box& tile, Scratch& scratch, int /*worker*/) {
    const Rect place = place_in(area, tile);
    const Box fine = enlarged(tile, state.samples);
    scratch.painter->begin(fine, view.projection, state.background);
    scratch.walk.begin(state.layers, view, fine, *scratch.painter);
    scratch.walk.draw_tested();
    if (winners.depth.pixels != nullptr || winners.ids.pixels != nullptr)
      scratch.painter->read_winners({winners.depth.part(place), winners.ids.part(place)});
    scratch.walk.draw_blended();
    if (scratch.painter->finish(out.part(place))) drew.store(true, std::memory_order_relaxed);
  });
  return drew;
}

FragmentCounts Renderer::count(const Camera& camera, const std::optional<Rect>& region,
                               const PixelView<std::uint32_t>& overdraw) {
  State& state = *state_;
  const View view = state.view_of(camera);
  const Box area = state.area_of(region);
  check_output("overdraw", overdraw, area);
  for (int y = 0; y < overdraw.height && overdraw.pixels != nullptr; ++y)
    std::fill_n(overdraw.row(y), overdraw.width, 0);

  std::vector<std::unique_ptr<raster::Counter>> counters(state.workers.count());
  for (auto& counter : counters) counter = raster::make_tile_counter(state.isa);
  state.for_each_tile(area, [&](const Box& tile, Scratch& scratch, int worker) {
    const Box fine = enlarged(tile, state.samples);
    counters[worker]->begin(fine, view.projection, state.background);
    counters[worker]->tally_in(overdraw.part(place_in(area, tile)), state.samples);
    scratch.walk.begin(state.layers, view, fine, *counters[worker]);
    scratch.walk.draw_tested(true);
    scratch.walk.draw_blended();
  });
  FragmentCounts total;
  for (const auto& counter : counters) total += counter->counts();
  return total;
}

std::string Renderer::explain_blank(const Camera& camera, const std::optional<Rect>& region) {
  return billboard::explain_blank_frame(state_->layers, state_->view_of(camera),
                                        enlarged(state_->area_of(region), state_->samples),
                                        count(camera, region).fragments, state_->isa);
}

}  // namespace placard
