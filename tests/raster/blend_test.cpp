#include "tests/support/pictures.h"
#include "tests/support/random_scene.h"

namespace placard::test {
namespace {

Layer sheet(Color color, double z, AlphaMode alpha) {
  Layer layer = layer_of(asset_of(Image(1, 1, color), 4, 4), {{{2, 0, z}}});
  layer.alpha = alpha;
  return layer;
}

Color composite(Color background, std::vector<Layer> layers) {
  Scene scene = pixel_scene(4, 4, std::move(layers));
  scene.background = background;
  return render_everywhere(scene).at(1, 1);
}

constexpr Color kFifthRed{255, 0, 0, 51};
constexpr Color kFifthGreen{0, 255, 0, 51};

TEST(Blend, OverAndAddFollowTheirFormulas) {
  EXPECT_EQ(composite({0, 0, 100, 255}, {sheet(kFifthRed, 0, AlphaMode::kBlend)}), (Color{51, 0, 80, 255}));
  EXPECT_EQ(composite({230, 0, 100, 255}, {sheet(kFifthRed, 0, AlphaMode::kAdd)}), (Color{255, 0, 100, 255}));
}

TEST(Blend, ColourIsDividedByAlphaOnceAtOutput) {
  // A = 0.2 + 0.2 * 0.8 = 0.36; red = 0.2 * 0.8 / 0.36; green = 0.2 / 0.36.
  EXPECT_EQ(
      composite(kClear, {sheet(kFifthRed, 0, AlphaMode::kBlend), sheet(kFifthGreen, 1, AlphaMode::kBlend)}),
      (Color{113, 142, 0, 92}));
  EXPECT_EQ(composite({255, 0, 0, 51}, {sheet(kFifthGreen, 1, AlphaMode::kAdd)}), (Color{142, 142, 0, 92}));
}

TEST(Blend, LayersAreSortedTogetherAndTiesGoInFileOrder) {
  const Color green_on_top{41, 51, 0, 255};
  EXPECT_EQ(
      composite(kBlack, {sheet(kFifthGreen, 1, AlphaMode::kBlend), sheet(kFifthRed, 0, AlphaMode::kAdd)}),
      green_on_top);
  EXPECT_EQ(
      composite(kBlack, {sheet(kFifthRed, 0, AlphaMode::kBlend), sheet(kFifthGreen, 0, AlphaMode::kBlend)}),
      green_on_top);
}

TEST(Blend, SortsByDepthNotDistance) {
  // The red card's position is farther from the eye, but less deep.
  const Asset wide = asset_of(Image(1, 1, kWhite), 100, 100);
  Layer layer =
      layer_of(wide, {{.position = {20, -9, 1}, .tint = kRed}, {.position = {0, -1, 0}, .tint = kGreen}});
  layer.alpha = AlphaMode::kBlend;
  EXPECT_EQ(render_everywhere(lens_scene({0, 0, 9}, {}, {layer})).at(50, 50), kRed);
}

TEST(Blend, TestsDepthAgainstEveryTestedLayer) {
  EXPECT_EQ(composite(kBlack, {sheet(kFifthRed, 0, AlphaMode::kBlend), sheet(kBlue, 1, AlphaMode::kTest)}),
            kBlue);
  EXPECT_EQ(composite(kBlack, {sheet(kFifthRed, 2, AlphaMode::kBlend), sheet(kBlue, 1, AlphaMode::kTest)}),
            (Color{51, 0, 204, 255}));
  EXPECT_EQ(composite(kBlack, {sheet(kBlue, 1, AlphaMode::kTest), sheet(kFifthRed, 1, AlphaMode::kBlend)}),
            kBlue);
}

TEST(Blend, DeepStacksMatchFarToNearCompositingInDoubles) {
  Dice dice(3);
  for (int trial = 0; trial < 20; ++trial) {
    Layer layer = sheet(kWhite, 0, AlphaMode::kBlend);
    layer.instances.clear();
    double red = 0;
    for (int k = 0; k < 200; ++k) {
      const Color tint{dice.byte(), 0, 0, static_cast<std::uint8_t>(dice.whole(1, 1 + 4 * trial))};
      layer.instances.push_back({.position = {2, 0, 0.1 * k}, .tint = tint});
      red += (tint.r - red) * tint.a / 255;
    }
    EXPECT_NEAR(composite(kBlack, {layer}).r, red, 1) << trial;
  }
}

TEST(Blend, BrightLightShowsThroughAVeilThatIsNearlyOpaque) {
  // Three layers let through (24 / 255)^3 of the light, so 400 white layers come to 85.04.
  Layer light = sheet(kWhite, 0, AlphaMode::kAdd);
  light.instances.resize(400, light.instances[0]);
  Layer veil = sheet(grey(0, 231), 1, AlphaMode::kBlend);
  veil.instances.resize(3, veil.instances[0]);
  EXPECT_EQ(composite(kBlack, {light, veil}), grey(85));
}

TEST(Blend, InSrgbDenseSmokeHidesWhiteToTheLastLevel) {
  Layer smoke = sheet(grey(0, 128), 0, AlphaMode::kBlend);
  smoke.instances.resize(20, smoke.instances[0]);
  Scene scene = pixel_scene(4, 4, {smoke});
  scene.background = kWhite;
  scene.srgb = true;
  EXPECT_EQ(render_everywhere(scene).at(1, 1), kBlack);
}

}  // namespace
}  // namespace placard::test
