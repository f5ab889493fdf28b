#include "golden/judge/judging.h"
#include "placard/explain.h"
#include "tests/support/pictures.h"
#include "tests/support/random_scene.h"

namespace placard::test {
namespace {

/// Two texels, black and white, stretched over 100 pixels: pixel 25 + k has the level 5.1 (k + 0.5).
Scene ramp_scene() {
  return pixel_scene(
      100, 4,
      {layer_of(asset_of(painted(2, 1, [](int x, int) { return x == 0 ? kBlack : kWhite; }), 100, 4),
                {{{50, 0, 0}}})});
}

Verdict with_pixel(const Scene& scene, int x, int y, Color color, const std::string& profile = "desktop") {
  Image picture = render(scene);
  picture.at(x, y) = color;
  return compare(scene, picture, {load_profile(profile)});
}

TEST(Envelope, GradesByHowFarAPixelStrays) {
  // Pixel 50 is 130.05. `desktop` adds 255/256 for the place in the texel, 2 for filtering and 0.6 for
  // output, and `spec` 255/16, 0.32 for snapping, 2 and 1.
  for (const auto& [level, grade] : {std::pair(130, Grade::kIdentical),
                                     {133, Grade::kWithinDesktop},
                                     {127, Grade::kWithinDesktop},
                                     {134, Grade::kWithinSpec},
                                     {126, Grade::kWithinSpec},
                                     {149, Grade::kWithinSpec},
                                     {150, Grade::kWrong},
                                     {110, Grade::kWrong}}) {
    const Verdict verdict = with_pixel(ramp_scene(), 50, 2, grey(level));
    EXPECT_EQ(verdict.grade, grade) << level;
    EXPECT_EQ(verdict.passed, grade <= Grade::kWithinDesktop) << level;
    const Verdict under_spec = with_pixel(ramp_scene(), 50, 2, grey(level), "spec");
    EXPECT_EQ(under_spec.grade, grade) << level;
    EXPECT_EQ(under_spec.passed, grade != Grade::kWrong) << level;
  }
}

TEST(Envelope, LeavesNoRoomWhereTexelsAreEqual) {
  const Verdict verdict = with_pixel(ramp_scene(), 5, 2, grey(1));
  ASSERT_EQ(verdict.offending, 1U);
  EXPECT_EQ(verdict.worst->x, 5);
  EXPECT_EQ(verdict.likely_cause, "");
  EXPECT_EQ(verdict.worst->allowed.at(0).high, kBlack);
  EXPECT_EQ(verdict.offenders.at(5, 2).a, 255);
  EXPECT_EQ(drawn_count(verdict.offenders), 1);
}

TEST(Envelope, AllowsEitherSideOfAnEdgeButNoMix) {
  // The card's left edge runs through the centres of column 2.
  Scene scene = pixel_scene(8, 4, {layer_of(asset_of(Image(1, 1, kRed), 4, 4), {{{4.5, 0, 0}}})});
  scene.background = kBlue;
  EXPECT_TRUE(with_pixel(scene, 2, 1, kRed).passed);
  EXPECT_TRUE(with_pixel(scene, 2, 1, kBlue).passed);
  EXPECT_FALSE(with_pixel(scene, 2, 1, {128, 0, 128, 255}).passed);
  EXPECT_FALSE(with_pixel(scene, 3, 1, kBlue).passed);
  EXPECT_FALSE(with_pixel(scene, 1, 1, kRed).passed);
  // Of the 20 pixels that it may cover, the 8 on its left and right edges are in doubt.
  EXPECT_EQ(with_pixel(scene, 2, 1, kRed).tightness.covered, 20U);
  EXPECT_DOUBLE_EQ(with_pixel(scene, 2, 1, kRed).tightness.undecided, 0.4);
}

TEST(Envelope, AllowsNoCrackBetweenTriangles) {
  Asset asset = asset_of(Image(1, 1, kRed), 8, 8);
  asset.vertices = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
  asset.indices = {0, 1, 2, 0, 2, 3};
  EXPECT_FALSE(with_pixel(pixel_scene(8, 8, {layer_of(asset, {{{4, 0, 0}}})}), 3, 4, kClear).passed);
}

TEST(Envelope, FollowsAProfilesConventions) {
  const Scene scene = pixel_scene(
      4, 4,
      {layer_of(asset_of(Image(1, 1, kWhite), 4, 4),
                {{.position = {2, 0, 0}, .tint = kRed}, {.position = {2, 0, 0}, .tint = kBlue}})});
  const CompareOptions unity{load_profile("unity")};
  EXPECT_TRUE(compare(scene, Image(4, 4, kRed)).passed);
  EXPECT_FALSE(compare(scene, Image(4, 4, kBlue)).passed);
  EXPECT_FALSE(compare(scene, Image(4, 4, kRed), unity).passed);
  EXPECT_TRUE(compare(scene, Image(4, 4, {0, 0, 255, 7}), unity).passed);
  // Pixel 50 has 0.51 of white's light, which sRGB encodes as 189.
  Image picture = render(ramp_scene());
  picture.at(50, 2) = grey(189);
  const Image offenders = compare(ramp_scene(), picture, unity).offenders;
  EXPECT_EQ(offenders.at(50, 2).a, 0);
  EXPECT_EQ(offenders.at(50, 1).a, 255);
}

/// A snapped, checkered marker of 8x8 pixels, with its bottom left corner this far from the left.
Scene marker_scene(double left, AlphaMode alpha) {
  Layer layer =
      layer_of(asset_of(painted(8, 8, [](int x, int y) { return (x + y) % 2 == 0 ? kRed : kBlue; }), 8, 8),
               {{{left + 4, 3.25, 0}}});
  layer.units = Units::kPixels;
  layer.alpha = alpha;
  layer.snap = true;
  return pixel_scene(16, 12, {layer});
}

TEST(Envelope, NamesAPictureThatIsNotSnapped) {
  for (const double left : {5.0, 5.25, 5.5}) {
    const Scene scene = marker_scene(left, AlphaMode::kBlend);
    Scene unsnapped = scene;
    unsnapped.layers[0].snap = false;
    const Verdict verdict = compare(scene, render(unsnapped));
    EXPECT_FALSE(verdict.passed) << left;
    EXPECT_TRUE(mentions(verdict.likely_cause, {"not snapped"})) << left;
  }
}

TEST(Envelope, AllowsEitherPixelOnlyWhereRoundingCouldDecide) {
  // Corners go right from 1/512 short of the half. A device's error here is about 1e-5.
  constexpr double kSwitch = 5.5 - 1.0 / 512;
  for (const AlphaMode alpha : {AlphaMode::kTest, AlphaMode::kBlend}) {
    const auto allowed_columns = [&](double left) {
      std::vector<int> columns;
      for (const int column : {4, 5, 6, 7}) {
        if (compare(marker_scene(left, alpha), render(marker_scene(column, alpha)), {.diagnose = false})
                .passed)
          columns.push_back(column);
      }
      return columns;
    };
    EXPECT_EQ(allowed_columns(kSwitch - 1e-3), std::vector{5});
    EXPECT_EQ(allowed_columns(kSwitch - 1e-6), (std::vector{5, 6}));
    EXPECT_EQ(allowed_columns(kSwitch + 1e-6), (std::vector{5, 6}));
    EXPECT_EQ(allowed_columns(5.5), std::vector{6});
  }
}

TEST(Envelope, SaysWhenASceneProvesLittle) {
  EXPECT_FALSE(compare(ramp_scene(), render(ramp_scene())).tightness.proves_little());
  const Scene hairline =
      pixel_scene(8, 4, {layer_of(asset_of(Image(1, 1, kRed), 0.001, 4), {{{4.5, 0, 0}}})});
  EXPECT_TRUE(mentions(describe(compare(hairline, render(hairline))), {"prove little"}));
}

TEST(Explain, ListsWhatIsNotHidden) {
  // A clear card at z = 2, a ramp at z = 0, and a card behind that.
  Scene scene = ramp_scene();
  scene.layers.push_back(layer_of(asset_of(Image(1, 1, kClear), 200, 8), {{{50, 0, 2}}}));
  scene.layers.push_back(layer_of(asset_of(Image(1, 1, kRed), 200, 8), {{{50, 0, -2}}}));
  const Explanation explanation = explain(scene, 50, 2);
  EXPECT_EQ(explanation.color, grey(130));
  ASSERT_EQ(explanation.candidates.size(), 2U);
  EXPECT_EQ(explanation.candidates[0].layer, 1U);
  EXPECT_EQ(explanation.candidates[0].fate, Candidate::Fate::kDiscarded);
  const Candidate& ramp = explanation.candidates[1];
  EXPECT_EQ(ramp.fate, Candidate::Fate::kShows);
  EXPECT_NEAR(ramp.u[0], 0.505, 1e-4);
  EXPECT_NEAR(ramp.v[1], 0.375, 1e-3);
  EXPECT_NEAR(ramp.depth[0], std::get<LookAt>(scene.cameras[0]).eye.z, 1e-3);
  EXPECT_TRUE(mentions(describe(explanation),
                       {"127..133", "layers[0].instances[0], image 0: passes", "under the cutoff of 0.5"}));
  EXPECT_TRUE(mentions(refusal([&] { explain(scene, 100, 0); }), {"outside the frame", "100x4"}));
}

// `compare` takes this on trust, and accepts a pixel that equals Placard's without a look.
TEST(Envelope, HoldsPlacardsOwnPicture) {
  for_random_scenes(40, [](const Scene& plain, Dice& dice) {
    Scene scene = dice.one_in(3) ? with_colors_and_frames(plain, dice) : plain;
    if (dice.one_in(2)) scene = with_shading(scene, dice);
    if (dice.one_in(3)) scene = with_meshes(scene, dice);
    scene.supersample = 1;
    for (Layer& layer : scene.layers) layer.on_top = dice.one_in(6);
    const CompareOptions options{.threads = 1};
    const golden::Subject subject(scene, options, {0, 0, scene.width, scene.height});
    envelope::PixelSet all(scene.width, scene.height);
    for (int k = 0; k < scene.width * scene.height; ++k) all.add(k % scene.width, k / scene.width);
    auto result = testing::AssertionSuccess();
    envelope::Envelope(subject.model, options.profile.precision, subject.workers)
        .visit(all, [&](int x, int y, const envelope::Outcomes& outcomes, int /*worker*/) {
          if (envelope::excess(outcomes, subject.expected.at(x, y), false) <= 0) return true;
          result = testing::AssertionFailure() << describe(explain(scene, x, y));
          return false;
        });
    return result;
  });
}

TEST(Envelope, AllowsTheEarlierOfTwoStackedFramesOfASheet) {
  Asset sheet;
  sheet.texture = std::make_shared<Image>(painted(40, 30, [](int x, int) { return x < 10 ? kRed : kBlue; }));
  sheet.images = {{0, 0, 0.25, 1.0 / 3}, {0.25, 0, 0.75, 1}};
  sheet.frames = {"small", "large"};
  Layer layer = layer_of(sheet, {{.position = {20, 0, 0}, .image = 0}, {.position = {20, 0, 0}, .image = 1}});
  layer.units = Units::kPixels;
  const Scene scene = pixel_scene(40, 30, {layer});
  ASSERT_EQ(render(scene).at(20, 25), kRed);
  const Verdict verdict = with_pixel(scene, 20, 25, kGreen);
  ASSERT_TRUE(verdict.worst);
  EXPECT_TRUE(std::any_of(verdict.worst->allowed.begin(), verdict.worst->allowed.end(),
                          [](const AllowedRange& range) { return range.high.r == 255; }));
}

}  // namespace
}  // namespace placard::test
