#include <limits>
#include <numeric>

#include "tests/support/pictures.h"
#include "tests/support/random_scene.h"

namespace placard::test {
namespace {

struct WinnerBuffers {
  std::vector<float> depth;
  std::vector<std::int32_t> ids;
  std::vector<std::uint32_t> overdraw;
  std::uint64_t fragments;

  bool operator==(const WinnerBuffers&) const = default;
};

WinnerBuffers buffers_of(const Scene& scene, const RenderOptions& options = {}) {
  const std::size_t size = std::size_t{1} * scene.width * scene.height;
  WinnerBuffers buffers{std::vector<float>(size), std::vector<std::int32_t>(size),
                        std::vector<std::uint32_t>(size, 9), 0};
  const auto view = [&]<class T>(std::vector<T>& values) {
    return PixelView<T>{values.data(), scene.width, scene.height, scene.width};
  };
  Renderer renderer(scene, options);
  Image image(scene.width, scene.height);
  renderer.render(scene.cameras[0], image.view(), {}, {view(buffers.depth), view(buffers.ids)});
  EXPECT_TRUE(same_pixels(image, render(scene)));
  buffers.fragments = renderer.count(scene.cameras[0], {}, view(buffers.overdraw)).fragments;
  return buffers;
}

TEST(Winners, AreTheNearestTestedFragments) {
  // Along one row: a far card over pixels 0 to 2, a near one over 2 and 3 that is clear on 3, and smoke over
  // all.
  const Asset holed = asset_of(painted(2, 1, [](int x, int) { return x == 0 ? kBlue : kClear; }), 2, 1);
  Scene scene = pixel_scene(5, 1,
                            {layer_of(asset_of(Image(1, 1, kRed), 3, 1), {{{1.5, 0, -2}}}),
                             layer_of(holed, {{{50, 0, 0}}, {{3, 0, 1}}}),
                             layer_of(asset_of(Image(1, 1, kWhite), 5, 1), {{{2.5, 0, 2}}})});
  scene.layers[2].alpha = AlphaMode::kBlend;
  const auto eye = static_cast<float>(std::get<LookAt>(scene.cameras[0]).eye.z);
  constexpr float kNone = std::numeric_limits<float>::infinity();
  const WinnerBuffers buffers = buffers_of(scene);
  EXPECT_EQ(buffers.depth, (std::vector{eye + 2, eye + 2, eye - 1, kNone, kNone}));
  EXPECT_EQ(buffers.ids, (std::vector{0, 0, 2, -1, -1}));
  EXPECT_EQ(buffers.overdraw, (std::vector{2U, 2U, 3U, 2U, 1U}));
}

TEST(Winners, GiveViewDepthUnderPerspective) {
  const Scene scene =
      lens_scene({0, 0, 8}, {0, 0, 0}, {layer_of(asset_of(Image(1, 1, kRed), 6, 3), {{{0, 0, 0}}})});
  EXPECT_EQ(buffers_of(scene).depth[45 * 100 + 60], 8);
}

TEST(Winners, AreTheSameFromTheReferenceLoop) {
  for_random_scenes(40, [](const Scene& scene, Dice&) {
    const WinnerBuffers fast = buffers_of(scene, {.threads = 3});
    const WinnerBuffers plain = buffers_of(scene, {.reference = true});
    return testing::AssertionResult(fast.depth == plain.depth && fast.ids == plain.ids);
  });
}

TEST(Overdraw, CountsTheBillboardsThatTheReferenceLoopDrawsAtEachPixel) {
  for_random_scenes(30, [](Scene scene, Dice&) {
    scene.background = kClear;
    for (Layer& layer : scene.layers) {
      layer.instances.resize(std::min<std::size_t>(layer.instances.size(), 5));
      // With no alpha to fail, every fragment of a billboard shows when it is drawn alone.
      layer.alpha = AlphaMode::kTest;
      layer.cutoff = 0;
    }
    std::vector<std::uint32_t> expected(std::size_t{1} * scene.width * scene.height);
    for (const Layer& layer : scene.layers) {
      for (const Instance& instance : layer.instances) {
        Scene alone = scene;
        alone.layers = {layer};
        alone.layers[0].instances = {instance};
        const Image image = render(alone, {.reference = true});
        for (std::size_t k = 0; k < expected.size(); ++k) expected[k] += image.pixels()[k].a / 255;
      }
    }
    const WinnerBuffers buffers = buffers_of(scene, {.threads = 3});
    return testing::AssertionResult(buffers.overdraw == expected &&
                                    buffers.fragments ==
                                        std::accumulate(expected.begin(), expected.end(), std::uint64_t{0}));
  });
}

}  // namespace
}  // namespace placard::test
