#include <cmath>
#include <numbers>

#include "tests/support/pictures.h"

namespace placard::test {
namespace {

/// Image k of `count` is red k.
Layer numbered(int count, const Instance& instance, Facing facing = Facing::kViewpoint) {
  Asset asset = asset_of(painted(count, 1,
                                 [](int x, int) {
                                   return Color{static_cast<std::uint8_t>(x), 0, 0, 255};
                                 }),
                         40, 40);
  asset.bottom = -20;
  asset.images = atlas_grid(count, 1);
  return layer_of(asset, {instance}, facing);
}

int seen_from(const Vec3& eye, const Layer& layer) {
  Scene scene = lens_scene(eye, {}, {layer});
  scene.width = scene.height = 3;
  const Color pixel = render_everywhere(scene).at(1, 1);
  return pixel.a == 0 ? -1 : pixel.r;
}

Vec3 at_azimuth(double degrees) {
  const double radians = degrees * std::numbers::pi / 180;
  return {10 * std::cos(radians), 3, -10 * std::sin(radians)};
}

TEST(Selection, GrowsCounterClockwiseFromPlusX) {
  const Layer tree = numbered(8, {});
  EXPECT_EQ(seen_from({9, 0, 0}, tree), 0);
  EXPECT_EQ(seen_from({0, 0, -9}, tree), 2);
  EXPECT_EQ(seen_from({-9, 0, 0}, tree), 4);
  EXPECT_EQ(seen_from({0, 0, 9}, tree), 6);
  EXPECT_EQ(seen_from(at_azimuth(20), tree), 0);
  EXPECT_EQ(seen_from(at_azimuth(25), tree), 1);
  EXPECT_EQ(seen_from(at_azimuth(350), tree), 0);
}

TEST(Selection, SwitchesWithinAThousandthOfADegreeOfTheMidpoint) {
  for (int k = 0; k < 13; ++k) {
    const double midpoint = (k + 0.5) * 360 / 13;
    EXPECT_EQ(seen_from(at_azimuth(midpoint - 0.001), numbered(13, {})), k);
    EXPECT_EQ(seen_from(at_azimuth(midpoint + 0.001), numbered(13, {})), (k + 1) % 13);
  }
}

TEST(Selection, ExactMidpointsGoToTheHigherImage) {
  EXPECT_EQ(seen_from({5, 0, -5}, numbered(4, {})), 1);
  EXPECT_EQ(seen_from({5, 0, 5}, numbered(4, {})), 0);
  EXPECT_EQ(seen_from({0, 0, -5}, numbered(2, {})), 1);
  EXPECT_EQ(seen_from({5, 0, 0}, numbered(8, {.yaw = -22.5})), 1);
}

TEST(Selection, YawTurnsTheModel) {
  EXPECT_EQ(seen_from({9, 0, 0}, numbered(8, {.yaw = 90})), 6);
  EXPECT_EQ(seen_from({9, 0, 0}, numbered(8, {.yaw = -36045})), 1);
  EXPECT_EQ(seen_from({9, 0, 0}, numbered(8, {.yaw = 90, .image = 3})), 3);
}

TEST(Selection, OverheadIsAzimuthZero) { EXPECT_EQ(seen_from({0, 9, 0}, numbered(8, {})), 0); }

TEST(Selection, FollowsThePositionOrThePlaneAsTheFacingDoes) {
  // The camera looks along -Z, and is at azimuth 225 from the position.
  EXPECT_EQ(seen_from({0, 0, 9}, numbered(8, {{9, 0, 0}}, Facing::kAxial)), 5);
  EXPECT_EQ(seen_from({0, 0, 9}, numbered(8, {{9, 0, 0}}, Facing::kFixed)), 5);
  EXPECT_EQ(seen_from({0, 0, 9}, numbered(8, {{9, 0, 0}}, Facing::kAxialPlane)), 6);
}

TEST(Selection, AGridIsReadFromTheTopRow) {
  const AtlasRect second = atlas_grid(4, 2)[1];
  EXPECT_EQ((std::array{second.x, second.y, second.z, second.w}), (std::array{0.25, 0.5, 0.25, 0.5}));
}

}  // namespace
}  // namespace placard::test
