#include <algorithm>

#include "base/checks.h"
#include "base/system/platform.h"
#include "bench/study/advice.h"
#include "bench/study/rig.h"
#include "bench/study/scenes.h"
#include "bench/study/variants.h"
#include "billboard/formats/image/false_color.h"
#include "billboard/scene/validate.h"
#include "placard/process.h"
#include "placard/renderer.h"

namespace placard {
namespace {

using study::Variant;

constexpr int kHeatMapWidth = 640;
/// A busy spell on the machine would move a whole curve, but seldom comes at the same place twice.
constexpr int kSweepRounds = 2;

/// Keeps every sample, and the faster median.
void add_round(const std::vector<std::vector<Timing>>& round, SweepRow& row) {
  for (std::size_t renderer = 0; renderer < round.size(); ++renderer) {
    for (std::size_t size = 0; size < round[renderer].size(); ++size) {
      const Timing& added = round[renderer][size];
      Timing& kept = row.timings[renderer][size];
      kept.clock_ms.insert(kept.clock_ms.end(), added.clock_ms.begin(), added.clock_ms.end());
      kept.query_ms.insert(kept.query_ms.end(), added.query_ms.begin(), added.query_ms.end());
      kept.median_ms = std::min(kept.median_ms, added.median_ms);
    }
  }
}

/// The first row sets the heat maps' scale.
SavingsRow count(const Scene& scene, const Variant& variant, Savings& savings) {
  std::vector<std::uint32_t> overdraw(std::size_t{1} * scene.width * scene.height);
  const FragmentCounts counts =
      Renderer(scene, {.threads = savings.threads, .skip_empty = false})
          .count(scene.cameras[0], {}, {overdraw.data(), scene.width, scene.height, scene.width});
  const int step = (std::max(scene.width, scene.height) - 1) / kHeatMapWidth + 1;
  std::vector<std::uint32_t> sampled;
  for (int y = 0; y < scene.height; y += step) {
    for (int x = 0; x < scene.width; x += step)
      sampled.push_back(overdraw[std::size_t{1} * y * scene.width + x]);
  }
  if (savings.rows.empty()) {
    // A horizon can be a hundred times as deep as the rest, and would leave that dark.
    std::vector<std::uint32_t> sorted = sampled;
    std::sort(sorted.begin(), sorted.end());
    const auto covered = std::upper_bound(sorted.begin(), sorted.end(), 0U);
    savings.hottest = covered == sorted.end() ? 1 : covered[(sorted.end() - covered) * 9 / 10];
  }
  const int width = (scene.width - 1) / step + 1;
  return {variant.name,
          variant.vertices,
          variant.any_size,
          variant.mean_area(),
          counts,
          triangles_in_view(scene),
          {},
          billboard::picture_of_overdraw({sampled.data(), width, (scene.height - 1) / step + 1, width},
                                         savings.hottest)};
}

void check(const Scene& scene, const SavingsOptions& options) {
  for (std::size_t k = 0; k < scene.layers.size(); ++k) {
    if (scene.layers[k].mesh)
      refuse(fmt::format("layers[{}].mesh", k),
             "the study is of billboards alone; leave the meshes out of the scene");
    if (scene.layers[k].anchor || scene.layers[k].anchors_at_pivots || scene.layers[k].on_top)
      refuse(fmt::format("layers[{}]", k), "the study takes neither anchor nor on_top; leave them out");
  }
  billboard::validate(scene);
  billboard::validate_frame(options.frame, scene);
  if (scene.background_image) refuse("background_image", "the study takes none; leave it out");
  if (scene.layers.empty()) refuse("layers", "there are none to study");
  for (const int budget : options.budgets)
    check_range("vertices", budget, kLeastCutoutVertices, kMostCutoutVertices);
  check_range("seconds", options.seconds, 0, 3600);
}

}  // namespace

std::uint64_t triangles_in_view(Scene scene) {
  // Back ends cannot fade every asset, and fading adds no triangle.
  for (Layer& layer : scene.layers) layer.cross_fade = false;
  std::uint64_t triangles = 0;
  const gpu::Job job = gpu::job_of(scene, {});
  for (const gpu::LayerSetup& layer : job.setup->layers) {
    for (const gpu::Draw& draw : job.frame.draws)
      triangles +=
          draw.pass == layer.first_pass ? std::uint64_t{draw.index_count} / 3 * draw.instance_count : 0;
  }
  return triangles;
}

Savings study_savings(const Scene& scene, SavingsOptions options) {
  check(scene, options);
  std::sort(options.budgets.begin(), options.budgets.end());
  options.budgets.erase(std::unique(options.budgets.begin(), options.budgets.end()), options.budgets.end());
  Scene frame = scene;
  frame.cameras = {scene.cameras[options.frame]};
  Savings savings{io::processor_name(), options.meshes.threads.value_or(default_thread_count()), options.seed,
                  options.instanced};

  std::vector<Variant> variants = study::variants_of(frame, options, savings.assets);
  std::vector<Variant> swept{variants[0]};
  for (std::size_t k = 1, count = variants.size(); k < count; ++k) {
    if (variants[k].vertices == 0) continue;
    variants.push_back(variants[k].at_any_size());
    swept.emplace_back(variants.back()).name = variants[k].name;
  }
  if (!options.sweep) swept.clear();
  std::size_t steps = 0;
  const auto begin_step = [&](const std::string& step) {
    if (options.on_progress)
      options.on_progress(step, static_cast<double>(steps++) /
                                    static_cast<double>(variants.size() + kSweepRounds * swept.size()));
  };

  study::Rig rig(frame, options, savings);
  for (const Variant& variant : variants) {
    begin_step(variant.name);
    const Scene drawn = variant.applied_to(frame);
    SavingsRow row = count(drawn, variant, savings);
    // If no billboard is small enough to fall back to the quad, the row "any size" would repeat this one.
    const auto repeats = [&](const SavingsRow& other) {
      return other.area == row.area && other.counts == row.counts;
    };
    if (variant.any_size && std::any_of(savings.rows.begin(), savings.rows.end(), repeats)) continue;
    for (std::vector<Timing>& timings : rig.time(drawn, options.seconds))
      row.timings.push_back(std::move(timings[0]));
    savings.rows.push_back(std::move(row));
  }
  if (savings.rows[0].counts.fragments == 0)
    savings.notices.emplace_back("no billboard is in view, so the scene's own figures say nothing");

  const std::vector<Timing>& quads = savings.rows[0].timings;
  if (std::any_of(quads.begin(), quads.end(),
                  [](const Timing& timing) { return timing.clock_ms.size() < gpu::kLeastSamples; }))
    savings.notices.emplace_back(
        "some times rest on fewer than three frames, so the advice may be noise; allow more seconds");

  if (options.sweep) {
    savings.sweep_heights = {4, 8, 16, 32, 64, 128, 256};
    const Scene field = study::sweep_scene(frame, savings.sweep_heights, options.seed);
    rig.begin_sweep();
    for (std::size_t k = 0; k < kSweepRounds * swept.size(); ++k) {
      const Variant& variant = swept[k % swept.size()];
      begin_step("sizes with " + variant.name);
      const auto timings = rig.time(variant.applied_to(field), options.seconds / 4 / kSweepRounds);
      if (k < swept.size()) savings.sweep.push_back({variant.name, timings});
      if (k >= swept.size()) add_round(timings, savings.sweep[k % swept.size()]);
    }
  }
  study::advise(savings);
  return savings;
}

}  // namespace placard
