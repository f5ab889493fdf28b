#include <cmath>

#include "base/vectors.h"
#include "billboard/draw/place.h"
#include "tests/support/pictures.h"

namespace placard::test {
namespace {

/// A card in world space.
struct Card {
  Vec3 corner, across, upward;
};

Card card_of(const Layer& layer, const LookAt& camera, Isa isa) {
  const billboard::View view = billboard::view_of(camera, 100, 100);
  billboard::InstanceBatch batch{};
  batch.set(0, layer.instances[0], 0);
  raster::Cards cards{};
  billboard::place_for(isa)(batch, 1, 0, billboard::Shape::of(layer), view, cards);
  const auto world = [&](const raster::ViewColumns& v) {
    return view.right * v.x[0] + view.up * v.y[0] - view.back * v.depth[0];
  };
  return {world(cards.corner) + view.eye, world(cards.across), world(cards.upward)};
}

testing::AssertionResult near(const Vec3& actual, const Vec3& expected) {
  return testing::AssertionResult(length(actual - expected) < 1e-7)
         << "it is " << actual.x << ", " << actual.y << ", " << actual.z;
}

void expect_frame(const Layer& layer, const LookAt& camera, const Vec3& right, const Vec3& up) {
  for (const Isa isa : supported_isas()) {
    const Card card = card_of(layer, camera, isa);
    EXPECT_TRUE(near(card.across, right)) << "facing " << static_cast<int>(layer.facing);
    EXPECT_TRUE(near(card.upward, up)) << "facing " << static_cast<int>(layer.facing);
  }
}

Layer unit_card(Facing facing, const Instance& instance, const Vec3& axis = kWorldUp) {
  Layer layer = layer_of(asset_of(Image(1, 1), 1, 1), {instance}, facing);
  layer.axis = axis;
  return layer;
}

TEST(Facing, EachModeHasItsOwnFrame) {
  // B = (0, 0.6, 0.8). The camera is rolled a quarter turn: R = (0, -0.8, 0.6) and U = (1, 0, 0).
  const LookAt camera{{0, 12, 16}, {}, Vec3{1, 0, 0}};
  // The eye is (3, 12, 4) from the position, which is 13 away.
  const Instance instance{.position = {-3, 0, 12}, .yaw = 30};
  expect_frame(unit_card(Facing::kScreen, instance), camera, {0, -0.8, 0.6}, {1, 0, 0});
  expect_frame(unit_card(Facing::kWorld, instance), camera, {1, 0, 0}, {0, 0.8, -0.6});
  expect_frame(unit_card(Facing::kViewpoint, instance), camera, {0.8, 0, -0.6}, Vec3{-7.2, 5, -9.6} / 13);
  expect_frame(unit_card(Facing::kAxial, instance), camera, {0.8, 0, -0.6}, {0, 1, 0});
  expect_frame(unit_card(Facing::kAxialPlane, instance), camera, {1, 0, 0}, {0, 1, 0});
  expect_frame(unit_card(Facing::kFixed, instance), camera, {std::sqrt(0.75), 0, -0.5}, {0, 1, 0});
  expect_frame(unit_card(Facing::kAxial, instance, {5, 0, 0}), camera, unit({0, -4, 12}), {1, 0, 0});
}

TEST(Facing, AnOrthographicCameraIsFacedAsAPlane) {
  const LookAt camera{.eye = {0, 12, 16}, .ortho_height = 10};
  expect_frame(unit_card(Facing::kViewpoint, {{-3, 0, 12}}), camera, {1, 0, 0}, {0, 0.8, -0.6});
}

TEST(Facing, PolesFallBackOnTheCamera) {
  const LookAt overhead{{0, 10, 0}, {}};
  expect_frame(unit_card(Facing::kViewpoint, {}), overhead, {1, 0, 0}, {0, 0, -1});
  expect_frame(unit_card(Facing::kWorld, {}), overhead, {1, 0, 0}, {0, 0, -1});
  expect_frame(unit_card(Facing::kAxial, {}), overhead, {1, 0, 0}, {0, 1, 0});
  // At the eye itself, and with the axis along both the line of sight and R.
  expect_frame(unit_card(Facing::kViewpoint, {{0, 0, 5}}), {{0, 0, 5}, {}}, {1, 0, 0}, {0, 1, 0});
  expect_frame(unit_card(Facing::kAxial, {{3, 0, 5}}, {1, 0, 0}), {{0, 0, 5}, {}}, {0, 1, 0}, {1, 0, 0});
}

TEST(Facing, ScaleComesBeforeRollAndTakesTheBottomWithIt) {
  Asset asset = asset_of(Image(1, 1), 2, 4);
  asset.bottom = -1;
  const Layer layer = layer_of(asset, {{.position = {10, 20, 0}, .roll = 90, .scale_x = 3, .scale_y = -2}});
  // Before the roll, corner (0, 0) is at (-3, 2). A quarter turn takes (x, y) to (-y, x).
  EXPECT_TRUE(near(card_of(layer, {{0, 0, 5}, {}}, Isa::kScalar).corner, {8, 17, 0}));
  expect_frame(layer, {{0, 0, 5}, {}}, {0, 6, 0}, {8, 0, 0});
}

TEST(Facing, SineAndCosineHoldInEveryQuadrant) {
  for (int step = -100; step <= 100; ++step) {
    const float degrees = 7.25F * static_cast<float>(step);
    const double radians = degrees * std::acos(-1.0) / 180;
    expect_frame(unit_card(Facing::kFixed, {.yaw = degrees}), {}, {std::cos(radians), 0, -std::sin(radians)},
                 {0, 1, 0});
  }
}

TEST(Facing, AFixedCardIsMirroredFromBehind) {
  const Layer card = layer_of(asset_of(painted(2, 1, [](int x, int) { return x == 0 ? kRed : kBlue; }), 8, 8),
                              {{{0, -4, 0}}}, Facing::kFixed);
  EXPECT_EQ(render_everywhere(lens_scene({0, 0, 5}, {}, {card})).at(15, 50), kRed);
  EXPECT_EQ(render_everywhere(lens_scene({0, 0, -5}, {}, {card})).at(15, 50), kBlue);
}

TEST(PixelUnits, SizeIgnoresDistanceFieldOfViewAndZoom) {
  Layer marker = layer_of(asset_of(Image(1, 1, kWhite), 10, 6), {{}});
  marker.units = Units::kPixels;
  for (const LookAt& camera : {LookAt{{0, 0, 3}}, LookAt{{90, 9, 300}, {20, 0, 0}, {}, 100},
                               LookAt{.eye = {1, 2, 3}, .ortho_height = 7}}) {
    const Rect drawn = drawn_bounds(render_everywhere({100, 100, kClear, {camera}, {marker}}));
    EXPECT_EQ(std::pair(drawn.width, drawn.height), std::pair(10, 6));
  }
}

TEST(PixelUnits, NothingIsDrawnBehindTheEye) {
  Layer marker =
      layer_of(asset_of(Image(1, 1, kWhite), 500, 500), {{.position = {0, 0, 6}, .yaw = 60}}, Facing::kFixed);
  marker.units = Units::kPixels;
  EXPECT_EQ(drawn_count(render_everywhere(lens_scene({0, 0, 5}, {}, {marker}))), 0);
}

TEST(DefaultSize, FollowsImageZero) {
  Asset asset;
  asset.texture = std::make_shared<Image>(60, 10, kWhite);
  asset.images = atlas_grid(2, 1);
  Layer layer = layer_of(asset, {{}});
  const auto size = [&] {
    return std::pair(billboard::Shape::of(layer).width, billboard::Shape::of(layer).height);
  };
  EXPECT_EQ(size(), std::pair(3.0, 1.0));
  layer.units = Units::kPixels;
  EXPECT_EQ(size(), std::pair(30.0, 10.0));
  asset.images = {{0.5, 0, 0.5, -1}};
  layer.asset = std::make_shared<Asset>(asset);
  EXPECT_EQ(size(), std::pair(10.0, 30.0));
}

}  // namespace
}  // namespace placard::test
