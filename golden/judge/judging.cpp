#include "golden/judge/judging.h"

#include <cmath>

#include "billboard/scene/validate.h"
#include "placard/process.h"

namespace placard::golden {
namespace {

Image draw(const Scene& scene, const CompareOptions& options, const Rect& region,
           std::vector<std::int32_t>& winners) {
  billboard::validate_frame(options.frame, scene);
  std::optional<Scene> opaque;
  const RenderState state(scene, options.profile.conventions, options.profile.pipeline);
  if (state.ignore_alpha && scene.background.a < 255) opaque.emplace(scene).background.a = 255;
  if (state.ignore_alpha && scene.background_image) {
    Image backdrop = *scene.background_image;
    for (Color& pixel : backdrop.pixels()) pixel.a = 255;
    opaque.emplace(scene).background_image = std::make_shared<Image>(std::move(backdrop));
  }
  Renderer renderer(opaque ? *opaque : scene, {.threads = options.threads, .planned_pixels = winners.size()});
  Image image(region.width, region.height);
  renderer.render(scene.cameras[options.frame], image.view(), region,
                  {.ids = {winners.data(), region.width, region.height, region.width}});
  return image;
}

}  // namespace

Subject::Subject(const Scene& scene, const CompareOptions& options, const Rect& region)
    : winners(static_cast<std::size_t>(region.width) * region.height),
      expected(draw(scene, options, region, winners)),
      workers(options.threads.value_or(default_thread_count())),
      model(envelope::model_of(scene, scene.cameras[options.frame], options.profile, workers)) {}

std::optional<Scene> with_textures_from_files(const Scene& scene, const Profile& profile) {
  const bool claims_clean = !profile.features || profile.features->contains("clean");
  std::optional<Scene> changed;
  std::map<const Asset*, std::shared_ptr<Asset>> raw_assets;
  for (std::size_t k = 0; k < scene.layers.size(); ++k) {
    const Asset* asset = scene.layers[k].asset.get();
    if (asset == nullptr || asset->prepare == Prepare::kRaw || (asset->prepare_is_required && claims_clean))
      continue;
    std::shared_ptr<Asset>& raw = raw_assets[asset];
    if (!raw) {
      raw = std::make_shared<Asset>(*asset);
      raw->prepare = Prepare::kRaw;
      // The engine may still draw the mesh.
      if (raw->lossless) raw->lossless->prepare = Prepare::kRaw;
    }
    if (!changed) changed = scene;
    changed->layers[k].asset = raw;
  }
  return changed;
}

CompareOptions with_generated_mips(CompareOptions options) {
  options.profile.pipeline.mips = MipSource::kGenerated;
  return options;
}

envelope::PixelSet judged_pixels(const Scene& scene, const CompareOptions& options) {
  envelope::PixelSet pixels(scene.width, scene.height);
  pixels.add({0, 0, scene.width, scene.height});
  for (int y = 0; y < scene.height && options.mask; ++y) {
    for (int x = 0; x < scene.width; ++x) {
      if (is_masked_out(options.mask->at(x, y))) pixels.remove(x, y);
    }
  }
  return pixels;
}

AllowedRange whole_levels(const envelope::ColorRange& range) {
  const auto color = [](const envelope::Rgba& levels, const auto& round) {
    const auto byte = [&](std::size_t k) {
      return static_cast<std::uint8_t>(round(std::clamp(levels[k], 0.0F, 255.0F)));
    };
    return Color{byte(0), byte(1), byte(2), byte(3)};
  };
  return {color(range.low, [](float level) { return std::ceil(level); }),
          color(range.high, [](float level) { return std::floor(level); })};
}

std::vector<AllowedRange> allowed_ranges(const envelope::Outcomes& outcomes) {
  std::vector<AllowedRange> ranges;
  for (const envelope::ColorRange& range : outcomes.allowed()) ranges.push_back(whole_levels(range));
  return ranges;
}

}  // namespace placard::golden
