#include "tests/support/pictures.h"
#include "tests/support/random_scene.h"

namespace placard::test {
namespace {

/// The share of a frame that shows when the texture fills it at a fixed level.
double coverage(const Image& texture, Prepare prepare, double cutoff, double lod) {
  Asset asset = asset_of(texture, 300, 300);
  asset.prepare = prepare;
  Layer layer = layer_of(asset, {{{150, 0, 0}}});
  layer.cutoff = cutoff;
  layer.lod = lod;
  return drawn_count(render(pixel_scene(300, 300, {layer}))) / 90000.0;
}

TEST(Clean, FoliageKeepsItsCoverageWhereRawLosesIt) {
  Dice dice(5);
  const Image leaves = painted(256, 256, [&](int, int) { return dice.one_in(3) ? kGreen : kClear; });
  for (const double cutoff : {0.2, 0.5, 0.8}) {
    const double near = coverage(leaves, Prepare::kClean, cutoff, 0);
    for (const double lod : {1, 2, 3, 4})
      EXPECT_NEAR(coverage(leaves, Prepare::kClean, cutoff, lod), near, 0.03) << cutoff << " at " << lod;
  }
  EXPECT_LT(coverage(leaves, Prepare::kRaw, 0.5, 4), 0.01);
}

TEST(Clean, ShowsNoFringeAtAnySize) {
  const Image disc = painted(61, 64, [](int x, int y) {
    return (x - 30) * (x - 30) + (y - 30) * (y - 30) < 500 ? kGreen : Color{255, 0, 255, 0};
  });
  for (const AlphaMode alpha : {AlphaMode::kTest, AlphaMode::kBlend}) {
    for (const double size : {150.0, 40.0, 11.0, 5.0}) {
      Layer layer = layer_of(asset_of(disc, size, size), {{{75.3, 0.2, 0}}});
      layer.alpha = alpha;
      const Image image = render(pixel_scene(150, 150, {layer}));
      EXPECT_GT(drawn_count(image), 4);
      for (const Color pixel : image.pixels())
        ASSERT_EQ(pixel, (pixel.a == 0 ? kClear : Color{0, 255, 0, pixel.a})) << size;
    }
  }
}

TEST(Clean, KeepsImagesApartWhereRawBleeds) {
  Asset asset = asset_of(painted(16, 8, [](int x, int) { return x < 8 ? kRed : kBlue; }), 32, 32);
  asset.images = atlas_grid(2, 1);
  const auto right_edge = [&] {
    return render(pixel_scene(32, 32, {layer_of(asset, {{.position = {16, 0, 0}, .image = 0}})})).at(31, 5);
  };
  EXPECT_EQ(right_edge(), kRed);
  asset.prepare = Prepare::kRaw;
  EXPECT_EQ(right_edge(), (Color{159, 0, 96, 255}));
}

TEST(Clean, ANetKeepsItsCoverageAtEverySize) {
  for (const int pitch : {4, 8, 16}) {
    const Image net =
        painted(256, 256, [&](int x, int y) { return x % pitch == 0 || y % pitch == 0 ? kGreen : kClear; });
    const double share = (2.0 * pitch - 1) / (pitch * pitch);
    for (const int side : {256, 180, 128, 90, 64, 45, 32, 16}) {
      const Image frame =
          render(pixel_scene(256, 256, {layer_of(asset_of(net, side, side), {{{128, 0, 0}}})}));
      EXPECT_NEAR(drawn_count(frame) / (1.0 * side * side), share, 0.08) << pitch << " at " << side;
    }
  }
}

}  // namespace
}  // namespace placard::test
