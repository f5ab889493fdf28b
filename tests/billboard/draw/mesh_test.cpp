#include "tests/support/pictures.h"
#include "tests/support/random_scene.h"

namespace placard::test {
namespace {

/// Its front faces +Z, and uv runs from 0 to `repeats`.
MeshPart square(double side, Color color = kWhite, double z = 0, float repeats = 1) {
  return {.vertices = {{{0, 0, z}, {}, {0, 0}},
                       {{side, 0, z}, {}, {repeats, 0}},
                       {{side, side, z}, {}, {repeats, repeats}},
                       {{0, side, z}, {}, {0, repeats}}},
          .indices = {0, 1, 2, 0, 2, 3},
          .color = color};
}

Layer mesh_layer(std::vector<MeshPart> parts, const Instance& instance = {}) {
  return {.instances = {instance}, .mesh = std::make_shared<TriangleMesh>(TriangleMesh{std::move(parts)})};
}

Image drawn(std::vector<MeshPart> parts, const Instance& instance = {}) {
  return render_everywhere(pixel_scene(32, 32, {mesh_layer(std::move(parts), instance)}));
}

TEST(Meshes, FollowTheTopLeftRule) {
  // Every edge passes through pixel centres.
  EXPECT_EQ(drawn_bounds(drawn({square(4)}, {{0.5, 0.5, 0}})), (Rect{0, 27, 4, 4}));
  MeshPart half = square(4);
  half.indices.resize(3);
  EXPECT_EQ(drawn_count(drawn({half}, {{0.5, 0.5, 0}})), 6);
}

TEST(Meshes, CoverEachPixelOnceEvenAcrossTheNearPlane) {
  Dice dice(3);
  MeshPart ground{.color = {255, 255, 255, 100}, .alpha = MeshAlpha::kBlend};
  constexpr int kSide = 30;
  for (int k = 0; k < kSide * kSide; ++k) {
    const int row = k / kSide;
    ground.vertices.push_back({{k % kSide - 15 + dice.real(0, 0.4), 0, row - 15 + dice.real(0, 0.4)}});
    if (k % kSide == 0 || row == 0) continue;
    for (const int back : {kSide + 1, kSide, 0, kSide + 1, 0, 1}) ground.indices.push_back(k - back);
  }
  for (const double height : {0.1, 0.7, 3.0}) {
    Scene scene =
        lens_scene({0.3, height, 0.2}, {0.3 + height / 4, 0, 0.2 - height / 4}, {mesh_layer({ground})});
    std::get<LookAt>(scene.cameras[0]).near_plane = 0.01;
    EXPECT_TRUE(same_pixels(render_everywhere(scene), Image(100, 100, {255, 255, 255, 100}))) << height;
  }
}

TEST(Meshes, AreTurnedScaledAndMirroredByTheirInstance) {
  EXPECT_EQ(drawn_bounds(drawn({square(4)}, {.position = {16, 16, 0}, .scale_x = 2, .scale_y = 3})),
            (Rect{16, 4, 8, 12}));
  EXPECT_EQ(drawn_bounds(drawn({square(4)}, {.position = {16, 16, 0}, .roll = 90, .scale_x = 2})),
            (Rect{12, 8, 4, 8}));
  // A yaw of 60 takes +X to (0.5, 0, -0.87), and +Z to (0.87, 0, 0.5).
  EXPECT_EQ(drawn_bounds(drawn({square(8, kWhite, 8)}, {.position = {16, 16, 0}, .yaw = 60})),
            (Rect{23, 8, 4, 8}));
  MeshPart one_sided = square(4);
  one_sided.double_sided = false;
  EXPECT_EQ(drawn_bounds(drawn({one_sided}, {.position = {16, 16, 0}, .scale_x = -1})), (Rect{12, 12, 4, 4}));
  EXPECT_EQ(drawn_count(drawn({one_sided}, {.position = {16, 16, 0}, .yaw = 180})), 0);
}

TEST(Meshes, WrapTheirTextures) {
  MeshPart part = square(32, kWhite, 0, 2);
  part.texture =
      std::make_shared<Image>(painted(2, 1, [](int x, int /*y*/) { return x == 0 ? kBlack : kWhite; }));
  // A texel is 8 pixels, so pixel 16 lies 7/16 of the way from the third texel's centre back to the second's.
  for (const auto& [wrap, levels] : {std::pair(Wrap::kRepeat, std::array{112, 16}),
                                     {Wrap::kMirror, {255, 239}},
                                     {Wrap::kClamp, {255, 255}}}) {
    part.wrap.fill(wrap);
    const Image image = drawn({part});
    EXPECT_EQ(image.at(16, 5).r, levels[0]);
    EXPECT_EQ(image.at(20, 5).r, levels[1]);
  }
}

TEST(Meshes, InterpolateColoursAndHonourAlphaModes) {
  MeshPart part = square(32);
  part.vertices[0].color = part.vertices[3].color = {0, 255, 255, 0};
  // 255 * 8.5 / 32
  EXPECT_EQ(drawn({part}).at(8, 3), (Color{68, 255, 255, 255}));
  part.alpha = MeshAlpha::kBlend;
  EXPECT_EQ(drawn({part}).at(8, 3), (Color{68, 255, 255, 68}));
  part.alpha = MeshAlpha::kMask;
  part.cutoff = 0.75;
  EXPECT_EQ(drawn_bounds(drawn({part})), (Rect{24, 0, 8, 32}));
}

TEST(Meshes, SortBlendedTrianglesAndBreakTiesByTheFile) {
  for (const double side : {3.0, 32.0}) {
    EXPECT_EQ(drawn({square(side, kRed), square(side, kBlue)}).at(1, 30), kRed);
    MeshPart front = square(side, {255, 0, 0, 153}, 1);
    MeshPart back = square(side, kBlue);
    front.alpha = back.alpha = MeshAlpha::kBlend;
    EXPECT_EQ(drawn({front, back}).at(1, 30), (Color{153, 0, 102, 255}));
  }
}

TEST(Meshes, AreLitOnTheSideThatIsSeen) {
  MeshPart part = square(8, {200, 200, 200, 255});
  for (MeshVertex& vertex : part.vertices) vertex.normal = {0, 3, 4};
  const auto level_at = [&](Instance instance, const Vec3& from) {
    instance.position = {16, 12, 0};
    Scene scene = pixel_scene(32, 32, {mesh_layer({part}, instance)});
    scene.light = Light{from, kWhite, 1, kBlack};
    return render_everywhere(scene).at(instance.yaw == 0 ? 18 : 13, 18).r;
  };
  EXPECT_EQ(level_at({}, {0, 1, 0}), 120);
  EXPECT_EQ(level_at({.yaw = 180}, {0, 0, 1}), 160);
  EXPECT_EQ(level_at({.yaw = 180}, {0, 1, 0}), 0);
  // Stretching the mesh upward flattens its normal to (0, 1, 4).
  EXPECT_EQ(level_at({.scale_y = 3}, {0, 0, 1}), 194);
}

TEST(Meshes, HideBillboardsAndGiveWayToThemFarOff) {
  Layer both = mesh_layer({square(1, kBlue)});
  both.asset = std::make_shared<Asset>(asset_of(Image(10, 10, kRed), 2, 1));
  const auto seen_from = [&](double distance) {
    return render_everywhere(lens_scene({0, 0, distance}, {}, {both})).at(51, 48);
  };
  // The focal length is 50, so a texel is a pixel at 5.
  EXPECT_EQ(seen_from(4.99), kBlue);
  EXPECT_EQ(seen_from(5), kRed);
  both.mesh_within = 8;
  EXPECT_EQ(seen_from(7.99), kBlue);
  EXPECT_EQ(seen_from(8), kRed);

  const Layer card = layer_of(asset_of(Image(1, 1, kRed), 32, 32), {{{16, 0, 0}}});
  const Image image = render_everywhere(
      pixel_scene(32, 32, {card, mesh_layer({square(8, kBlue, 1), square(16, kGreen, -1)})}));
  EXPECT_EQ(image.at(4, 28), kBlue);
  EXPECT_EQ(image.at(12, 28), kRed);
}

TEST(Meshes, AreChecked) {
  MeshPart part = square(1);
  part.indices[4] = 4;
  EXPECT_TRUE(
      mentions(refusal([&] { drawn({part}); }), {"layers[0].mesh: parts[0].indices[4]", "out of range"}));
  EXPECT_TRUE(mentions(refusal([&] { drawn({}); }), {"no triangles"}));
  part = square(1);
  part.vertices[2].position.y = std::nan("");
  EXPECT_TRUE(mentions(refusal([&] { drawn({part}); }), {"vertices[2].position", "NaN"}));
}

TEST(Meshes, BlendWithOtherLayersByTheDepthAtEachPixel) {
  // The glass leans from z = -4 to 4, so it is behind the sprite on the left, and before it on the right.
  MeshPart glass = square(32, {0, 0, 255, 204});
  glass.alpha = MeshAlpha::kBlend;
  for (MeshVertex& vertex : glass.vertices) vertex.position.z = vertex.position.x / 4 - 4;
  for (const double z : {-1, 1}) {
    Layer sprite = layer_of(asset_of(Image(1, 1, {255, 0, 0, 204}), 32, 32), {{{16, 0, z}}});
    sprite.alpha = AlphaMode::kBlend;
    Scene scene = pixel_scene(32, 32, {mesh_layer({glass}), sprite});
    scene.background = kBlack;
    EXPECT_TRUE(same_pixels(render_everywhere(scene), painted(32, 32, [&](int x, int) {
                              return x < 16 + 4 * z ? Color{204, 0, 41, 255} : Color{41, 0, 204, 255};
                            })));
  }
}

TEST(Meshes, ALargerInstanceIsAMeshFromFartherAway) {
  Layer layer = mesh_layer({square(1, kGreen)});
  // Its texels are an eighth of a unit, and so a pixel each from 6.25 away.
  layer.asset = std::make_shared<Asset>(asset_of(Image(16, 16, kRed), 2, 2));
  const auto color = [&](float scale) {
    layer.instances[0].scale_x = layer.instances[0].scale_y = scale;
    return render_everywhere(lens_scene({0, 0, 12}, {}, {layer})).at(51, 48);
  };
  EXPECT_EQ(color(1), kRed);
  EXPECT_EQ(color(2), kGreen);
}

}  // namespace
}  // namespace placard::test
