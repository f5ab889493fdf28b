#include <cmath>

#include "tests/support/pictures.h"
#include "tests/support/random_scene.h"

namespace placard::test {
namespace {

constexpr float kFar = std::numeric_limits<float>::infinity();

Layer square(Color color, const Vec3& position, double side = 4) {
  return layer_of(asset_of(Image(1, 1, color), side, side), {{position}});
}

/// A picture with its depths and ids, which can be drawn over in place.
struct Buffers {
  Image color;
  std::vector<float> depth = std::vector<float>(color.pixels().size(), kFar);
  std::vector<std::int32_t> ids = std::vector<std::int32_t>(color.pixels().size());

  void draw(const Scene& scene, const RenderOptions& options = {}) {
    const PixelView<float> depths{depth.data(), color.width(), color.height(), color.width()};
    Renderer(scene, options)
        .render(scene.cameras[0], color.view(), {},
                {depths, {ids.data(), color.width(), color.height(), color.width()}}, {color.view(), depths});
  }
};

TEST(Backdrop, ItsDepthHidesAllThatIsNoNearer) {
  Scene scene = pixel_scene(5, 1, {square(kRed, {2.5, 0, 0}, 5)});
  const auto own = static_cast<float>(std::get<LookAt>(scene.cameras[0]).eye.z);
  Buffers buffers{Image(5, 1, kBlue), {own - 1, own, own + 1, kFar, std::nanf("")}};
  buffers.draw(scene);
  EXPECT_EQ(buffers.color, painted(5, 1, [](int x, int) { return x < 2 ? kBlue : kRed; }));
  EXPECT_EQ(buffers.depth, (std::vector{own - 1, own, own, own, own}));
  EXPECT_EQ(buffers.ids, (std::vector{-1, -1, 0, 0, 0}));

  scene.layers[0].alpha = AlphaMode::kBlend;
  scene.layers[0].instances[0].tint.a = 51;
  buffers = {Image(5, 1, kBlue), {0, kFar, kFar, kFar, kFar}};
  buffers.draw(scene);
  EXPECT_EQ(buffers.color.at(0, 0), kBlue);
  EXPECT_EQ(buffers.color.at(1, 0), (Color{51, 0, 204, 255}));
}

TEST(Backdrop, ABackgroundImageShowsWhereNothingIsDrawn) {
  Scene scene = pixel_scene(300, 8, {square(kRed, {2, 0, 0})});
  const auto ground = [](int x, int y) {
    return Color{static_cast<std::uint8_t>(x), static_cast<std::uint8_t>(y), 7, 255};
  };
  scene.background_image = std::make_shared<Image>(painted(300, 8, ground));
  const Image expected = painted(300, 8, [&](int x, int y) { return x < 4 && y >= 4 ? kRed : ground(x, y); });
  for (const int samples : {1, 3}) {
    scene.supersample = samples;
    EXPECT_TRUE(same_pixels(render_everywhere(scene), expected));
    EXPECT_TRUE(same_pixels(render(scene, {}, Rect{2, 3, 290, 4}), cropped(expected, {2, 3, 290, 4})));
  }
  scene.width = 299;
  EXPECT_TRUE(mentions(refusal([&] { render(scene); }), {"background_image", "300x8", "299x8"}));
}

TEST(Markers, ALayerOnTopCoversNearerOnesAndKeepsItsIds) {
  Scene scene =
      pixel_scene(8, 1, {square(kRed, {4, 0, -5}), square(kGreen, {2, 0, 0}), square(kBlue, {2, 0, 1})});
  scene.layers[0].on_top = true;
  scene.layers[2].alpha = AlphaMode::kBlend;
  Buffers buffers{Image(8, 1)};
  buffers.draw(scene);
  EXPECT_EQ(buffers.color, painted(8, 1, [](int x, int) { return x < 2 ? kBlue : x < 6 ? kRed : kClear; }));
  EXPECT_EQ(buffers.ids, (std::vector{1, 1, 0, 0, 0, 0, -1, -1}));
  EXPECT_EQ(buffers.depth[2] - buffers.depth[0], 5);
  EXPECT_EQ(Renderer(scene).count(scene.cameras[0]).fragments, 12U);
}

TEST(Markers, TheAnchorLiesAtThePositionAndRollTurnsAboutIt) {
  Asset asset = asset_of(Image(1, 1, kRed), 8, 4);
  asset.bottom = 3;
  Scene scene = pixel_scene(40, 40, {layer_of(asset, {{{20, 20, 0}}})});
  scene.layers[0].anchor = {0.25, 1};
  EXPECT_EQ(drawn_bounds(render_everywhere(scene)), (Rect{18, 20, 8, 4}));
  scene.layers[0].instances[0].roll = 90;
  EXPECT_EQ(drawn_bounds(render_everywhere(scene)), (Rect{20, 14, 4, 8}));
  scene.layers[0].anchor = {12, 41};
  EXPECT_TRUE(mentions(refusal([&] { render(scene); }), {"anchor", "from -4 to 4"}));
}

TEST(Backdrop, EveryPathMatchesTheReference) {
  for_random_scenes(80, [](const Scene& plain, Dice& dice) {
    Scene scene =
        dice.one_in(2) ? with_colors_and_frames(plain, dice) : with_meshes(with_shading(plain, dice), dice);
    for (Layer& layer : scene.layers) {
      layer.on_top = dice.one_in(3);
      if (!layer.mesh && dice.one_in(2)) layer.anchor = {dice.real(-2, 3), dice.real(-2, 3)};
    }
    Buffers start{random_texture(dice, scene.width, scene.height)};
    for (std::size_t k = 0; k < start.depth.size(); ++k)
      start.depth[k] = k % 64 < 40 ? static_cast<float>(dice.real(-1, 30)) : kFar;
    Buffers reference = start;
    reference.draw(scene, {.reference = true});
    for (const Isa isa : supported_isas()) {
      Buffers fast = start;
      fast.draw(scene, {.threads = dice.pick({1, 3}), .isa = isa});
      if (auto result = same_pixels(fast.color, reference.color); !result)
        return result << " on " << name_of(isa);
      if (fast.ids != reference.ids || fast.depth != reference.depth)
        return testing::AssertionFailure() << "the winners differ on " << name_of(isa);
    }
    return testing::AssertionSuccess();
  });
}

TEST(Backdrop, WhetherAnythingWasDrawnIsAsTheReferenceSays) {
  for_random_scenes(300, [](const Scene& scene, Dice& dice) {
    const Rect region{dice.whole(0, scene.width - 3), dice.whole(0, scene.height - 3), 3, 3};
    const Image under(3, 3, kBlue);
    std::vector<float> depth(9, dice.pick({1.0F, 8.0F, 20.0F, kFar}));
    const auto drew = [&](const RenderOptions& options) {
      Image frame(3, 3);
      return Renderer(scene, options)
          .render(scene.cameras[0], frame.view(), region, {},
                  {under.view(), PixelView<float>{depth.data(), 3, 3, 3}});
    };
    return testing::AssertionResult(drew({.threads = 1}) == drew({.threads = 1, .reference = true}));
  });
}

}  // namespace
}  // namespace placard::test
