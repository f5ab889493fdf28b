#include <algorithm>
#include <cmath>

#include "tests/support/pictures.h"

namespace placard::test {
namespace {

/// A white rectangle between world x and y.
Layer rectangle(double left, double bottom, double right, double top) {
  return layer_of(asset_of(Image(1, 1, kWhite), right - left, top - bottom),
                  {{{(left + right) / 2, bottom, 0}}});
}

Rect covered(const Layer& layer) { return drawn_bounds(render_everywhere(pixel_scene(16, 16, {layer}))); }

TEST(Coverage, CentresOnTopAndLeftEdgesAreIn) {
  // The edges pass through the centres of columns 2 and 6, and of rows 5 and 12.
  EXPECT_EQ(covered(rectangle(2.5, 3.5, 6.5, 10.5)), (Rect{2, 5, 4, 7}));
}

TEST(Coverage, MirroringKeepsTheRule) {
  for (const auto& [x, y] : {std::pair(-1.0F, 1.0F), {1.0F, -1.0F}, {-1.0F, -1.0F}}) {
    Layer layer = rectangle(2.5, 3.5, 6.5, 10.5);
    layer.instances[0] = {.position = {4.5, y > 0 ? 3.5 : 10.5, 0}, .scale_x = x, .scale_y = y};
    EXPECT_EQ(covered(layer), (Rect{2, 5, 4, 7}));
  }
}

TEST(Coverage, CornersSnapTo256thsOfAPixel) {
  EXPECT_EQ(covered(rectangle(2.5 + 0.9 / 512, 3, 6, 10)).x, 2);
  EXPECT_EQ(covered(rectangle(2.5 + 1.1 / 512, 3, 6, 10)).x, 3);
}

TEST(Coverage, AHugeQuadKeepsItsEdge) {
  EXPECT_EQ(covered(rectangle(4.5, -1e6, 1e6, 9.5)), (Rect{4, 6, 12, 10}));
}

TEST(Coverage, QuadsThatShareEdgesCoverEachPixelOnce) {
  // Four cards with a corner at one point, each a quarter turn from the last.
  Asset asset = asset_of(Image(1, 1, {10, 0, 0, 255}), 80, 80);
  for (const double lean : {0.0, 1.0}) {
    std::vector<Instance> instances;
    const double half = lean == 0 ? 40 : 40 * std::sqrt(0.5);
    Vec3 to_middle = lean == 0 ? Vec3{half, 0, 0} : Vec3{half, half, 0};
    for (int k = 0; k < 4; ++k) {
      instances.push_back({.position = {16.5 + to_middle.x, 16.5 + to_middle.y, 0},
                           .roll = static_cast<float>(45 * lean + 90 * k)});
      to_middle = {-to_middle.y, to_middle.x, 0};
    }
    Layer layer = layer_of(asset, instances);
    layer.alpha = AlphaMode::kAdd;
    EXPECT_TRUE(same_pixels(render_everywhere(pixel_scene(32, 32, {layer})), Image(32, 32, {10, 0, 0, 255})));
  }
}

Layer at_depth(Color color, double z) {
  return layer_of(asset_of(Image(1, 1, color), 100, 100), {{{0, -50, z}}});
}

Color middle(const Scene& scene) { return render_everywhere(scene).at(50, 50); }

TEST(Depth, TheNearestWinsAndThenTheEarlier) {
  EXPECT_EQ(middle(lens_scene({0, 0, 9}, {}, {at_depth(kRed, 0), at_depth(kGreen, 0.001)})), kGreen);
  EXPECT_EQ(middle(lens_scene({0, 0, 9}, {}, {at_depth(kRed, 0.001), at_depth(kGreen, 0)})), kRed);
  EXPECT_EQ(middle(lens_scene({0, 0, 9}, {}, {at_depth(kRed, 0), at_depth(kGreen, 0)})), kRed);
}

TEST(Depth, CardsParallelToTheViewPlaneTieWhateverTheirSizeAndRoll) {
  Layer later = at_depth(kGreen, 0);
  later.facing = Facing::kWorld;
  later.instances[0] = {.position = {0, -50, 0}, .roll = 10, .scale_x = 3, .scale_y = 1.7F};
  Scene scene = lens_scene({7, -20, 90}, {1, -2, 0}, {at_depth(kRed, 0)});
  const Image alone = render(scene);
  scene.layers.push_back(later);
  const Image both = render_everywhere(scene);
  const auto reds = [](const Image& image) {
    return std::count(image.pixels().begin(), image.pixels().end(), kRed);
  };
  EXPECT_GT(reds(alone), 1000);
  EXPECT_EQ(reds(both), reds(alone));
}

TEST(Depth, ADiscardedFragmentHidesNothing) {
  EXPECT_EQ(middle(lens_scene({0, 0, 9}, {}, {at_depth({255, 0, 0, 100}, 1), at_depth(kGreen, 0)})), kGreen);
}

TEST(Depth, CrossingCardsMeetAtTheirIntersection) {
  const auto card = [](Color color, float yaw) {
    return layer_of(asset_of(Image(1, 1, color), 8, 8), {{.position = {0, -4, 0}, .yaw = yaw}},
                    Facing::kFixed);
  };
  // At yaw 45 a card's right end points to -Z, so its left half is the nearer.
  const Image image = render_everywhere(lens_scene({0, 0, 9}, {}, {card(kRed, 45), card(kGreen, -45)}));
  EXPECT_EQ(image.at(49, 50), kRed);
  EXPECT_EQ(image.at(50, 50), kGreen);
}

TEST(Depth, NearAndFarPlanesClipEachPixel) {
  // Seen along -Z from z = 100, the card's point above column x is at depth 100 + (x - 16).
  Scene scene = pixel_scene(32, 8,
                            {layer_of(asset_of(Image(1, 1, kWhite), 100, 8),
                                      {{.position = {16, 0, 0}, .yaw = 45}}, Facing::kFixed)});
  auto& camera = std::get<LookAt>(scene.cameras[0]);
  camera.near_plane = 95;
  camera.far_plane = 107;
  EXPECT_EQ(drawn_bounds(render_everywhere(scene)), (Rect{11, 0, 12, 8}));
}

}  // namespace
}  // namespace placard::test
