// The shortcuts that flat scenes take, which other random scenes seldom reach: stamps, ties in depth, long
// thin quads, and buffers that are kept from one frame to the next.

#include "base/vectors.h"
#include "tests/support/pictures.h"
#include "tests/support/random_scene.h"

namespace placard::test {
namespace {

using testing::AssertionResult;

Layer random_sprites(Dice& dice, int width, int height) {
  const int frames = dice.pick({1, 1, 3});
  const int across = dice.pick({1, 3, 8, 25});
  const int down = dice.pick({2, 8, 41});
  Image texture = random_texture(dice, frames * across, down);
  if (dice.one_in(3)) {
    for (Color& texel : texture.pixels()) texel.a = texel.a > 20 ? 255 : 0;
  }
  const double scale = dice.pick({1.0, 1.0, 1.0, 0.5, 2.0, 1.37});
  Asset asset = asset_of(std::move(texture), across * scale, down * scale);
  asset.images = atlas_grid(frames, 1);
  asset.prepare = dice.pick({Prepare::kClean, Prepare::kRaw});
  asset.cutoff = dice.pick({0.5, 0.5, 0.1, 0.0});
  if (dice.one_in(3)) {
    asset.vertices = {{0.25, 0}, {1, 0.125}, {0.75, 1}, {0, 0.5}};
    asset.indices = {0, 1, 2, 0, 2, 3};
  }

  const int depths = dice.pick({1, 1, 3, 40});
  const bool tinted = dice.one_in(2);
  const int strays = dice.pick({4, 1000});
  std::vector<Instance> instances(dice.pick({30, 300}));
  for (Instance& instance : instances) {
    instance.position = {dice.whole(-10, width + 10) + across % 2 / 2.0, 1.0 * dice.whole(-30, height),
                         dice.whole(0, depths - 1) / -16.0};
    instance.image = dice.whole(0, frames - 1);
    if (tinted) instance.tint = dice.color();
    if (dice.one_in(strays))
      instance.position.x += dice.pick({0.5, 0.3, 0x1p-12, 0x1p-24, 0x1p-30, -0x1p-40});
    if (dice.one_in(strays)) instance.roll = dice.pick({90.0F, 180.0F, 17.0F});
    if (dice.one_in(strays)) instance.scale_x = dice.pick({-1.0F, 0.0F, 2.0F});
  }
  Layer layer = layer_of(asset, std::move(instances));
  layer.units = Units::kPixels;
  layer.snap = dice.one_in(3);
  layer.filter = dice.pick({Filter::kTrilinear, Filter::kBilinear, Filter::kNearest});
  layer.alpha = dice.pick({AlphaMode::kTest, AlphaMode::kBlend, AlphaMode::kBlend, AlphaMode::kAdd});
  layer.on_top = dice.one_in(8);
  return layer;
}

/// Draws each region in turn with one renderer for each instruction set.
AssertionResult regions_match_reference(const Scene& scene, const std::vector<Rect>& regions) {
  const Image reference = render(scene, {.reference = true});
  for (const Isa isa : supported_isas()) {
    Renderer renderer(scene, {.threads = 1, .isa = isa});
    for (const Rect& region : regions) {
      Image picture(region.width, region.height, kGreen);
      renderer.render(scene.cameras[0], picture.view(), region);
      if (auto result = same_pixels(picture, cropped(reference, region)); !result)
        return result << " on " << name_of(isa) << " in " << region;
    }
  }
  return testing::AssertionSuccess();
}

TEST(Sprites, RecurringOnesMatchTheReferenceFrameAfterFrame) {
  for (int seed = 0; seed < scaled(60); ++seed) {
    Dice dice(seed);
    const int width = dice.pick({41, 96, 270});
    const int height = dice.pick({30, 64, 135});
    Scene scene = pixel_scene(width, height, {});
    for (int k = dice.pick({1, 1, 2, 3}); k > 0; --k)
      scene.layers.push_back(random_sprites(dice, width, height));
    scene.background = dice.color();
    scene.background.a = dice.pick<std::uint8_t>({0, 100, 255, 255});
    if (dice.one_in(6)) scene.background_image = std::make_shared<Image>(random_texture(dice, width, height));
    if (dice.one_in(8)) scene.supersample = 2;
    // This leaves no room for stamps.
    if (seed % 10 == 0) scene.max_threads = 1;
    if (dice.one_in(8))
      scene.cameras = {LookAt{.eye = {0, 0, 150}, .target = {width / 2.0, height / 2.0, 0}}};
    if (auto& camera = std::get<LookAt>(scene.cameras[0]); dice.one_in(4)) {
      // These pass exactly through some of the sprites.
      camera.near_plane = camera.eye.z + dice.pick({0.0, 1 / 16.0});
      camera.far_plane = camera.eye.z + 2 / 16.0;
    }
    const Rect whole{0, 0, width, height};
    const Rect part{dice.whole(0, 9), dice.whole(0, 9), dice.whole(1, width - 9), dice.whole(1, height - 9)};
    ASSERT_TRUE(regions_match_reference(scene, {part, whole, part})) << "seed " << seed;
  }
}

TEST(Sprites, SnappedOnesMatchTheReferenceAtAnyZoomAndBearing) {
  for (int seed = 0; seed < scaled(20); ++seed) {
    Dice dice(seed);
    Scene scene = pixel_scene(150, 90, {random_sprites(dice, 150, 90), random_sprites(dice, 150, 90)});
    const double zoom = dice.pick({0.37, 1.0, 9.55, 3000.0});
    const Vec3 origin = Vec3{1, 2, 0} * dice.pick({0.0, 6e6});
    for (Layer& layer : scene.layers) {
      layer.snap = true;
      for (Instance& instance : layer.instances) instance.position = origin + instance.position * zoom;
    }
    const Vec3 middle = origin + Vec3{75, 45, 0} * zoom;
    scene.cameras = {LookAt{.eye = middle + Vec3{0, dice.pick({0.0, -50.0}) * zoom, 100 * zoom},
                            .target = middle,
                            .up = Vec3{dice.pick({0.0, 0.7}), 1, 0},
                            .ortho_height = 90 * zoom}};
    ASSERT_TRUE(regions_match_reference(scene, {{0, 0, 150, 90}, {0, 0, 150, 90}})) << "seed " << seed;
  }
}

TEST(Sprites, MoreKindsThanThereIsRoomForMatchTheReference) {
  Dice dice(1);
  const Image texture = random_texture(dice, 16, 16);
  // Large sprites use up the room for samples, and small ones the number of stamps.
  for (const auto [side, kinds, copies] : {std::array{90, 12, 7}, {3, 1200, 40}}) {
    std::vector<Instance> instances;
    for (int k = 0; k < kinds * copies; ++k) {
      const int kind = k % kinds;
      const float scale = 1 + static_cast<float>(kind) / static_cast<float>(20 * kinds);
      instances.push_back({.position = {1.0 * dice.whole(50, 500), 1.0 * dice.whole(0, 20), 0},
                           .scale_x = scale,
                           .tint = {255, 255, 255, 40}});
    }
    Scene scene = pixel_scene(550, 120, {layer_of(asset_of(texture, side, side), instances)});
    scene.layers[0].alpha = AlphaMode::kBlend;
    const Rect whole{0, 0, 550, 120};
    EXPECT_TRUE(regions_match_reference(scene, {whole, whole, whole}));
  }
}

TEST(Sprites, OneJustOutsideTheRegionIsNotDrawn) {
  for (const AlphaMode alpha : {AlphaMode::kTest, AlphaMode::kBlend, AlphaMode::kAdd}) {
    const std::vector<Instance> instances(20, {{7, 2, 0}});
    Scene scene = pixel_scene(12, 6, {layer_of(asset_of(Image(2, 2, kRed), 2, 2), instances)});
    scene.layers[0].alpha = alpha;
    scene.background = kBlack;
    Renderer renderer(scene);
    Image picture(7, 6);
    // The sprite's first column is 6, which shares a block with columns 4 and 5.
    EXPECT_TRUE(renderer.render(scene.cameras[0], picture.view(), Rect{0, 0, 7, 6}));
    EXPECT_FALSE(renderer.render(scene.cameras[0], picture.view().part({0, 0, 6, 6}), Rect{0, 0, 6, 6}));
  }
}

TEST(Sprites, LongThinOnesMatchTheReference) {
  for (int seed = 0; seed < scaled(20); ++seed) {
    Dice dice(seed);
    std::vector<Instance> instances(30);
    for (Instance& instance : instances) {
      instance.position = {dice.real(-100, 600), dice.real(-100, 300), dice.real(-1, 0)};
      instance.roll = static_cast<float>(dice.one_in(4) ? 45 * dice.whole(0, 7) + dice.pick({0.0, 0.01})
                                                        : dice.real(0, 360));
      instance.scale_x = dice.pick({0.01F, 0.5F, 1.0F, 3.0F});
      instance.scale_y = dice.pick({0.1F, 1.0F, 100.0F});
    }
    Scene scene = pixel_scene(530, 200, {layer_of(asset_of(Image(2, 8, grey(200, 160)), 1, 700), instances)});
    scene.layers[0].alpha = dice.pick({AlphaMode::kTest, AlphaMode::kBlend});
    ASSERT_TRUE(regions_match_reference(scene, {{0, 0, 530, 200}, {251, 60, 40, 90}})) << "seed " << seed;
  }
}

TEST(Sprites, APictureTooLargeForTheCachesIsWrittenAlike) {
  Dice dice(3);
  Scene scene = pixel_scene(301, 70, {random_sprites(dice, 301, 70)});
  scene.layers[0].on_top = false;
  const Image reference = render(scene, {.reference = true});
  ASSERT_GT(drawn_count(reference), 100);
  // An odd stride gives the rows every alignment.
  constexpr int kStride = 65537;
  std::vector<Color> memory(std::size_t{kStride} * 70, kGreen);
  const ImageView view{&memory[1], 301, 70, kStride};
  for (const Isa isa : supported_isas()) {
    Renderer(scene, {.isa = isa}).render(scene.cameras[0], view);
    EXPECT_TRUE(same_pixels(painted(301, 70, [&](int x, int y) { return view.row(y)[x]; }), reference));
    for (int y = 0; y < 70; ++y) {
      EXPECT_EQ(view.row(y)[-1], kGreen);
      EXPECT_EQ(view.row(y)[301], kGreen);
      std::fill_n(view.row(y), 301, kGreen);
    }
  }
}

}  // namespace
}  // namespace placard::test
