#include <cmath>

#include "raster/texture/srgb.h"
#include "tests/support/pictures.h"

namespace placard::test {
namespace {

constexpr Color kGrey{200, 200, 200, 255};

/// A card that fills a frame of 16 by 16 pixels.
Scene card_scene(Image texture, Instance instance = {}) {
  Asset asset = asset_of(std::move(texture), 16, 16);
  asset.bottom = -8;
  instance.position = {8, 8, 0};
  return pixel_scene(16, 16, {layer_of(asset, {instance})});
}

Scene with_normal(Scene scene, Color normal) {
  Asset asset = *scene.layers[0].asset;
  asset.normal_texture = std::make_shared<Image>(1, 1, normal);
  scene.layers[0].asset = std::make_shared<Asset>(asset);
  return scene;
}

Color middle_of(const Scene& scene) { return render_everywhere(scene).at(8, 8); }

TEST(Light, IsAmbientPlusLambert) {
  Scene scene = card_scene(Image(1, 1, kGrey));
  // 200 * (0.2 + 0.8 * (1, 0.4, 0))
  scene.light = Light{{0, 3, 4}, {255, 102, 0, 255}, 1, grey(51)};
  EXPECT_EQ(middle_of(scene), (Color{200, 104, 40, 255}));
  scene.light->from = {0, 3, -4};
  EXPECT_EQ(middle_of(scene), grey(40));
  scene.light = Light{{0, 0, 1}, kWhite, 3, kBlack};
  EXPECT_EQ(middle_of(scene), kWhite);
  scene.layers[0].lit = false;
  EXPECT_EQ(middle_of(scene), kGrey);
}

TEST(Light, NormalsTurnAndMirrorWithTheBillboard) {
  // A red of 204 leans 0.6 to the right, which leaves 0.8 towards the viewer.
  const auto lit_from = [](const Vec3& from, const Instance& instance) {
    Scene scene = with_normal(card_scene(Image(1, 1, kGrey), instance), {204, 128, 0, 0});
    scene.light = Light{from, kWhite, 1, kBlack};
    return middle_of(scene).r;
  };
  EXPECT_EQ(lit_from({1, 0, 0}, {}), 120);
  EXPECT_EQ(lit_from({0, 0, 1}, {}), 160);
  EXPECT_EQ(lit_from({-1, 0, 0}, {}), 0);
  EXPECT_EQ(lit_from({-1, 0, 0}, {.scale_x = -1}), 120);
  EXPECT_EQ(lit_from({0, 0, 1}, {.scale_x = -1}), 160);
  EXPECT_EQ(lit_from({0, 1, 0}, {.roll = 90}), 120);
}

TEST(Fog, GrowsEvenlyWithDepthUpToItsAlpha) {
  // The card is 100 deep.
  Scene scene = card_scene(Image(1, 1, kGrey));
  for (const auto& [fog, level] : {std::pair(Fog{grey(100), 90, 130}, 175),
                                   {{grey(100), 100, 130}, 200},
                                   {{grey(100), 0, 50}, 100},
                                   {{grey(100, 51), 0, 50}, 180}}) {
    scene.fog = fog;
    EXPECT_EQ(middle_of(scene), grey(level));
  }
  scene.fog = Fog{kWhite, 90, 130};
  scene.background = kBlack;
  scene.layers[0].alpha = AlphaMode::kAdd;
  EXPECT_EQ(middle_of(scene), grey(150));
}

TEST(Srgb, TheCurveIsTheStandardOne) {
  for (int level = 11; level < 256; ++level) {
    const double light = std::pow((level / 255.0 + 0.055) / 1.055, 2.4);
    EXPECT_NEAR(raster::srgb_to_light(level / 255.0), light, 1e-14);
    EXPECT_EQ(raster::nearest_level(light), level);
  }
  EXPECT_NEAR(raster::srgb_to_light(16), std::pow(16.055 / 1.055, 2.4), 1e-9);
}

TEST(Srgb, EveryLevelComesBackUnchanged) {
  const Image levels = painted(16, 16, [](int x, int y) { return grey(16 * y + x); });
  Scene scene = card_scene(levels);
  scene.srgb = true;
  EXPECT_TRUE(same_pixels(render_everywhere(scene), levels));
  scene.layers.push_back(layer_of(asset_of(Image(1, 1, kBlack), 16, 16), {{{8, 0, 1}}}));
  scene.layers[1].alpha = AlphaMode::kAdd;
  EXPECT_TRUE(same_pixels(render_everywhere(scene), levels));
}

TEST(Srgb, HalfOfWhitesLightIs188) {
  const Image stripes = painted(32, 32, [](int x, int /*y*/) { return x % 2 == 0 ? kBlack : kWhite; });
  for (const Filter filter : {Filter::kBilinear, Filter::kTrilinear}) {
    Scene scene = card_scene(stripes);
    scene.layers[0].filter = filter;
    EXPECT_EQ(middle_of(scene), grey(128));
    scene.srgb = true;
    EXPECT_EQ(middle_of(scene), grey(188));
  }
  Scene blended = card_scene(Image(1, 1, grey(255, 128)));
  blended.layers[0].alpha = AlphaMode::kBlend;
  blended.background = kBlack;
  blended.srgb = true;
  EXPECT_EQ(middle_of(blended), grey(188));
}

TEST(CrossFade, MixesTheTwoNearestViewsByAngle) {
  // From +Z, with four views, a yaw of 0 sees exactly the last one.
  const auto seen_at = [](const Instance& instance) {
    Scene scene = card_scene(painted(4, 1, [](int x, int /*y*/) { return grey(40 + 60 * x); }), instance);
    Asset asset = *scene.layers[0].asset;
    asset.images = atlas_grid(4, 1);
    scene.layers[0].asset = std::make_shared<Asset>(asset);
    scene.layers[0].cross_fade = true;
    return middle_of(scene).r;
  };
  EXPECT_EQ(seen_at({}), 220);
  EXPECT_EQ(seen_at({.yaw = 22.5}), 205);
  EXPECT_EQ(seen_at({.yaw = 45}), 190);
  EXPECT_EQ(seen_at({.yaw = -22.5}), 175);
  EXPECT_EQ(seen_at({.yaw = -67.5}), 85);
  EXPECT_EQ(seen_at({.yaw = 45, .image = 1}), 100);
}

TEST(Supersampling, GivesEachPixelItsShareOfCover) {
  // The card spans x from 1.75 to 4.25.
  Scene scene = pixel_scene(6, 2, {layer_of(asset_of(Image(1, 1, kWhite), 2.5, 2), {{{3, 0, 0}}})});
  scene.supersample = 4;
  for (const Units units : {Units::kWorld, Units::kPixels}) {
    scene.layers[0].units = units;
    const Image image = render_everywhere(scene);
    EXPECT_EQ(image.at(0, 0), kClear);
    EXPECT_EQ(image.at(1, 0), grey(255, 64));
    EXPECT_EQ(image.at(2, 1), kWhite);
    EXPECT_EQ(image.at(4, 1), grey(255, 64));
  }
  scene.background = kBlack;
  EXPECT_EQ(render_everywhere(scene).at(1, 0), grey(64));
  scene.srgb = true;
  EXPECT_EQ(render_everywhere(scene).at(1, 0), grey(137));

  Image picture(6, 2);
  std::array<std::int32_t, 12> ids{};
  Renderer(scene).render(scene.cameras[0], picture.view(), {}, {.ids = {ids.data(), 6, 2, 6}});
  EXPECT_EQ(ids, (std::array{-1, -1, 0, 0, -1, -1, -1, -1, 0, 0, -1, -1}));
  EXPECT_EQ(Renderer(scene).count(scene.cameras[0]).fragments, 80U);
}

}  // namespace
}  // namespace placard::test
