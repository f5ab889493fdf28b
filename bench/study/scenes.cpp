#include "bench/study/scenes.h"

#include <algorithm>
#include <cmath>

#include "base/io/bytes.h"
#include "billboard/scene/shape.h"
#include "placard/scatter.h"

namespace placard {
namespace {

/// How many quads lie over a pixel, on average.
constexpr double kOverdraw = 4;
constexpr int kSweepSide = 512;
constexpr Color kSky{144, 192, 224, 255};

/// A layer's share of the billboards of this area that fill a field. A long, thin image counts as no thinner
/// than 1 in 4.
std::vector<Instance> spread(const Vec3& reach, double width, double height, std::size_t layers,
                             std::uint64_t seed) {
  const double area = std::max({width * height, width * width / 4, height * height / 4, 1.0 / 4});
  const auto count = static_cast<std::size_t>(
      std::ceil(kOverdraw * 4 * reach.x * reach.y / area / static_cast<double>(layers)));
  return scatter(
      {.count = count, .seed = seed, .min = {-reach.x, -reach.y, -reach.z}, .max = reach, .yaw = {0, 360}});
}

LookAt from_the_front(double view_height) { return {.eye = {0, 0, 2}, .ortho_height = view_height}; }

}  // namespace

Scene study::sweep_scene(const Scene& scene, const std::vector<int>& heights, std::uint64_t seed) {
  Scene sweep{kSweepSide, kSweepSide, kSky};
  for (const int height : heights) sweep.cameras.emplace_back(from_the_front(1.0 * kSweepSide / height));
  const double reach = kSweepSide / 2.0 / heights.front() + 1;
  for (const Layer& source : scene.layers) {
    Layer layer{.asset = source.asset,
                .facing = Facing::kScreen,
                .filter = source.filter,
                .alpha = source.alpha,
                .cutoff = source.cutoff};
    const auto shape = billboard::Shape::of(layer);
    layer.instances = spread({reach, reach, 1}, shape.width / shape.height, 1, scene.layers.size(),
                             seed + sweep.layers.size());
    int count = 0;
    for (Instance& instance : layer.instances) {
      if (!shape.frame_sizes.empty()) instance.image = count++ % shape.image_count;
      instance.scale_x = instance.scale_y = static_cast<float>(1 / shape.height);
      instance.position.y -= shape.bottom / shape.height + 0.5;
    }
    sweep.layers.push_back(std::move(layer));
  }
  return sweep;
}

Scene scene_of_sprites(const std::filesystem::path& folder, AlphaMode alpha, SavingsOptions& options) {
  constexpr double kLongestSide = 256;
  constexpr double kShortestSide = 32;
  std::error_code error;
  std::vector<std::filesystem::path> paths;
  for (const auto& file : std::filesystem::directory_iterator(folder, error)) {
    // Names that start with a dot are an operating system's own, as macOS's ._leaf.png is.
    if (io::extension_of(file) == ".png" && !file.path().filename().string().starts_with('.'))
      paths.push_back(file);
  }
  if (paths.empty()) refuse_file(folder, error ? "cannot be read: " + error.message() : "has no PNG file");
  std::sort(paths.begin(), paths.end());

  Scene scene{1920, 1080, kSky, {from_the_front(1080)}};
  options.layer_names.clear();
  for (const std::filesystem::path& path : paths) {
    auto asset = std::make_shared<Asset>(load_asset(path));
    const double side = std::max(asset->texture->width(), asset->texture->height());
    const double zoom = std::clamp(side, kShortestSide, kLongestSide) / side;
    asset->height = zoom * asset->texture->height();
    asset->bottom = -*asset->height / 2;
    scene.layers.push_back({.asset = asset,
                            .instances = spread({960, 540, 1}, zoom * asset->texture->width(), *asset->height,
                                                paths.size(), options.seed + scene.layers.size()),
                            .facing = Facing::kScreen,
                            .alpha = alpha});
    options.layer_names.push_back(path.filename().string());
  }
  return scene;
}

}  // namespace placard
