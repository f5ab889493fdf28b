#include "placard/opengl.h"

#include <algorithm>
#include <cmath>

#include "placard/scatter.h"
#include "tests/support/pictures.h"

namespace placard::test {
namespace {

/// A leafy shape on a stem, lopsided so that any flip shows, in a different colour for each of 4x2 cells.
Image leafy_atlas(int width, int height) {
  return painted(width, height, [&](int x, int y) {
    const int cell = x * 4 / width + 4 * (y * 2 / height);
    const double u = std::fmod((x + 0.5) * 4 / width, 1) - 0.45;
    const double v = std::fmod((y + 0.5) * 2 / height, 1) - 0.4;
    const double crown = 0.3 + 0.07 * std::sin(7 * std::atan2(v, u) + cell) - std::hypot(u, v);
    const double stem = std::min(0.05 - std::abs(u - 0.3 * v), v);
    const double holes = 0.08 + 0.1 * std::sin(25 * u) * std::sin(25 * v);
    const auto byte = [](double value) { return static_cast<std::uint8_t>(std::clamp(value, 0.0, 255.0)); };
    return Color{byte(30 * cell + 60 * u), byte(150 + 200 * v), byte(240 - 30 * cell),
                 byte(128 + 5000 * std::max(stem, std::min(crown, holes)))};
  });
}

struct Case {
  std::string name;
  std::function<void(Scene&, Layer&, Asset&, LookAt&)> change;
};

Scene scene_of(const Case& test_case, Facing facing) {
  Asset asset = asset_of(leafy_atlas(256, 128), 3, 4);
  asset.images = atlas_grid(4, 2);
  asset.bottom = -0.5;
  Layer layer = layer_of(asset,
                         scatter({.count = 40,
                                  .seed = 3,
                                  .min = {-10, 0, -10},
                                  .max = {10, 2, 10},
                                  .yaw = {0, 360},
                                  .scale = {0.7, 1.5}}),
                         facing);
  LookAt camera{{9, 7, 16}, {0, 1, 0}, Vec3{0.2, 1, 0}};
  Scene scene{400, 300, {144, 192, 224, 255}};
  test_case.change(scene, layer, asset, camera);
  layer.asset = std::make_shared<Asset>(asset);
  scene.layers.push_back(layer);
  if (scene.cameras.empty()) scene.cameras = {camera};
  return scene;
}

// clang-format off
const std::vector<Case> kCases{
    {"plain", [](auto&, auto&, auto&, auto&) {}},
    {"raw", [](auto&, auto&, Asset& asset, auto&) { asset.prepare = Prepare::kRaw; }},
    {"orthographic", [](auto&, auto&, auto&, LookAt& camera) { camera.ortho_height = 16; }},
    {"clipped", [](auto&, auto&, auto&, LookAt& camera) { camera = {{1, 3, 5}, {0, 2, 0}, {}, 80, {}, 3, 12}; }},
    {"matrices", [](Scene& scene, auto&, auto&, auto&) {
       scene.cameras = {CameraMatrices{{{{0.8, 0, -0.6, 0}, {0, 1, 0, -4}, {0.6, 0, 0.8, -18}, {0, 0, 0, 1}}},
                                       {{{1.5, 0, 0.1, 0}, {0, -2, 0.2, 0}, {0, 0, 0, 0.5}, {0, 0, -1, 0}}}, ClipSpace::kVulkan}};
     }},
    {"pixels", [](auto&, Layer& layer, Asset& asset, auto&) { layer.units = Units::kPixels; asset.width = 50; asset.height = 70; }},
    {"axis", [](auto&, Layer& layer, auto&, auto&) { layer.axis = {1, 2, -1}; }},
    {"instance_keys", [](auto&, Layer& layer, auto&, auto&) {
       for (int k = 0; k < 40; ++k) {
         layer.instances[k].roll = 17.0F * static_cast<float>(k);
         layer.instances[k].scale_x *= k % 3 == 0 ? -1.5F : 1;
         layer.instances[k].image = k % 9 - 1;
         layer.instances[k].tint = {255, static_cast<std::uint8_t>(6 * k), 200, static_cast<std::uint8_t>(255 - 2 * k)};
       }
     }},
    {"rotated_images", [](auto&, auto&, Asset& asset, auto&) {
       asset.prepare = Prepare::kRaw;
       for (AtlasRect& rect : asset.images) rect = {rect.x + rect.z, rect.y, rect.z, -rect.w};
     }},
    {"uneven_cells", [](auto&, auto&, Asset& asset, auto&) { asset.texture = std::make_shared<Image>(leafy_atlas(250, 131)); }},
    {"cutout", [](auto&, auto&, Asset& asset, auto&) {
       asset.vertices = {{0.4, 0}, {0.7, 0}, {0.55, 0.5}, {1, 0.9}, {0.1, 0.7}};
       asset.indices = {0, 1, 2, 2, 4, 3, 0, 2, 4};
     }},
    {"bilinear", [](auto&, Layer& layer, auto&, auto&) { layer.filter = Filter::kBilinear; layer.cutoff = 0.8; }},
    {"nearest", [](auto&, Layer& layer, auto&, auto&) { layer.filter = Filter::kNearest; }},
    {"fixed_lod", [](auto&, Layer& layer, auto&, auto&) { layer.lod = 2.5; }},
    {"lod_bias", [](auto&, Layer& layer, auto&, auto&) { layer.lod_bias = 1; }},
    {"blend", [](auto&, Layer& layer, auto&, auto&) { layer.alpha = AlphaMode::kBlend; }},
    {"add", [](Scene& scene, Layer& layer, auto&, auto&) { layer.alpha = AlphaMode::kAdd; scene.background = kBlack; }},
    {"mixed_on_clear", [](Scene& scene, Layer& layer, auto&, auto&) {
       scene.background = {200, 0, 0, 60};
       for (const AlphaMode alpha : {AlphaMode::kAdd, AlphaMode::kBlend}) {
         scene.layers.push_back(layer);
         scene.layers.back().alpha = alpha;
         scene.layers.back().instances = scatter({.count = 20, .seed = 7 + scene.layers.size(), .min = {-9, 0, -9}, .max = {9, 3, 9},
                                                  .tint = {{{255, 255, 255, 60}, {255, 90, 0, 200}}}});
       }
     }}};
// clang-format on

/// The share of pixels with a channel more than 10 levels apart.
double differing(const Image& a, const Image& b) {
  int count = 0;
  for (std::size_t i = 0; i < a.pixels().size(); ++i) {
    const Color p = a.pixels()[i];
    const Color q = b.pixels()[i];
    if (std::max({std::abs(p.r - q.r), std::abs(p.g - q.g), std::abs(p.b - q.b), std::abs(p.a - q.a)}) > 10)
      ++count;
  }
  return count / static_cast<double>(a.pixels().size());
}

Image render_gl(const Scene& scene, bool instanced) {
  GlRenderer renderer(scene, {.instanced = instanced});
  renderer.prepare(scene.cameras[0]);
  renderer.draw();
  return renderer.read();
}

TEST(OpenGl, AgreesOnEveryFacingAndOption) {
  double worst = 0;
  for (const Case& test_case : kCases) {
    for (int facing = 0; facing < 6; ++facing) {
      const Scene scene = scene_of(test_case, static_cast<Facing>(facing));
      const Image ours = render(scene);
      const double share = differing(ours, render_gl(scene, facing % 2 == 0));
      EXPECT_LE(share, 0.005) << test_case.name << ", facing " << facing;
      EXPECT_GT(differing(ours, Image(400, 300, scene.background)), 0.04)
          << test_case.name << ", facing " << facing;
      worst = std::max(worst, share);
    }
  }
  RecordProperty("worst_share", std::to_string(worst));
}

TEST(OpenGl, TheComparisonTellsFacingsApart) {
  for (int facing = 0; facing < 6; ++facing) {
    const Image theirs = render_gl(scene_of(kCases[0], static_cast<Facing>(facing)), true);
    EXPECT_GT(differing(render(scene_of(kCases[0], static_cast<Facing>((facing + 1) % 6))), theirs), 0.02)
        << facing;
  }
}

}  // namespace
}  // namespace placard::test
