#include "placard/framing.h"

#include <cmath>
#include <numbers>

#include "base/vectors.h"
#include "placard/scatter.h"
#include "tests/support/pictures.h"
#include "tests/support/random_scene.h"

namespace placard::test {
namespace {

const LookAt& look(const Camera& camera) { return std::get<LookAt>(camera); }

TEST(Mercator, AgreesWithTheTextbookFormula) {
  EXPECT_NEAR(web_mercator(180, 0).east, 20037508.342789, 1e-5);
  EXPECT_EQ(web_mercator(0, 0).north, 0);
  EXPECT_NEAR(web_mercator(0, 60).stretch, 2, 1e-12);
  for (int tenths = -890; tenths <= 890; ++tenths) {
    const double north = 6378137 * std::asinh(std::tan(tenths * std::numbers::pi / 1800));
    ASSERT_NEAR(web_mercator(0, tenths / 10.0).north, north, 1e-5) << tenths;
  }
  EXPECT_TRUE(mentions(refusal([] { web_mercator(35, 139); }), {"lat", "swapped"}));
}

TEST(Fit, HoldsEveryBillboardAndFillsTheFrame) {
  for (int seed = 0; seed < scaled(40); ++seed) {
    Dice dice(seed);
    const Vec3 corner{5e5, 400, -5e6};
    Layer layer = layer_of(
        asset_of(Image(1, 1, kRed), 6, 12),
        scatter({.count = 200, .seed = 1U + seed, .min = corner, .max = corner + Vec3{300, 20, 200}}),
        dice.pick({Facing::kAxial, Facing::kScreen}));
    if (layer.facing == Facing::kScreen && dice.one_in(2)) layer.units = Units::kPixels;
    Scene scene{.width = 400, .height = dice.whole(200, 600), .layers = {layer}};
    const Fit fit{.from = {dice.real(-2, 2), dice.real(0.2, 2), 1},
                  .orthographic = dice.one_in(2),
                  .margin = 0.05,
                  .all_around = dice.one_in(3)};
    const LookAt camera = fit_camera(scene, fit);
    for (const Camera& frame : orbit(camera, fit.all_around ? 7 : 1)) {
      scene.cameras = {frame};
      const auto [x, y, width, height] = drawn_bounds(render(scene));
      EXPECT_GE(std::min(x, scene.width - x - width), 19) << seed;
      EXPECT_GE(std::min(y, scene.height - y - height), scene.height / 20 - 1) << seed;
      EXPECT_NEAR(y + height / 2.0, scene.height / 2.0, fit.all_around ? scene.height / 6 : 12) << seed;
      EXPECT_GT(std::max(1.0 * width / scene.width, 1.0 * height / scene.height), fit.all_around ? 0.4 : 0.75)
          << seed;
    }
  }
}

TEST(Fit, OneMarkerOrNoneStillGivesACamera) {
  Scene scene{
      .width = 40, .height = 40, .layers = {layer_of(asset_of(Image(1, 1, kRed), 4, 4), {{{7, 8, 9}}})}};
  scene.layers[0].units = Units::kPixels;
  for (const bool orthographic : {false, true}) {
    scene.cameras = {fit_camera(scene, {.orthographic = orthographic})};
    EXPECT_EQ(drawn_bounds(render(scene)), (Rect{18, 18, 4, 4}));
  }
  scene.layers.clear();
  scene.cameras = {fit_camera(scene)};
  EXPECT_EQ(drawn_count(render(scene)), 0);
}

TEST(Motion, AnOrbitTurnsCounterClockwiseAndLoops) {
  const auto cameras = orbit({.eye = {11, 5, 1}, .target = {1, 0, 1}}, 4);
  ASSERT_EQ(cameras.size(), 4U);
  EXPECT_EQ(look(cameras[1]).eye, (Vec3{1, 5, -9}));
  EXPECT_EQ(look(cameras[3]).eye, (Vec3{1, 5, 11}));
}

TEST(Motion, APathMeetsItsKeysAndCurvesBetweenThem) {
  const std::vector<LookAt> keys{
      {.eye = {0, 0, 9}, .fov_y = 20}, {.eye = {16, 0, 9}, .fov_y = 40}, {.eye = {16, 16, 9}}};
  const auto cameras = camera_path(keys, 5);
  for (const std::size_t k : {0, 1, 2}) EXPECT_EQ(look(cameras[2 * k]).eye, keys[k].eye);
  // Halfway, a Hermite curve is the mean of its ends, plus an eighth of the tangents' difference.
  EXPECT_EQ(look(cameras[1]).eye, (Vec3{9, -1, 9}));
  EXPECT_EQ(look(cameras[1]).fov_y, 30);
  EXPECT_TRUE(mentions(refusal([&] { camera_path(std::span(keys).first(1), 5); }), {"two cameras"}));
}

TEST(Fit, LeavesAnUprightMarkerWhole) {
  Layer layer = layer_of(asset_of(Image(1, 1, kRed), 32, 64), {{}}, Facing::kAxial);
  layer.units = Units::kPixels;
  Scene scene{.width = 256, .height = 256, .layers = {layer}};
  scene.cameras = {fit_camera(scene, {.orthographic = true})};
  EXPECT_NEAR(drawn_bounds(render(scene)).height, 64 * 2 / std::sqrt(5), 1);
}

TEST(Fit, HoldsAMeshThatIsLargerThanItsBillboard) {
  Layer layer = layer_of(asset_of(Image(1, 1, kRed), 1, 1), {{}});
  layer.mesh =
      std::make_shared<TriangleMesh>(TriangleMesh{{{{{{-4, 0, 0}}, {{4, 0, 0}}, {{0, 9, 0}}}, {0, 1, 2}}}});
  layer.mesh_within = 1000;
  Scene scene{.width = 100, .height = 100, .layers = {layer}};
  scene.cameras = {fit_camera(scene)};
  const Rect bounds = drawn_bounds(render(scene));
  EXPECT_GT(std::min({bounds.x, bounds.y, bounds.height - 40}), 0);
}

TEST(Fit, OppositeMarginsAreEqual) {
  for (int seed = 0; seed < scaled(60); ++seed) {
    Dice dice(seed);
    Layer layer =
        layer_of(asset_of(Image(1, 1, kRed), 6, 12), {}, dice.pick({Facing::kAxial, Facing::kScreen}));
    for (int k = dice.whole(1, 6); k > 0; --k) layer.instances.push_back({dice.point(20)});
    if (seed % 3 == 1) {
      layer.units = Units::kPixels;
      layer.facing = Facing::kScreen;
    } else if (seed % 3 == 2) {
      // The mesh lies far from its own origin.
      layer.asset = nullptr;
      layer.mesh = std::make_shared<TriangleMesh>(
          TriangleMesh{{{.vertices = {{{900, 0, 0}}, {{910, 0, 0}}, {{910, 9, 0}}, {{900, 9, 0}}},
                         .indices = {0, 1, 2, 0, 2, 3}}}});
    }
    Scene scene{.width = 300, .height = 200, .layers = {layer}};
    scene.cameras = {fit_camera(
        scene, {.from = {dice.real(-0.5, 0.5), dice.real(0, 0.5), 1}, .orthographic = dice.one_in(2)})};
    const auto [x, y, width, height] = drawn_bounds(render(scene));
    EXPECT_NEAR(x, scene.width - x - width, 2) << seed;
    EXPECT_NEAR(y, scene.height - y - height, 2) << seed;
  }
}

}  // namespace
}  // namespace placard::test
