#include "placard/renderer.h"

#include <algorithm>
#include <atomic>

#include "base/checks.h"
#include "base/vectors.h"
#include "billboard/draw/blank_frame.h"
#include "billboard/draw/layer_probe.h"
#include "billboard/draw/reference.h"
#include "billboard/draw/tile_walk.h"
#include "billboard/prepare/memory_estimate.h"
#include "billboard/prepare/prepared_scene.h"
#include "billboard/scene/validate.h"
#include "placard/process.h"

namespace placard {
namespace {

using billboard::View;
using raster::Box;

Isa choose_isa(const RenderOptions& options) {
  const std::vector<Isa> supported = supported_isas();
  if (options.isa && std::find(supported.begin(), supported.end(), *options.isa) == supported.end()) {
    refuse("isa", fmt::format("this machine cannot run {}", name_of(*options.isa)));
  }
  return options.reference ? Isa::kScalar : options.isa.value_or(supported.front());
}

int choose_threads(const RenderOptions& options, const Scene& scene) {
  if (scene.max_threads) check_range("max_threads", *scene.max_threads, 1, kMaxThreads);
  if (options.threads) check_range("threads", *options.threads, 1, kMaxThreads);
  return std::min(options.reference ? 1 : options.threads.value_or(default_thread_count()),
                  scene.max_threads.value_or(kMaxThreads));
}

/// Stamps change no pixel, so under a budget they get only the memory of the threads that are not used.
bool has_room_for_stamps(const Scene& scene, int threads) {
  if (scene.max_threads.value_or(kMaxThreads) == kMaxThreads) return true;
  return (*scene.max_threads - threads) * billboard::kTileBytes >= threads * raster::kStampBytes;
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
  constexpr int kLeastSide = 32;
  TileSize size;
  // Below a quarter of the full size, so many billboards are cut that evenness must give way.
  const auto tiles_per_thread = [&] { return size.height > raster::kTileHeight / 2 ? 16 : 4; };
  while (threads > 1 && size.width > kLeastSide &&
         area.width() * area.height() / (size.width * size.height) < tiles_per_thread() * threads) {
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

/// The caller's views, or one tile's part of them.
struct Target {
  ImageView color;
  Winners winners;
  Backdrop backdrop;

  [[nodiscard]] Target part(const Rect& rect) const {
    return {color.part(rect), {winners.depth.part(rect), winners.ids.part(rect)}, backdrop.part(rect)};
  }
  [[nodiscard]] bool wants_winners() const {
    return winners.depth.pixels != nullptr || winners.ids.pixels != nullptr;
  }
};

}  // namespace

namespace billboard {

/// Holds the depths and ids of a group of layers, until they are laid over those that were there before.
class HeldWinners {
 public:
  Winners room_for(const ImageView& like) {
    depths_.resize(std::size_t{1} * like.width * like.height);
    ids_.resize(depths_.size());
    return held_ = {{depths_.data(), like.width, like.height, like.width},
                    {ids_.data(), like.width, like.height, like.width}};
  }

  /// Where nothing won, `out` gets the depth and any id from `before`.
  void lay_over(const PixelView<const float>& depth_before, bool keeps_ids, const Winners& out) const {
    for (int y = 0; y < held_.ids.height; ++y) {
      for (int x = 0; x < held_.ids.width; ++x) {
        const bool won = held_.ids.row(y)[x] != Winners::kNoInstance;
        if (out.depth.pixels != nullptr)
          out.depth.row(y)[x] = won ? held_.depth.row(y)[x] : depth_before.row(y)[x];
        if (out.ids.pixels != nullptr && (won || !keeps_ids)) out.ids.row(y)[x] = held_.ids.row(y)[x];
      }
    }
  }

 private:
  std::vector<float> depths_;
  std::vector<std::int32_t> ids_;
  Winners held_;
};

/// What one thread needs for a tile.
struct Scratch {
  Scratch(Isa isa, int samples, bool srgb, bool reference, bool stamps)
      : walk(isa),
        painter(raster::make_supersampler(
            reference ? raster::make_reference_painter(srgb) : raster::make_tile_painter(isa, srgb, stamps),
            samples, isa, srgb)) {}

  TileWalk walk;
  std::unique_ptr<raster::Painter> painter;
  HeldWinners held;
};

}  // namespace billboard

using billboard::Scratch;

struct Renderer::State {
  State(const Scene& scene, Scene* spent, const RenderOptions& options)
      : frame{0, 0, scene.width, scene.height},
        background(scene.background),
        background_image(scene.background_image),
        samples(scene.supersample),
        srgb(scene.srgb),
        reference(options.reference),
        isa(choose_isa(options)),
        workers(choose_threads(options, scene), options.stop),
        stamps(has_room_for_stamps(scene, workers.count())),
        scratch(workers.count()),
        prepared(scene, spent, options, workers) {
    if (scene.light) toward_light = unit(scene.light->from);
  }

  /// The view treats each of the frame's samples as a pixel.
  [[nodiscard]] View view_of(const Camera& camera) const {
    View view = base::with_place(
        [] { return std::string("camera."); },
        [&] { return billboard::view_of(camera, frame.right * samples, frame.bottom * samples); });
    view.toward_light = toward_light;
    return view;
  }

  [[nodiscard]] Box area_of(const std::optional<Rect>& region) const {
    if (!region) return frame;
    validate_region(*region, frame.right, frame.bottom);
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
    workers.for_each_with_affinity(
        static_cast<std::size_t>(columns) * rows, [&](std::size_t item, int worker) {
          const int left = (first_column + static_cast<int>(item) % columns) * size.width;
          const int top = (first_row + static_cast<int>(item) / columns) * size.height;
          // A tile that fails leaves fragments waiting in its scratch, which must not reach the next frame.
          std::unique_ptr<Scratch> own = std::move(scratch[worker]);
          if (!own) own = std::make_unique<Scratch>(isa, samples, srgb, false, stamps);
          job(intersection(area, {left, top, left + size.width, top + size.height}), *own, worker);
          scratch[worker] = std::move(own);
        });
  }

  /// Draws the layers below or those on top.
  bool draw_group(bool on_top, const View& view, const Box& tile, const Target& target, Scratch& own) const {
    const Box fine = enlarged(tile, samples);
    const auto layers = on_top ? prepared.on_top() : prepared.below();
    const bool merges = target.wants_winners() && (on_top || target.backdrop.depth.pixels != nullptr);
    const Winners winners = merges ? own.held.room_for(target.color) : target.winners;
    own.painter->begin(fine, view.projection, background);
    own.painter->lay(on_top ? Backdrop{target.color} : target.backdrop, samples);
    const raster::Blending& blending = prepared.blending(on_top);
    own.painter->blend_by(blending);
    if (reference) {
      billboard::draw_plainly(layers, view, blending, *own.painter, winners, workers.stop());
    } else {
      own.walk.begin(layers, view, fine, *own.painter, workers.stop());
      own.walk.draw_tested();
      if (target.wants_winners()) own.painter->read_winners(winners);
      own.walk.draw_blended(blending.defers_triangles);
    }
    const bool drew = own.painter->finish(target.color);
    if (merges)
      own.held.lay_over(on_top ? target.winners.depth : target.backdrop.depth, on_top, target.winners);
    return drew;
  }

  bool draw(const View& view, const Box& tile, const Target& target, Scratch& own) const {
    const bool drew = draw_group(false, view, tile, target, own);
    return (!prepared.on_top().empty() && draw_group(true, view, tile, target, own)) || drew;
  }

  Box frame;
  Color background;
  std::shared_ptr<const Image> background_image;
  int samples;
  bool srgb;
  Vec3 toward_light;
  bool reference;
  Isa isa;
  base::Workers workers;
  bool stamps;
  std::vector<std::unique_ptr<Scratch>> scratch;
  billboard::PreparedScene prepared;
};

Renderer::Renderer(const Scene& scene, const RenderOptions& options)
    : state_(std::make_unique<State>(scene, nullptr, options)) {}
Renderer::Renderer(Scene&& scene, const RenderOptions& options)
    : state_(std::make_unique<State>(scene, &scene, options)) {}
Renderer::~Renderer() = default;
Renderer::Renderer(Renderer&& other) noexcept = default;
Renderer& Renderer::operator=(Renderer&& other) noexcept = default;

int Renderer::threads() const { return state_->workers.count(); }
Isa Renderer::isa() const { return state_->isa; }

void Renderer::set_stop_token(std::stop_token stop) {
  state_->workers = base::Workers(threads(), std::move(stop));
}

void Renderer::set_instances(std::size_t layer, std::span<const Instance> instances) {
  // It is not cancelled, since that would leave the layer part old and part new.
  state_->prepared.set_instances(layer, instances, base::Workers(threads()));
}

bool Renderer::render(const Camera& camera, const ImageView& out, const std::optional<Rect>& region,
                      const Winners& winners, const Backdrop& backdrop) {
  State& state = *state_;
  const View view = state.view_of(camera);
  const Box area = state.area_of(region);
  check_output("output", out, area, true);
  check_output("depth", winners.depth, area);
  check_output("ids", winners.ids, area);
  check_output("backdrop.color", backdrop.color, area);
  check_output("backdrop.depth", backdrop.depth, area);
  Target target{out, winners, backdrop};
  if (backdrop.color.pixels == nullptr && state.background_image)
    target.backdrop.color = state.background_image->view().part(place_in(state.frame, area));

  if (state.reference)
    return state.draw(view, area, target,
                      *std::make_unique<Scratch>(state.isa, state.samples, state.srgb, true, false));
  std::atomic<bool> drew = false;
  state.for_each_tile(area, [&](const Box& tile, Scratch& scratch, int /*worker*/) {
    if (state.draw(view, tile, target.part(place_in(area, tile)), scratch))
      drew.store(true, std::memory_order_relaxed);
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
    for (const auto layers : {state.prepared.below(), state.prepared.on_top()}) {
      if (layers.empty()) continue;
      counters[worker]->begin(fine, view.projection, state.background);
      counters[worker]->tally_in(overdraw.part(place_in(area, tile)), state.samples);
      scratch.walk.begin(layers, view, fine, *counters[worker], state.workers.stop());
      scratch.walk.draw_tested(true);
      scratch.walk.draw_blended();
    }
  });
  FragmentCounts total;
  for (const auto& counter : counters) total += counter->counts();
  return total;
}

std::string Renderer::explain_blank(const Camera& camera, const std::optional<Rect>& region) {
  return billboard::explain_blank_frame(state_->prepared.layers(), state_->view_of(camera),
                                        enlarged(state_->area_of(region), state_->samples),
                                        count(camera, region).fragments, state_->isa);
}

std::vector<std::string> Renderer::explain_blank_layers(std::span<const Camera> cameras) {
  constexpr std::size_t kMostExplained = 10;
  const State& state = *state_;
  const auto groups = state.prepared.by_source();
  // With only one layer, `explain_blank` already gives the reason.
  if (groups.size() < 2 || cameras.empty()) return {};
  std::vector<std::optional<std::uint64_t>> discarded(groups.size());
  std::vector<std::unique_ptr<billboard::LayerProbe>> probes(state.workers.count());
  state.workers.for_each(groups.size(), [&](std::size_t k, int worker) {
    if (!probes[worker]) probes[worker] = std::make_unique<billboard::LayerProbe>(state.isa);
    for (const Camera& camera : cameras) {
      discarded[k] =
          probes[worker]->discarded_fragments(groups[k], state.view_of(camera), state.workers.stop());
      if (!discarded[k]) return;
    }
  });
  const View view = state.view_of(cameras.back());
  std::vector<std::string> reasons;
  std::size_t blank = 0;
  for (std::size_t k = 0; k < groups.size(); ++k) {
    if (!discarded[k] || ++blank > kMostExplained) continue;
    reasons.push_back(
        fmt::format("{} drew nothing: {}", state.prepared.name_of_source(groups[k][0].source),
                    billboard::explain_blank_frame(groups[k], view, enlarged(state.frame, state.samples),
                                                   *discarded[k], state.isa)));
  }
  if (blank > kMostExplained)
    reasons.push_back(fmt::format("{} more layers drew nothing", blank - kMostExplained));
  return reasons;
}

}  // namespace placard
