#include <cmath>

#include "tests/support/pictures.h"

namespace placard::test {
namespace {

/// The texture stretched over a whole frame.
Scene stretched(const Image& texture, int width, int height, Filter filter) {
  Asset asset = asset_of(texture, width, height);
  asset.prepare = Prepare::kRaw;
  Layer layer = layer_of(asset, {{{width / 2.0, 0, 0}}});
  layer.filter = filter;
  return pixel_scene(width, height, {layer});
}

std::vector<int> reds(const Image& image) {
  std::vector<int> values;
  for (const Color pixel : image.pixels()) values.push_back(pixel.r);
  return values;
}

TEST(Sampling, BilinearBlendsBetweenCentresAndClampsAtTheEdge) {
  const std::vector<int> expected{0, 0, 25, 75, 125, 175, 200, 200};
  EXPECT_EQ(reds(render_everywhere(
                stretched(painted(2, 1, [](int x, int) { return grey(200 * x); }), 8, 1, Filter::kBilinear))),
            expected);
  EXPECT_EQ(reds(render_everywhere(
                stretched(painted(1, 2, [](int, int y) { return grey(200 * y); }), 1, 8, Filter::kBilinear))),
            expected);
}

TEST(Sampling, WeightsHaveEightBits) {
  const std::vector<int> ramp = reds(render_everywhere(
      stretched(painted(2, 1, [](int x, int) { return grey(255 * x); }), 510, 1, Filter::kBilinear)));
  for (int x = 128; x < 382; ++x) EXPECT_NEAR(ramp[x], x - 127, 1) << x;
}

TEST(Sampling, NearestTakesTheTexelUnderTheCentre) {
  const Image texture = painted(3, 1, [](int x, int) { return grey(10 * x); });
  EXPECT_EQ(reds(render_everywhere(stretched(texture, 7, 1, Filter::kNearest))),
            (std::vector{0, 0, 10, 10, 10, 20, 20}));
}

/// A 64x64 texture whose level k is grey 40k, so a pixel's grey is 40 times its level of detail.
Layer level_meter(double width, double height) {
  Asset asset = asset_of(Image(64, 64, grey(0)), width, height);
  asset.prepare = Prepare::kRaw;
  for (int level = 1; level <= 6; ++level)
    asset.mips.emplace_back(64 >> level, 64 >> level, grey(40 * level));
  return layer_of(asset, {{{8.5, 8.5 - height / 2, 0}}});
}

int metered(const Layer& layer) { return render_everywhere(pixel_scene(17, 17, {layer})).at(8, 8).r; }

TEST(Sampling, TheLevelFollowsTheLongerDerivative) {
  EXPECT_EQ(metered(level_meter(200, 200)), 0);
  EXPECT_EQ(metered(level_meter(32, 32)), 40);
  EXPECT_EQ(metered(level_meter(64, 8)), 120);
  EXPECT_EQ(metered(level_meter(0.25, 0.25)), 240);
  for (const double size : {50.0, 21.0, 13.0, 3.3})
    EXPECT_NEAR(metered(level_meter(size, size)), 40 * std::log2(64 / size), 0.6) << size;
}

TEST(Sampling, RollDoesNotChangeTheLevel) {
  Layer layer = level_meter(16, 16);
  layer.instances[0].roll = 20;
  EXPECT_EQ(metered(layer), 80);
}

TEST(Sampling, TheLevelVariesAcrossASlantedCard) {
  // A wall at x = 1 with 4 texels a unit: depth = 50 / c at column offset c,
  // so texels per pixel = 4 * 50 / c^2.
  Layer wall = level_meter(16, 16);
  wall.facing = Facing::kFixed;
  wall.instances[0] = {.position = {1, -8, -9}, .yaw = 90};
  const Image image = render_everywhere(lens_scene({}, {0, 0, -1}, {wall}));
  for (int x = 54; x < 63; ++x) {
    const double c = x + 0.5 - 50;
    EXPECT_NEAR(image.at(x, 50).r, 40 * std::log2(200 / (c * c) * std::hypot(1, 0.01)), 0.7) << x;
  }
}

TEST(Sampling, LodFixesTheLevelAndBiasShiftsIt) {
  Layer layer = level_meter(16, 16);
  layer.lod_bias = -0.5;
  EXPECT_EQ(metered(layer), 60);
  layer.lod = 4.75;
  EXPECT_EQ(metered(layer), 170);
  layer.filter = Filter::kBilinear;
  EXPECT_EQ(metered(layer), 0);
}

TEST(Sampling, ARotatedImageReadsAsTheContractSays) {
  // (u, v) reads (x - z v, y - w u): the image's bottom row is the texture's right column, and u runs upward.
  const Image texture = painted(3, 2, [](int x, int y) { return grey(10 * x + 100 * y); });
  for (const Prepare prepare : {Prepare::kRaw, Prepare::kClean}) {
    Asset asset = asset_of(texture, 2, 3);
    asset.images = {{1, 0, 1, -1}};
    asset.prepare = prepare;
    EXPECT_EQ(reds(render_everywhere(pixel_scene(2, 3, {layer_of(asset, {{{1, 0, 0}}})}))),
              (std::vector{100, 0, 110, 10, 120, 20}));
  }
}

Color tested(Color texel, Color tint, double cutoff) {
  Scene scene = stretched(Image(3, 3, texel), 7, 7, Filter::kTrilinear);
  scene.layers[0].instances[0].tint = tint;
  scene.layers[0].cutoff = cutoff;
  return render_everywhere(scene).at(2, 4);
}

TEST(AlphaTest, KeepsAlphaEqualToTheCutoffAndWritesItOpaque) {
  EXPECT_EQ(tested(kRed, kWhite, 1), kRed);
  EXPECT_EQ(tested({255, 0, 0, 254}, kWhite, 1), kClear);
  EXPECT_EQ(tested({255, 0, 0, 51}, kWhite, 0.2), kRed);
  EXPECT_EQ(tested({255, 0, 0, 50}, kWhite, 0.2), kClear);
  EXPECT_EQ(tested({255, 0, 0, 0}, kWhite, 0), kRed);
}

TEST(AlphaTest, TheTintComesFirst) {
  EXPECT_EQ(tested({200, 100, 255, 255}, {128, 255, 51, 128}, 0.5), (Color{100, 100, 51, 255}));
  EXPECT_EQ(tested(kWhite, {255, 255, 255, 127}, 0.5), kClear);
}

}  // namespace
}  // namespace placard::test
