#include "tests/support/pictures.h"
#include "tests/support/random_scene.h"

namespace placard::test {
namespace {

Color drawn(const Asset& asset, double z) {
  return render_everywhere(pixel_scene(4, 4, {layer_of(asset, {{{2, 0, z}}})})).at(1, 1);
}

TEST(Recolor, TheColourMultipliesTheTextureAndItsAlpha) {
  Asset asset = asset_of(Image(1, 1, {200, 100, 40, 200}), 4, 4);
  asset.color = {0.5, 2, 1, 0.65};
  EXPECT_EQ(drawn(asset, 0), (Color{100, 200, 40, 255}));
  asset.color[3] = 0.6;
  EXPECT_EQ(drawn(asset, 0), kClear);
}

TEST(Recolor, TheHueFollowsUnitysSumOfCoordinates) {
  Asset asset = asset_of(Image(1, 1, {200, 100, 0, 255}), 4, 4);
  asset.hue_variation = {{0, 0, 1, 0.8}};
  EXPECT_EQ(drawn(asset, 0), (Color{200, 100, 0, 255}));
  // Unity's z is 0.25, so t is 0.2 and s is (160, 80, 51), which gains 0.5 + 0.5 * 200/160.
  EXPECT_EQ(drawn(asset, -0.25), (Color{180, 90, 57, 255}));
  asset.color = {1, 0.5, 1, 1};
  EXPECT_EQ(drawn(asset, -0.25), (Color{180, 45, 57, 255}));
}

TEST(Recolor, IsTheSameEverywhereAndSoAreSheets) {
  for_random_scenes(60, [](const Scene& plain, Dice& dice) {
    const Scene scene = with_colors_and_frames(plain, dice);
    const Image reference = render(scene, {.reference = true});
    for (const Isa isa : supported_isas()) {
      if (auto same = same_pixels(render(scene, {.isa = isa}), reference); !same) return same;
    }
    return testing::AssertionSuccess();
  });
}

}  // namespace
}  // namespace placard::test
