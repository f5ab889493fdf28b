#include "base/vectors.h"
#include "placard/framing.h"
#include "tests/support/pictures.h"
#include "tests/support/random_scene.h"

namespace placard::test {
namespace {

/// Markers at their picture's own size, placed by their bottom left corners.
Layer snapped_markers(const Image& picture, std::vector<Instance> instances) {
  Layer layer = layer_of(asset_of(picture, picture.width(), picture.height()), std::move(instances));
  layer.units = Units::kPixels;
  layer.anchor = {0, 0};
  layer.snap = true;
  return layer;
}

Rect snapped_bounds(double x, double y) {
  return drawn_bounds(
      render_everywhere(pixel_scene(20, 10, {snapped_markers(Image(3, 2, kRed), {{{x, y, 0}}})})));
}

TEST(Snap, GoesToTheNearestPixelCorner) {
  EXPECT_EQ(snapped_bounds(4.3, 2.7), (Rect{4, 5, 3, 2}));
  EXPECT_EQ(snapped_bounds(4.7, 2.3), (Rect{5, 6, 3, 2}));
}

TEST(Snap, TiesGoRightAndDownWhateverTheNoise) {
  for (const double noise : {0.0, 1e-12, -1e-12, 0.0019, -0.0019}) {
    EXPECT_EQ(snapped_bounds(4.5 + noise, 2.5 + noise), (Rect{5, 6, 3, 2})) << noise;
    EXPECT_EQ(snapped_bounds(13.5 + noise, 5.5 + noise), (Rect{14, 3, 3, 2})) << noise;
    EXPECT_EQ(snapped_bounds(-1.5 + noise, -0.5 + noise), (Rect{0, 9, 2, 1})) << noise;
  }
  // This is more than 1/512 short of a half.
  EXPECT_EQ(snapped_bounds(4.498, 2.502), (Rect{4, 5, 3, 2}));
}

TEST(Snap, ASpriteShowsExactlyItsTexels) {
  Dice dice(1);
  for (int trial = 0; trial < 60; ++trial) {
    const int width = dice.whole(1, 30);
    const Image picture = painted(width, dice.whole(1, 30), [&](int /*x*/, int /*y*/) {
      return Color{dice.byte(), dice.byte(), dice.byte(), 255};
    });
    LookAt camera{dice.point(5) + Vec3{0, 0, 40}, {}, Vec3{dice.real(-1, 1), 1, 0}, dice.real(40, 120)};
    if (dice.one_in(2)) camera.ortho_height = dice.real(20, 100);
    Layer layer = snapped_markers(picture, {{dice.point(1)}});
    layer.anchor = {dice.real(0, 1), dice.real(0, 1)};
    layer.alpha = dice.pick({AlphaMode::kTest, AlphaMode::kBlend});
    Scene scene{dice.whole(90, 91), dice.whole(90, 91), kClear, {camera}, {layer}};
    scene.supersample = dice.pick({1, 1, 1, 2, 3, 4});
    // Other filters mix neighbouring texels at samples that lie off a pixel's centre.
    if (scene.supersample > 1) scene.layers[0].filter = Filter::kNearest;
    const Image frame = render_everywhere(scene);
    EXPECT_TRUE(same_pixels(cropped(frame, drawn_bounds(frame)), picture)) << trial;
  }
}

TEST(Snap, ARolledOrMirroredCardMovesByItsOwnCorner) {
  // Each is 2.4 pixels long, and runs left or up from (10, 6).
  const auto bounds = [](float roll, float scale_x) {
    const Instance instance{.position = {10.3, 4.3, 0}, .roll = roll, .scale_x = scale_x};
    return drawn_bounds(
        render_everywhere(pixel_scene(20, 10, {snapped_markers(Image(3, 1, kRed), {instance})})));
  };
  EXPECT_EQ(bounds(0, -0.8F), (Rect{8, 5, 2, 1}));
  EXPECT_EQ(bounds(90, 0.8F), (Rect{9, 4, 1, 2}));
}

TEST(Snap, CullingKeepsACardThatSnapsIntoView) {
  // The card spans -0.45 to 0.35, and reaches the first pixel's centre only once it is snapped.
  Layer centred = snapped_markers(Image(1, 1, kRed), {{.position = {-0.05, 49, 0}, .scale_x = 0.8F}});
  centred.anchor = {0.5, 0};
  for (const Scene& scene :
       {pixel_scene(100, 100, {centred}), lens_scene({50, 50, 50}, {50, 50, 0}, {centred})})
    EXPECT_EQ(drawn_bounds(render_everywhere(scene)), (Rect{0, 50, 1, 1}));
}

TEST(Snap, ACornerAtOrBehindTheEyeStays) {
  // Walls at x = 1 run away from the eye. A pixel is 1/32 at their position, so their corners are at depths
  // of 0 and -1.
  for (const double before_position : {50.0, 82.0}) {
    Dice dice(1);
    Layer wall =
        snapped_markers(random_texture(dice, 256, 16), {{.position = {1, 0.01, -50.0 / 32}, .yaw = 90}});
    wall.facing = Facing::kFixed;
    wall.alpha = AlphaMode::kBlend;
    wall.anchor = {before_position / 256, 0.5};
    Scene scene = lens_scene({}, {0, 0, -1}, {wall});
    const Image snapped = render_everywhere(scene);
    EXPECT_GT(drawn_count(snapped), 50);
    scene.layers[0].snap = false;
    EXPECT_TRUE(same_pixels(snapped, render(scene)));
  }
  const Layer unseen = snapped_markers(Image(3, 2, kRed), {{{0, 0, 0}}, {{1, 0, 0}}, {{0, 0, 2}}});
  EXPECT_EQ(drawn_count(render_everywhere(lens_scene({}, {0, 0, -1}, {unseen}))), 0);
}

TEST(Snap, MovesNoFittedCamera) {
  Scene scene =
      pixel_scene(64, 48, {snapped_markers(Image(5, 4, kRed), {{{0, 0, 0}}, {{7, 1, -3}}, {{2, 5, 1}}})});
  const LookAt camera = fit_camera(scene);
  scene.layers[0].snap = false;
  EXPECT_TRUE(fit_camera(scene) == camera);
}

}  // namespace
}  // namespace placard::test
