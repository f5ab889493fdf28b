// What each pipeline setting allows, by values worked out by hand.

#include <gmock/gmock.h>

#include "placard/compare.h"
#include "placard/explain.h"
#include "tests/support/pictures.h"

namespace placard::test {
namespace {

/// Whether the pixel may have this colour, whatever the others have.
bool allows(const Scene& scene, const Pipeline& pipeline, int x, int y, Color color) {
  CompareOptions options{.diagnose = false};
  options.profile.pipeline = pipeline;
  options.mask = std::make_shared<Image>(
      painted(scene.width, scene.height, [&](int i, int j) { return i == x && j == y ? kWhite : kBlack; }));
  return compare(scene, Image(scene.width, scene.height, color), options).passed;
}

/// The grey levels that a pixel may have, as the middle of each run of them.
std::vector<int> allowed_greys(const Scene& scene, const Pipeline& pipeline, int x, int y) {
  CompareOptions options;
  options.profile.pipeline = pipeline;
  std::array<bool, 258> is_allowed{};
  for (const AllowedRange& range : explain(scene, x, y, options).allowed)
    std::fill(&is_allowed[range.low.r + 1], &is_allowed[range.high.r + 2], true);
  std::vector<int> middles;
  for (int level = 1, first = 0; level <= 256; ++level) {
    if (is_allowed[level] && !is_allowed[level - 1]) first = level;
    if (is_allowed[level] && !is_allowed[level + 1]) middles.push_back((first + level) / 2 - 1);
  }
  return middles;
}

auto are_near(std::initializer_list<int> levels) {
  std::vector<testing::Matcher<int>> each;
  for (const int level : levels)
    each.push_back(testing::AllOf(testing::Ge(level - 1), testing::Le(level + 1)));
  return testing::ElementsAreArray(each);
}

Scene over_black(std::vector<Layer> layers) {
  Scene scene = pixel_scene(8, 8, std::move(layers));
  scene.background = kBlack;
  return scene;
}

Layer flat(Color color, const Vec3& position, AlphaMode alpha = AlphaMode::kTest) {
  Layer layer = layer_of(asset_of(Image(1, 1, color), 6, 8), {{position}});
  layer.alpha = alpha;
  return layer;
}

TEST(Pipeline, AnEdgeIsTheMeanOfItsSamples) {
  // The card covers 0.3 of column 1. That holds one sample of 2 or of 4, and two of 8.
  const Scene scene = over_black({flat(kWhite, {4.7, 0, 0})});
  EXPECT_THAT(allowed_greys(scene, {}, 1, 4), are_near({0}));
  // A half and a quarter of white's light are encoded as 188 and 137.
  EXPECT_THAT(allowed_greys(scene, {.samples = 2}, 1, 4), are_near({128, 188}));
  EXPECT_THAT(allowed_greys(scene, {.samples = 4}, 1, 4), are_near({64, 137}));
  EXPECT_THAT(allowed_greys(scene, {.samples = 8}, 1, 4), are_near({64, 137}));
  EXPECT_THAT(allowed_greys(scene, {.samples = 4}, 2, 4), are_near({255}));
}

TEST(Pipeline, TheExpectedPictureFollowsTheProfile) {
  const Scene scene = over_black({flat(kWhite, {4.7, 0, 0})});
  CompareOptions options;
  options.profile.pipeline.samples = 4;
  const Verdict verdict = compare(scene, render(scene), options);
  EXPECT_FALSE(verdict.passed);
  EXPECT_NEAR(verdict.expected.at(1, 4).r, 64, 1);
  EXPECT_TRUE(compare(scene, verdict.expected, options).passed);
}

TEST(Pipeline, AlphaToCoverageKeepsWithinASampleOfAlpha) {
  // 0.6 of 4 samples is 2.4, so 2 or 3 are kept.
  EXPECT_THAT(allowed_greys(over_black({flat({255, 255, 255, 153}, {4, 0, 0})}),
                            {.samples = 4, .alpha_to_coverage = true}, 4, 4),
              are_near({128, 188, 191, 225}));
  EXPECT_THAT(allowed_greys(over_black({flat({255, 255, 255, 0}, {4, 0, 0})}),
                            {.samples = 4, .alpha_to_coverage = true}, 4, 4),
              are_near({0}));
}

TEST(Pipeline, FilteringAndBlendingEachHaveTheirSpace) {
  const Scene scene = over_black({flat({255, 255, 255, 128}, {4, 0, 0}, AlphaMode::kBlend)});
  EXPECT_THAT(allowed_greys(scene, {.filter_space = ColorSpace::kLinear}, 4, 4), are_near({128}));
  EXPECT_THAT(allowed_greys(scene, {.blend_space = ColorSpace::kLinear}, 4, 4), are_near({188}));
  // Column 4's centre lies midway between a black texel and a white one.
  const Scene ramp = over_black({layer_of(
      asset_of(painted(2, 1, [](int x, int) { return x == 0 ? kBlack : kWhite; }), 8, 8), {{{4.5, 0, 0}}})});
  EXPECT_THAT(allowed_greys(ramp, {.filter_space = ColorSpace::kLinear}, 4, 4), are_near({188}));
  EXPECT_THAT(allowed_greys(ramp, {.blend_space = ColorSpace::kLinear}, 4, 4), are_near({128}));
}

TEST(Pipeline, PremultipliedTexelsLendNoColourFromUnderZeroAlpha) {
  Asset asset = asset_of(painted(2, 1,
                                 [](int x, int) {
                                   return x == 0 ? Color{255, 255, 255, 0} : kBlack;
                                 }),
                         8, 8);
  asset.prepare = Prepare::kRaw;
  Scene scene = over_black({layer_of(asset, {{{4.5, 0, 0}}})});
  scene.layers[0].alpha = AlphaMode::kBlend;
  EXPECT_THAT(allowed_greys(scene, {}, 4, 4), are_near({64}));
  EXPECT_THAT(allowed_greys(scene, {.premultiplied_textures = true}, 4, 4), are_near({0}));
}

TEST(Pipeline, OrderAndDepthWritesDecideWhatShows) {
  // The nearer card is white and comes first in the file. The farther is black and opaque.
  const Scene scene = over_black({flat({255, 255, 255, 153}, {4, 0, 1}), flat(kBlack, {4, 0, 0})});
  EXPECT_THAT(allowed_greys(scene, {}, 4, 4), are_near({255}));
  EXPECT_THAT(allowed_greys(scene, {.tested_also_blends = true}, 4, 4), are_near({153}));
  Scene blended = scene;
  for (Layer& layer : blended.layers) layer.alpha = AlphaMode::kBlend;
  EXPECT_THAT(allowed_greys(blended, {.sort = SortKey::kNone}, 4, 4), are_near({0}));
  EXPECT_THAT(allowed_greys(blended, {.blended_writes_depth = true, .sort = SortKey::kNone}, 4, 4),
              are_near({153}));
}

TEST(Pipeline, ATieInDepthIsOnlyWithTheBillboardThatWroteIt) {
  // The first and last have one geometry. The wider one between them may take the depth, and then hide the
  // last.
  Layer layer =
      layer_of(asset_of(Image(1, 1, kWhite), 6, 8), {{.position = {4, 0, 0}, .tint = grey(50)},
                                                     {.position = {4, 0, 0}, .scale_x = 2, .tint = grey(50)},
                                                     {.position = {4, 0, 0}}});
  layer.alpha = AlphaMode::kBlend;
  EXPECT_THAT(allowed_greys(over_black({layer}), {.blended_writes_depth = true}, 4, 4), are_near({50, 255}));
}

TEST(Pipeline, GeneratedMipsMayHalveAnOddSideInAnyUsualWay) {
  // Of the texels 0, 0 and 240, dropping the last gives 0, and three taps give 80.
  Asset asset = asset_of(painted(3, 1, [](int x, int) { return grey(x == 2 ? 240 : 0); }), 8, 8);
  asset.prepare = Prepare::kRaw;
  Scene scene = over_black({layer_of(asset, {{{4, 0, 0}}})});
  scene.layers[0].lod = 4;
  EXPECT_FALSE(allows(scene, {}, 4, 4, grey(80)));
  EXPECT_TRUE(allows(scene, {.mips = MipSource::kGenerated}, 4, 4, grey(80)));
  EXPECT_FALSE(allows(scene, {.mips = MipSource::kGenerated}, 4, 4, grey(84)));
}

TEST(Pipeline, AnisotropyMayReadTheLevelOfTheShortAxis) {
  // Upright stripes a pixel wide, squashed to a quarter of their height.
  Asset stripes = asset_of(painted(8, 32, [](int x, int) { return x % 2 == 0 ? kWhite : kBlack; }), 8, 8);
  const Scene scene = over_black({layer_of(stripes, {{{4, 0, 0}}})});
  EXPECT_FALSE(allows(scene, {}, 4, 4, kWhite));
  EXPECT_FALSE(allows(scene, {.anisotropy = 2}, 4, 4, kWhite));
  EXPECT_TRUE(allows(scene, {.anisotropy = 4}, 4, 4, kWhite));
  EXPECT_FALSE(allows(scene, {.anisotropy = 16}, 4, 4, grey(100)));
}

TEST(Pipeline, DitherAllowsALevelEitherWay) {
  const Scene scene = over_black({flat(grey(100), {4, 0, 0})});
  EXPECT_FALSE(allows(scene, {}, 4, 4, grey(101)));
  EXPECT_TRUE(allows(scene, {.dither = true}, 4, 4, grey(99)));
  EXPECT_FALSE(allows(scene, {.dither = true}, 4, 4, grey(102)));
}

TEST(WholeFrames, AMeshHidesWhatIsBehindItUnlessThatIsOnTop) {
  const MeshPart wall{
      .vertices = {{{-9, -9, 0}}, {{30, -9, 0}}, {{-9, 30, 0}}}, .indices = {0, 1, 2}, .color = grey(90)};
  Scene scene = over_black(
      {flat(kWhite, {4, 0, 0}),
       {.instances = {{{0, 0, 1}}}, .mesh = std::make_shared<TriangleMesh>(TriangleMesh{{wall}})}});
  EXPECT_THAT(allowed_greys(scene, {}, 4, 4), are_near({90}));
  scene.layers[0].on_top = true;
  EXPECT_THAT(allowed_greys(scene, {}, 4, 4), are_near({255}));
}

TEST(WholeFrames, AnEngineMayLoadTheFileItselfUnlessCleanIsAskedFor) {
  Asset asset = asset_of(painted(2, 1, [](int x, int) { return x == 0 ? Color{0, 255, 0, 0} : kRed; }), 8, 8);
  asset.prepare = Prepare::kRaw;
  const Image from_file = render(over_black({layer_of(asset, {{{4, 0, 0}}})}));
  asset.prepare = Prepare::kClean;
  const Verdict verdict = compare(over_black({layer_of(asset, {{{4, 0, 0}}})}), from_file);
  EXPECT_TRUE(verdict.passed && verdict.textures_from_files);
  asset.prepare_is_required = true;
  EXPECT_FALSE(compare(over_black({layer_of(asset, {{{4, 0, 0}}})}), from_file).passed);
}

}  // namespace
}  // namespace placard::test
