#include "placard/bake.h"

#include <numbers>

#include "base/vectors.h"
#include "placard/files.h"
#include "tests/support/pictures.h"
#include "tests/support/program.h"
#include "tests/support/random_scene.h"

namespace placard::test {
namespace {

/// A lopsided crown of two-sided leaves.
TriangleMesh bush(const Vec3& place = {}) {
  Dice dice(5);
  MeshPart part;
  for (int leaf = 0; leaf < 60; ++leaf) {
    const Vec3 centre = place + dice.point(1) + Vec3{0.5, 2, 0};
    Color color = dice.color();
    for (int corner = 0; corner < 3; ++corner) {
      part.indices.push_back(part.vertices.size());
      part.vertices.push_back({.position = centre + dice.point(0.8), .color = color});
    }
  }
  return {{part}};
}

TEST(Bake, TheBillboardLooksLikeItsMeshFromEachBakedAngle) {
  const auto mesh = std::make_shared<TriangleMesh>(bush());
  const auto asset = std::make_shared<Asset>(bake(*mesh, {.views = 6, .size = 256}).asset);
  ASSERT_EQ(asset->images.size(), 6U);
  EXPECT_TRUE(asset->lossless && asset->vertices.size() <= 8);
  for (int view = 0; view < 6; ++view) {
    const double azimuth = view * std::numbers::pi / 3;
    const Vec3 target{0, asset->bottom + *asset->height / 2, 0};
    const LookAt camera{.eye = target + Vec3{std::cos(azimuth), 0, -std::sin(azimuth)} * 20,
                        .target = target,
                        .ortho_height = *asset->height};
    for (const Vec3& from : {Vec3{1, 1, 0.3}, Vec3{-1, 0.2, -1}}) {
      Scene scene{256,
                  static_cast<int>(std::lround(asset->images[0].w * asset->texture->height())),
                  kClear,
                  {camera},
                  {{.instances = {{}}, .mesh = mesh}},
                  Light{from},
                  {},
                  true,
                  3};
      const Image of_mesh = render(scene);
      scene.layers = {{asset, {{}}}};
      const Image of_billboard = render(scene);
      double both = 0;
      double either = 0;
      double error = 0;
      for (std::size_t k = 0; k < of_mesh.pixels().size(); ++k) {
        const Color a = of_mesh.pixels()[k];
        const Color b = of_billboard.pixels()[k];
        both += std::min(a.a, b.a);
        either += std::max(a.a, b.a);
        error += std::min(a.a, b.a) * (std::abs(a.r - b.r) + std::abs(a.g - b.g) + std::abs(a.b - b.b)) / 3.0;
      }
      EXPECT_GT(both / either, 0.95) << view;
      EXPECT_LT(error / both, 6) << view;
    }
  }
}

TEST(Bake, NormalsAreInTheBillboardsFrame) {
  // From +X, the billboard's right is -Z.
  MeshPart wall{.vertices = {{{0, 0, 1}}, {{0, 0, -1}}, {{0, 2, -1}}, {{0, 2, 1}}},
                .indices = {0, 1, 2, 0, 2, 3},
                .color = {10, 120, 230, 255}};
  for (MeshVertex& vertex : wall.vertices) vertex.normal = {0.64F, 0.48F, -0.6F};
  const Asset asset = bake({{wall}}, {.views = 1, .size = 36, .vertices = 0}).asset;
  EXPECT_EQ(asset.texture->at(16, 16), wall.color);
  EXPECT_EQ(asset.texture->at(0, 0), (Color{10, 120, 230, 0}));
  EXPECT_EQ(asset.normal_texture->at(16, 16), (Color{204, 189, 209, 255}));
  // The wall is 32 texels, with 2 on each side.
  EXPECT_EQ(asset.width, 2.25);
  EXPECT_EQ(asset.bottom, -0.125);
}

TEST(Bake, AMeshFarFromItsOriginIsCentred) {
  const Baked near = bake(bush(), {.size = 32});
  EXPECT_EQ(near.pivot, Vec3{});
  const Baked far = bake(bush({500000, 300, 0}), {.size = 32});
  EXPECT_LT(length(far.pivot - Vec3{500000.5, 300.4, 0}), 0.5);
  EXPECT_LE(*far.asset.width, *near.asset.width);
  EXPECT_TRUE(mentions(far.remarks.at(0), {"centred"}));
}

using BakeCommand = ProgramTest;

TEST_F(BakeCommand, WritesAnAssetAndAContactSheet) {
  folder.write("tent.obj", "v -1 0 -1\nv 1 0 -1\nv 0 0 1\nv 0 2 0\nf 1 4 2\nf 2 4 3\nf 3 4 1\n");
  ASSERT_EQ(run("bake tent.obj -o tent.json --views 4 --size 64"), 0) << err;
  const Asset asset = load_asset(folder / "tent.json");
  EXPECT_EQ(asset.images.size(), 4U);
  EXPECT_EQ(*asset.texture,
            *bake(load_mesh(folder / "tent.obj"), {.views = 4, .size = 64, .threads = 1}).asset.texture);
  EXPECT_EQ(asset.normal_texture->width(), asset.texture->width());
  EXPECT_GT(load_image(folder / "tent_placard_sheet.png").width(), 1000);

  folder.write("floor.obj", "v -1 0 -1\nv 1 0 -1\nv 0 0 1\nf 1 2 3\n");
  EXPECT_EQ(run("bake floor.obj -o floor.json"), 2);
  EXPECT_TRUE(mentions(err, {"floor.obj", "shows nothing"}));
  EXPECT_FALSE(std::filesystem::exists(folder / "floor.json"));
  EXPECT_EQ(run("cutout tent.obj -o other.json"), 2);
  EXPECT_TRUE(mentions(err, {"placard bake"}));
}

TEST(Bake, ManyViewsFitOnAContactSheet) {
  const TriangleMesh mesh{{{{{{-1, 0, 0}}, {{1, 0, 1}}, {{0, 0.1, -1}}}, {0, 1, 2}}}};
  const Baked baked = bake(mesh, {.views = 121, .size = 16, .vertices = 0});
  EXPECT_NEAR(contact_sheet(mesh, baked).width(), 11 * 504, 1);
}

}  // namespace
}  // namespace placard::test
