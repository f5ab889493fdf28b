#include "tests/support/pictures.h"
#include "tests/support/random_scene.h"

namespace placard::test {
namespace {

Asset cut(std::vector<std::array<double, 2>> vertices, std::vector<int> indices, double size = 8) {
  Asset asset = asset_of(Image(64, 64, {10, 0, 0, 255}), size, size);
  asset.vertices = std::move(vertices);
  asset.indices = std::move(indices);
  return asset;
}

Scene filled_by(const Asset& asset) { return pixel_scene(8, 8, {layer_of(asset, {{{4, 0, 0}}})}); }

FragmentCounts counts_of(const Scene& scene) { return Renderer(scene).count(scene.cameras[0]); }

const std::vector<std::array<double, 2>> kCorners{{0, 0}, {1, 0}, {1, 1}, {0, 1}};

TEST(Cutout, EitherWindingDrawsAndTheDiagonalBelongsToOneSide) {
  for (const auto& indices : {std::vector{0, 1, 2}, {2, 1, 0}, {0, 1, 2, 2, 1, 0}}) {
    EXPECT_EQ(drawn_count(render_everywhere(filled_by(cut(kCorners, indices)))), 36);
  }
  EXPECT_EQ(drawn_count(render_everywhere(filled_by(cut(kCorners, {0, 2, 3})))), 28);
}

TEST(Cutout, MayBeInPieces) {
  const Image image = render_everywhere(
      filled_by(cut({{0, 0}, {0.3, 0}, {0, 0.3}, {1, 1}, {0.7, 1}, {1, 0.7}}, {0, 1, 2, 3, 4, 5})));
  EXPECT_EQ(drawn_count(image), 6);
  EXPECT_EQ(image.at(0, 7).a, 255);
  EXPECT_EQ(image.at(7, 0).a, 255);
}

TEST(Cutout, TrianglesAroundAPointCoverTheQuadOnce) {
  for_random_scenes(40, [](const Scene& random, Dice& dice) {
    std::vector<std::array<double, 2>> vertices = kCorners;
    vertices.push_back({dice.pick({0.5, 0.3125, 0.71}), dice.pick({0.5, 0.3125, 0.13})});
    const Instance instance{dice.point(2), 45, dice.pick({0.0F, 90.0F, 33.0F})};
    Scene pieces = random;
    pieces.background = kClear;
    pieces.layers.clear();
    for (int k = 0; k < 4; ++k) {
      pieces.layers.push_back(
          layer_of(cut(vertices, {k, (k + 1) % 4, 4}), {instance}, random.layers[0].facing));
      pieces.layers.back().alpha = AlphaMode::kAdd;
    }
    Scene whole = pieces;
    whole.layers.resize(1);
    return same_pixels(render(pieces), render(whole, {.geometry = Geometry::kQuad}));
  });
}

TEST(Cutout, ARecordLimitsWhereTheMeshIsUsed) {
  // 64 texels over 8 pixels is level 3.
  const auto drawn = [](const Lossless& record) {
    Asset asset = cut(kCorners, {0, 1, 2});
    asset.lossless = record;
    return drawn_count(render_everywhere(filled_by(asset)));
  };
  EXPECT_EQ(drawn({.max_lod = 3}), 36);
  EXPECT_EQ(drawn({.max_lod = 2}), 64);
  EXPECT_EQ(drawn({.cutoff = 0.6, .max_lod = 3}), 64);
  EXPECT_EQ(drawn({.alpha = AlphaMode::kBlend, .max_lod = 3}), 64);
  EXPECT_EQ(drawn({.prepare = Prepare::kRaw, .max_lod = 3}), 64);
}

TEST(Counts, AQuadShadesItsDiagonalBlocksTwice) {
  // 16 blocks of 2x2, of which the 4 on the diagonal belong to both triangles.
  EXPECT_EQ(counts_of(filled_by(cut({}, {}))), (FragmentCounts{64, 64, 80, 64}));
  EXPECT_EQ(counts_of(filled_by(cut(kCorners, {0, 1, 2}))), (FragmentCounts{36, 36, 40, 36}));
}

TEST(Counts, OnlyTheLastHeedsDepth) {
  const Asset half = asset_of(painted(8, 8, [](int x, int) { return x < 2 ? kWhite : kClear; }), 8, 8);
  const Scene scene =
      pixel_scene(8, 8, {layer_of(cut({}, {}), {{{4, 0, 1}}}), layer_of(half, {{{4, 0, 0}}})});
  EXPECT_EQ(counts_of(scene), (FragmentCounts{128, 80, 160, 64}));
}

TEST(Counts, FragmentsAreThePixelsThatAnOpaqueBillboardDraws) {
  for_random_scenes(60, [](const Scene& random, Dice& /*dice*/) {
    Scene scene = random;
    scene.background = kClear;
    scene.layers.resize(1);
    scene.layers[0].instances.resize(1);
    scene.layers[0].alpha = AlphaMode::kTest;
    const auto passed = static_cast<std::uint64_t>(drawn_count(render(scene)));
    const FragmentCounts counts = counts_of(scene);
    scene.layers[0].cutoff = 0;
    const auto covered = static_cast<std::uint64_t>(drawn_count(render(scene)));
    // Another cutoff switches off a mesh with a record.
    const bool holds =
        counts.alpha_passed == passed && (scene.layers[0].asset->lossless || counts.fragments == covered);
    return testing::AssertionResult(holds) << counts.fragments << " and " << counts.alpha_passed
                                           << " against " << covered << " and " << passed;
  });
}

}  // namespace
}  // namespace placard::test
