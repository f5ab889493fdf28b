#include "golden/judge/judging.h"

#include <cmath>

#include "billboard/scene/validate.h"
#include "placard/process.h"

namespace placard::golden {
namespace {

Image draw(const Scene& scene, const CompareOptions& options, const Rect& region) {
  billboard::validate_frame(options.frame, scene);
  std::optional<Scene> opaque;
  if (options.profile.conventions.ignore_alpha && scene.background.a < 255)
    opaque.emplace(scene).background.a = 255;
  Renderer renderer(opaque ? *opaque : scene, {.threads = options.threads, .skip_empty = false});
  Image image(region.width, region.height);
  renderer.render(scene.cameras[options.frame], image.view(), region);
  return image;
}

}  // namespace

Subject::Subject(const Scene& scene, const CompareOptions& options, const Rect& region)
    : expected(draw(scene, options, region)),
      workers(options.threads.value_or(default_thread_count())),
      model(envelope::model_of(scene, scene.cameras[options.frame], options.profile.conventions, workers)) {}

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
