#include <cmath>

#include "billboard/cutout/geometry.h"
#include "placard/cutout.h"
#include "tests/support/pictures.h"
#include "tests/support/random_scene.h"

namespace placard::test {
namespace {

Asset sprite(int width, int height, const std::function<bool(int, int)>& opaque) {
  return asset_of(painted(width, height, [&](int x, int y) { return opaque(x, y) ? kWhite : kClear; }), 1, 1);
}

double area(const Asset& asset, int vertices, CutoutShape shape = CutoutShape::kAny) {
  return mesh_area(make_cutout(asset, {.vertices = vertices, .shape = shape, .use = {.max_lod = 0}}).asset);
}

/// Islands, holes, single texels, and art on the border, with hard or soft edges.
Image random_art(Dice& dice, int width, int height) {
  if (dice.one_in(3)) return random_texture(dice, width, height);
  Image art = painted(width, height, [&](int, int) {
    return Color{dice.byte(), dice.byte(), dice.byte(), 0};
  });
  for (int shapes = dice.whole(1, 9); shapes > 0; --shapes) {
    const int x = dice.whole(0, width - 1);
    const int y = dice.whole(0, height - 1);
    const double radius = dice.pick({0.0, 0.1, 0.2, 0.4}) * std::min(width, height);
    const double hole = dice.pick({0.0, 0.7}) * radius;
    const auto alpha = dice.pick<std::uint8_t>({255, 255, 255, 130, 1, 0});
    for (int k = 0; k < width * height; ++k) {
      const int row = k / width;
      const double distance = std::hypot(k % width - x, row - y);
      if (distance <= radius && distance >= hole) art.pixels()[k].a = alpha;
    }
  }
  return art;
}

testing::AssertionResult is_sound(const CutoutMesh& mesh, int vertices) {
  if (std::ssize(mesh.vertices) > vertices)
    return testing::AssertionFailure() << mesh.vertices.size() << " vertices";
  std::vector<cutout::Loop> triangles(mesh.indices.size() / 3);
  for (std::size_t k = 0; k < mesh.indices.size(); ++k)
    triangles[k / 3].push_back({mesh.vertices[mesh.indices[k]][0], mesh.vertices[mesh.indices[k]][1]});
  // Two triangles are apart if a side of one has the other wholly on its right.
  const auto parts = [](const cutout::Loop& a, const cutout::Loop& b) {
    for (std::size_t k = 0; k < 3; ++k) {
      if (std::all_of(b.begin(), b.end(),
                      [&](cutout::Point point) { return turn(a[k], after(a, k), point) <= 0; }))
        return true;
    }
    return false;
  };
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    if (area_of(triangles[i]) <= 0)
      return testing::AssertionFailure() << "triangle " << i << " is flat or clockwise";
    for (std::size_t j = 0; j < i; ++j) {
      if (!parts(triangles[i], triangles[j]) && !parts(triangles[j], triangles[i]))
        return testing::AssertionFailure() << "triangles overlap";
    }
  }
  return testing::AssertionSuccess();
}

TEST(MakeCutout, RendersExactlyAsTheQuadDoes) {
  int saved = 0;
  for (int seed = 0; seed < scaled(40); ++seed) {
    Dice dice(seed);
    Scene scene = random_scene(seed);
    scene.layers.resize(1);
    Layer& layer = scene.layers[0];
    Asset asset = *layer.asset;
    asset.texture =
        std::make_shared<Image>(random_art(dice, dice.pick({3, 37, 64, 150}), dice.pick({2, 50, 64, 256})));
    if (dice.one_in(2)) asset.images.resize(1);
    if (dice.one_in(2)) asset.images[0] = {};
    for (Instance& instance : layer.instances) instance.image = std::min(instance.image, 0);
    CutoutOptions options{dice.pick({4, 5, 8, 8, 13, 32}),
                          dice.pick({CutoutShape::kAny, CutoutShape::kAny, CutoutShape::kConvex}),
                          dice.one_in(4),
                          {layer.cutoff, layer.alpha}};
    if (dice.one_in(3)) options.use.max_lod = dice.whole(0, 9);
    const Asset cut = make_cutout(asset, options).asset;
    for (std::size_t image = 0; image < cut.images.size(); ++image)
      EXPECT_TRUE(is_sound(cut.mesh_of(image), options.vertices)) << "seed " << seed;
    EXPECT_EQ(audit_cutout(cut, options.use).lossless_to, cut.lossless->max_lod) << "seed " << seed;

    layer.asset = std::make_shared<Asset>(cut);
    for (int k = 0; k < 12; ++k) {
      const auto scale = static_cast<float>(dice.pick({0.5, 2.0, 8.0, 20.0}));
      layer.instances.push_back(
          {dice.point(4), 30.0F * static_cast<float>(k), 17.0F * static_cast<float>(k), scale, scale});
    }
    const Image quad = render(scene, {.geometry = Geometry::kQuad, .reference = true});
    EXPECT_TRUE(same_pixels(render(scene, {.reference = true}), quad)) << "seed " << seed;
    EXPECT_TRUE(same_pixels(render(scene, {.skip_empty = false}), quad)) << "seed " << seed;
    const auto fragments = [&](Geometry geometry) {
      return Renderer(scene, {.geometry = geometry}).count(scene.cameras[0]).fragments;
    };
    saved += fragments(Geometry::kCutout) < fragments(Geometry::kQuad) ? 1 : 0;
  }
  EXPECT_GT(saved, scaled(40) / 3);
}

TEST(MakeCutout, FindsShapesWhoseAreasAreKnown) {
  // The margin for rounding adds a cell of 1/500 all round.
  const Asset ell = sprite(100, 100, [](int x, int y) { return x < 20 || y >= 80; });
  EXPECT_NEAR(area(ell, 6), 0.36, 0.005);
  EXPECT_NEAR(area(ell, 6, CutoutShape::kConvex), 0.68, 0.005);
  EXPECT_EQ(area(ell, 6, CutoutShape::kBox), 1);
  const Asset two_squares =
      sprite(100, 100, [](int x, int y) { return (x < 20 && y < 20) || (x >= 70 && y >= 70); });
  EXPECT_NEAR(area(two_squares, 8), 0.13, 0.003);
  const Asset frame =
      sprite(100, 100, [](int x, int y) { return std::max(std::abs(x - 49.5), std::abs(y - 49.5)) > 40; });
  EXPECT_NEAR(area(frame, 8), 0.36, 0.012);
  // The largest hexagon in a round hole of radius 0.4 has 0.416 of the square.
  const Asset porthole =
      sprite(250, 250, [](int x, int y) { return std::hypot(x - 124.5, y - 124.5) > 100; });
  EXPECT_NEAR(area(porthole, 10), 1 - 0.416, 0.012);
}

TEST(MakeCutout, CoversWhatFilteringSpreads) {
  // One texel of 10 by 10. Tested, its square can show; blended, all within a texel of its centre.
  const Asset dot = sprite(10, 10, [](int x, int y) { return x == 4 && y == 4; });
  const auto box = [&](const CutoutUse& use) {
    return std::sqrt(mesh_area(make_cutout(dot, {.shape = CutoutShape::kBox, .use = use}).asset));
  };
  EXPECT_NEAR(box({.max_lod = 0}), 0.1, 0.01);
  EXPECT_NEAR(box({.cutoff = 0.25, .max_lod = 0}), 0.15, 0.01);
  EXPECT_NEAR(box({.alpha = AlphaMode::kBlend, .max_lod = 0}), 0.2, 0.01);
  EXPECT_NEAR(box({.alpha = AlphaMode::kBlend, .max_lod = 1}), 0.4, 0.02);
}

TEST(MakeCutout, RecordsTheLevelThatIs32TexelsTall) {
  for (const auto& [height, level] : {std::pair(8, 0), {32, 0}, {64, 1}, {500, 4}})
    EXPECT_EQ(make_cutout(sprite(4, height, [](int x, int) { return x == 1; })).asset.lossless->max_lod,
              level);
}

TEST(MakeCutout, AMeshForEachImageIsSmaller) {
  Asset asset = sprite(200, 100, [](int x, int y) { return x < 100 ? y < 50 : x < 150; });
  asset.images = atlas_grid(2, 1);
  const CutoutUse use{.max_lod = 0};
  EXPECT_NEAR(mesh_area(make_cutout(asset, {.use = use}).asset), 0.75, 0.005);
  const Asset each = make_cutout(asset, {.per_image = true, .use = use}).asset;
  EXPECT_EQ(each.meshes.size(), 2U);
  EXPECT_NEAR(mesh_area(each), 0.5, 0.005);
}

TEST(MakeCutout, RemarksOnBlankAndSolidImages) {
  const Cutout blank = make_cutout(sprite(8, 8, [](int, int) { return false; }));
  EXPECT_LT(mesh_area(blank.asset), 1e-6);
  EXPECT_EQ(blank.asset.indices.size(), 3U);
  EXPECT_TRUE(mentions(blank.remarks.at(0), {"fully transparent"}));
  const Cutout solid = make_cutout(sprite(8, 8, [](int, int) { return true; }));
  EXPECT_EQ(mesh_area(solid.asset), 1);
  EXPECT_EQ(solid.asset.vertices.size(), 4U);
  EXPECT_TRUE(mentions(solid.remarks.at(0), {"opaque", "the quad"}));
  EXPECT_TRUE(
      mentions(refusal([&] { make_cutout(solid.asset, {.vertices = 65}); }), {"vertices", "4 to 64"}));
}

TEST(MeshesForEachImage, AreDrawnAlikeEverywhere) {
  for_random_scenes(30, [](const Scene& plain, Dice& dice) {
    const Scene scene = with_a_mesh_for_each_image(plain, dice);
    const Image reference = render(scene, {.reference = true});
    for (const Isa isa : supported_isas()) {
      if (auto same = same_pixels(render(scene, {.isa = isa, .skip_empty = dice.one_in(2)}), reference);
          !same)
        return same;
    }
    return testing::AssertionSuccess();
  });
}

TEST(MeshesForEachImage, GoWithTheirImages) {
  Asset asset = asset_of(Image(2, 1, kRed), 4, 4);
  asset.images = atlas_grid(2, 1);
  asset.meshes = {{{{0, 0}, {0.5, 0}, {0.5, 1}, {0, 1}}, {0, 1, 2, 0, 2, 3}},
                  {{{0, 0}, {1, 0}, {1, 0.25}, {0, 0.25}}, {0, 1, 2, 0, 2, 3}}};
  const auto bounds = [&](int image) {
    return drawn_bounds(
        render_everywhere(pixel_scene(4, 4, {layer_of(asset, {{.position = {2, 0, 0}, .image = image}})})));
  };
  EXPECT_EQ(bounds(0), (Rect{0, 0, 2, 4}));
  EXPECT_EQ(bounds(1), (Rect{0, 3, 4, 1}));
  asset.meshes.pop_back();
  EXPECT_TRUE(mentions(refusal([&] { bounds(0); }), {"meshes", "each of the 2 images"}));
}

}  // namespace
}  // namespace placard::test
