#include <cmath>

#include "placard/scatter.h"
#include "tests/support/pictures.h"
#include "tests/support/random_scene.h"

namespace placard::test {
namespace {

Scene red_square() { return pixel_scene(6, 4, {layer_of(asset_of(Image(1, 1, kRed), 6, 4), {{{3, 0, 0}}})}); }

TEST(Renderer, WritesOnlyInsideTheCallersRows) {
  const Scene scene = red_square();
  Image buffer(10, 6, kBlue);
  EXPECT_TRUE(Renderer(scene).render(scene.cameras[0], {&buffer.at(2, 1), 6, 4, 10}));
  EXPECT_TRUE(same_pixels(buffer, painted(10, 6, [](int x, int y) {
                            return x >= 2 && x < 8 && y >= 1 && y < 5 ? kRed : kBlue;
                          })));
}

TEST(Renderer, OutlivesItsScene) {
  Renderer renderer(red_square());
  Image frame(6, 4);
  renderer.render(red_square().cameras[0], frame.view());
  EXPECT_TRUE(same_pixels(frame, Image(6, 4, kRed)));
}

TEST(Renderer, RefusesBadScenesAndArguments) {
  const auto refused = [](const std::function<void(Scene&)>& change) {
    Scene scene = red_square();
    change(scene);
    return refusal([&] { Renderer renderer(scene); });
  };
  EXPECT_TRUE(mentions(refused([](Scene& s) { s.layers[0].instances[0].yaw = std::nanf(""); }),
                       {"layers[0].instances[0].yaw", "NaN"}));
  EXPECT_TRUE(mentions(refused([](Scene& s) { s.layers[0].instances[0].image = 1; }),
                       {"instances[0].image", "out of range"}));
  EXPECT_TRUE(
      mentions(refused([](Scene& s) { s.layers[0].asset = nullptr; }), {"layers[0].asset", "missing"}));
  EXPECT_TRUE(mentions(refused([](Scene& s) { s.width = kMaxImageSide + 1; }), {"16385", "limit"}));

  const Scene scene = red_square();
  Image small(5, 4);
  EXPECT_TRUE(
      mentions(refusal([&] { Renderer(scene).render(scene.cameras[0], small.view()); }), {"5x4", "6x4"}));
  EXPECT_TRUE(mentions(refusal([&] { render(scene, {}, Rect{4, 0, 3, 1}); }), {"region", "6x4"}));
  EXPECT_TRUE(mentions(refusal([&] { render(scene, {.threads = 0}); }), {"threads"}));
}

TEST(Renderer, ExtremeNumbersDrawTheSameEverywhere) {
  for_random_scenes(60, [](const Scene& random, Dice& dice) {
    const auto extreme = [&] { return dice.pick({0.0, 1e-30, 1e-9, 1.0, -1.0, 1e6, -9e11, 9e11}); };
    Scene scene = random;
    scene.width = scene.height = 40;
    for (Layer& layer : scene.layers) {
      layer.instances.resize(std::min<std::size_t>(layer.instances.size(), 6));
      for (Instance& instance : layer.instances) {
        if (dice.one_in(2)) instance.position = {extreme(), extreme(), extreme()};
        for (float* value : {&instance.scale_x, &instance.scale_y, &instance.yaw, &instance.roll})
          *value = static_cast<float>(extreme());
      }
    }
    const Image reference = render(scene, {.reference = true});
    for (const Isa isa : supported_isas()) {
      if (auto result = same_pixels(render(scene, {.isa = isa}), reference); !result)
        return result << " on " << name_of(isa);
    }
    return testing::AssertionSuccess();
  });
}

TEST(Renderer, ADeepTreeOfHiddenInstancesMatchesTheReference) {
  Dice dice(2);
  const Asset asset = asset_of(random_texture(dice, 16, 16), 1, 2);
  const Scatter spread{
      .count = 40000, .min = {-60, 0, -200}, .max = {60, 3, 0}, .roll = {-5, 5}, .tint = {kRed, kBlue}};
  Scene scene = lens_scene({0, 4, 3}, {0, 0, -9}, {layer_of(asset, scatter(spread), Facing::kAxial)});
  scene.width = 300;
  EXPECT_GT(drawn_count(render_everywhere(scene)), 5000);
}

TEST(Scatter, FollowsSplitMix64) {
  // The generator's published first outputs for seed 0 start with e220a8, 6e789e and 06c45d.
  const auto instances = scatter({.count = 1, .seed = 0, .max = {0x1p24, 0x1p24, 0x1p24}});
  EXPECT_EQ(instances.at(0).position, (Vec3{0xe220a8, 0x6e789e, 0x06c45d}));
}

TEST(Scatter, FillsItsRangesAndGrowsAtTheEnd) {
  Scatter spread{.count = 2000, .min = {-1, 2, 3}, .max = {1, 2, 7}, .yaw = {0, 360}, .scale = {0.5, 1.5}};
  const auto instances = scatter(spread);
  double mean_z = 0;
  for (const Instance& instance : instances) {
    ASSERT_TRUE(std::abs(instance.position.x) <= 1 && instance.position.y == 2 &&
                std::abs(instance.scale_y - 1) <= 0.5);
    mean_z += instance.position.z / 2000;
  }
  EXPECT_NEAR(mean_z, 5, 0.1);
  spread.count = 10;
  EXPECT_EQ(scatter(spread).back(), instances[9]);
}

TEST(Renderer, TakesThousandsOfWideImagesBesideTallOnes) {
  Asset asset = asset_of(Image(512, 512, kRed), 4, 4);
  asset.prepare = Prepare::kRaw;
  asset.images.clear();
  for (int k = 0; k < 12300; ++k)
    asset.images.insert(asset.images.end(), {{0, 0, 1, 1.0 / 512}, {0, 0, 1.0 / 512, 1}});
  EXPECT_EQ(render(pixel_scene(4, 4, {layer_of(asset, {{{2, 0, 0}}})})), Image(4, 4, kRed));
}

}  // namespace
}  // namespace placard::test
