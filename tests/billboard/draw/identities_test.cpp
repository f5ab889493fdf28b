#include <algorithm>
#include <utility>

#include "base/vectors.h"
#include "billboard/prepare/materials.h"
#include "tests/support/pictures.h"
#include "tests/support/random_scene.h"

namespace placard::test {
namespace {

using testing::AssertionResult;
using testing::AssertionSuccess;

/// Holds if, on every instruction set, the two scenes give the same pixels.
AssertionResult same_everywhere(const Scene& a, const Scene& b) {
  const Image expected = render(a);
  for (const Isa isa : supported_isas()) {
    if (auto result = same_pixels(render(b, {.isa = isa}), expected); !result)
      return result << " on " << name_of(isa);
  }
  return AssertionSuccess();
}

Scene with_each_asset(Scene scene, const std::function<void(Asset&, Layer&)>& change) {
  for (Layer& layer : scene.layers) {
    auto asset = std::make_shared<Asset>(*layer.asset);
    change(*asset, layer);
    layer.asset = asset;
  }
  return scene;
}

TEST(Identities, RandomScenesDrawEnoughToProveSomething) {
  int busy = 0;
  for (int seed = 0; seed < 100; ++seed) {
    Scene scene = random_scene(seed);
    scene.background = kClear;
    if (drawn_count(render(scene)) > scene.width * scene.height / 50) ++busy;
  }
  EXPECT_GT(busy, 60);
}

AssertionResult matches_reference(const Scene& scene, Dice& dice) {
  const Image reference = render(scene, {.reference = true});
  for (const Isa isa : supported_isas()) {
    const RenderOptions options{.threads = dice.pick({1, 2, 5}), .isa = isa, .skip_empty = !dice.one_in(5)};
    if (auto result = same_pixels(render(scene, options), reference); !result)
      return result << " on " << name_of(isa);
  }
  const int x = dice.whole(0, scene.width - 1);
  const int y = dice.whole(0, scene.height - 1);
  const Rect region{x, y, dice.whole(1, scene.width - x), dice.whole(1, scene.height - y)};
  return same_pixels(render(scene, {}, region), cropped(reference, region)) << " in " << region;
}

Scene with_everything(const Scene& scene, Dice& dice) {
  return with_meshes(with_shading(dice.one_in(4) ? with_colors_and_frames(scene, dice) : scene, dice), dice);
}

TEST(Identities, EveryInstructionSetAndThreadCountMatchesTheReference) {
  for_random_scenes(300, matches_reference);
}

TEST(Identities, LeavingOutTheOccupancyChangesNothing) {
  for_random_scenes(100, [](Scene scene, Dice& /*dice*/) {
    const Image expected = render(scene);
    // With no instances and no pixels planned, nothing is worth mapping.
    std::vector<std::vector<Instance>> instances;
    for (Layer& layer : scene.layers) instances.push_back(std::exchange(layer.instances, {}));
    const auto is_mapped = [&](const RenderOptions& options) {
      const auto materials = billboard::prepare_materials(scene, options, base::Workers(1));
      return std::any_of(materials.begin(), materials.end(),
                         [](const auto& material) { return material->occupancy != nullptr; });
    };
    if (!is_mapped({}) || is_mapped({.planned_pixels = 0}))
      return testing::AssertionFailure() << "the two frames do not differ in their maps";
    Renderer renderer(scene, {.planned_pixels = 0});
    for (std::size_t k = 0; k < instances.size(); ++k) renderer.set_instances(k, instances[k]);
    Image frame(scene.width, scene.height);
    renderer.render(scene.cameras[0], frame.view());
    return same_pixels(frame, expected);
  });
}

TEST(Identities, ShadedScenesMatchTheReference) {
  for_random_scenes(
      100, [](const Scene& scene, Dice& dice) { return matches_reference(with_shading(scene, dice), dice); });
}

TEST(Identities, GrayArtMatchesTheReference) {
  for_random_scenes(40, [](const Scene& plain, Dice& dice) {
    const Scene scene = dice.one_in(2) ? plain : with_shading(plain, dice);
    const auto make_gray = [&](Asset& asset, Layer& /*layer*/) {
      Image texture = *asset.texture;
      // One channel that differs must be enough to keep all three.
      const bool keeps_red = dice.one_in(6);
      for (Color& texel : texture.pixels())
        texel = {keeps_red ? texel.r : texel.b, texel.b, texel.b, texel.a};
      asset.texture = std::make_shared<Image>(std::move(texture));
    };
    return matches_reference(with_each_asset(scene, make_gray), dice);
  });
}

TEST(Identities, MeshesMatchTheReference) {
  for_random_scenes(80, [](const Scene& scene, Dice& dice) {
    return matches_reference(with_everything(scene, dice), dice);
  });
}

TEST(Identities, CountsAreTheSameOnEveryInstructionSet) {
  for_random_scenes(30, [](const Scene& plain, Dice& dice) {
    const Scene scene = dice.one_in(2) ? plain : with_everything(plain, dice);
    const FragmentCounts expected = Renderer(scene, {.reference = true}).count(scene.cameras[0]);
    for (const Isa isa : supported_isas()) {
      if (Renderer(scene, {.isa = isa}).count(scene.cameras[0]) != expected)
        return testing::AssertionFailure() << name_of(isa);
    }
    return AssertionSuccess();
  });
}

// This says that the bits have not changed, under any compiler or processor; other tests say that they are
// right. A new value means a new specification.
TEST(Identities, PixelsAreTheSameUnderEveryCompiler) {
  const auto hash_of = [](bool everything, bool may_snap) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (int seed = 0; seed < 100; ++seed) {
      Dice dice(seed);
      Scene scene = everything ? with_everything(random_scene(seed), dice) : random_scene(seed);
      for (Layer& layer : scene.layers) layer.snap = layer.snap && may_snap;
      const Image image = render(scene);
      for (const Color pixel : image.pixels())
        hash = (hash ^ std::bit_cast<std::uint32_t>(pixel)) * 0x100000001b3;
    }
    return hash;
  };
  EXPECT_EQ(hash_of(false, false), 14948988401032994984U);
  EXPECT_EQ(hash_of(true, false), 15919762058494195289U);
  EXPECT_EQ(hash_of(true, true), 9360465113100025459U);
}

TEST(Identities, ARegionIsThatPartOfTheFrame) {
  for_random_scenes(80, [](const Scene& scene, Dice& dice) {
    const int x = dice.whole(0, scene.width - 1);
    const int y = dice.whole(0, scene.height - 1);
    const Rect region{x, y, dice.whole(1, scene.width - x), dice.whole(1, scene.height - y)};
    const Image expected = cropped(render(scene), region);
    for (const Isa isa : supported_isas()) {
      if (auto result = same_pixels(render(scene, {.isa = isa}, region), expected); !result)
        return result << " on " << name_of(isa);
    }
    return same_pixels(render(scene, {.reference = true}, region), expected);
  });
}

TEST(Identities, AFrameDoesNotDependOnEarlierOnes) {
  for_random_scenes(40, [](const Scene& scene, Dice& dice) {
    const Image alone = render(scene);
    for (const Isa isa : supported_isas()) {
      Renderer renderer(scene, {.isa = isa});
      Image frame(scene.width, scene.height);
      for (int k = 0; k < 2; ++k) renderer.render(LookAt{dice.point(15), {0, 0, 100}}, frame.view());
      renderer.render(scene.cameras[0], frame.view());
      if (auto result = same_pixels(frame, alone); !result) return result << " on " << name_of(isa);
    }
    return AssertionSuccess();
  });
}

TEST(Identities, MovingSceneAndCameraTogetherChangesNothing) {
  for_random_scenes(80, [](const Scene& scene, Dice& dice) {
    const Vec3 shift = dice.pick({Vec3{1, 1, 1}, Vec3{-1, 0, 1}, Vec3{0, 1, 0}}) * 0x1p22;
    Scene moved = scene;
    auto& camera = std::get<LookAt>(moved.cameras[0]);
    camera.eye = camera.eye + shift;
    camera.target = camera.target + shift;
    for (Layer& layer : moved.layers) {
      for (Instance& instance : layer.instances) instance.position = instance.position + shift;
    }
    return same_everywhere(scene, moved);
  });
}

TEST(Identities, ALosslessCutoutDrawsItsQuadsPixels) {
  for_random_scenes(80, [](const Scene& scene, Dice& dice) {
    // The art lies in an L, which the concave mesh clears by six texels: enough for levels 0 and 1.
    const Scene cut = with_each_asset(scene, [&](Asset& asset, Layer& layer) {
      const Image art = random_texture(dice, 64, 64);
      asset.texture = std::make_shared<Image>(
          painted(64, 64, [&](int x, int y) { return x < 26 || y >= 38 ? art.at(x, y) : kClear; }));
      asset.images.assign(asset.images.size(), AtlasRect{});
      asset.vertices = {{0, 0}, {1, 0}, {1, 0.5}, {0.5, 0.5}, {0.625, 1}, {0, 1}};
      asset.indices = {0, 1, 2, 0, 3, 2, 0, 3, 4, 0, 4, 5};
      layer.cutoff = dice.real(0.125, 1);
      asset.lossless = Lossless{*layer.cutoff, layer.alpha, asset.prepare, 1};
    });
    return same_everywhere(
        with_each_asset(cut, [](Asset& /*asset*/, Layer& layer) { layer.geometry = Geometry::kQuad; }), cut);
  });
}

TEST(Identities, CleanIgnoresColourUnderZeroAlpha) {
  for_random_scenes(60, [](const Scene& scene, Dice& dice) {
    const Scene clean =
        with_each_asset(scene, [](Asset& asset, Layer& /*layer*/) { asset.prepare = Prepare::kClean; });
    return same_everywhere(clean, with_each_asset(clean, [&](Asset& asset, Layer& /*layer*/) {
                             auto texture = std::make_shared<Image>(*asset.texture);
                             for (Color& texel : texture->pixels()) {
                               if (texel.a == 0) texel = {dice.byte(), dice.byte(), dice.byte(), 0};
                             }
                             asset.texture = texture;
                           }));
  });
}

TEST(Identities, CleanIgnoresOtherImages) {
  for_random_scenes(60, [](const Scene& scene, Dice& dice) {
    // The middle cell of 3x3 in 50x40 texels spans 16.67 to 33.33 and 13.33 to 26.67.
    const Scene clean = with_each_asset(scene, [&](Asset& asset, Layer& layer) {
      asset.prepare = Prepare::kClean;
      asset.texture = std::make_shared<Image>(random_texture(dice, 50, 40));
      asset.images = atlas_grid(3, 3);
      if (dice.one_in(2)) asset.images[4] = {2.0 / 3, 1.0 / 3, 1.0 / 3, -1.0 / 3};
      for (Instance& instance : layer.instances) instance.image = 4;
    });
    return same_everywhere(clean, with_each_asset(clean, [&](Asset& asset, Layer& /*layer*/) {
                             asset.texture = std::make_shared<Image>(painted(50, 40, [&](int x, int y) {
                               return x >= 17 && x < 33 && y >= 13 && y < 27 ? asset.texture->at(x, y)
                                                                             : dice.color();
                             }));
                           }));
  });
}

/// An image drawn 1:1 with its top left at pixel (3, 2), from a camera with nothing aligned to the world.
Scene sprite_scene(const Image& image, Dice& dice) {
  Asset asset;
  asset.texture = std::make_shared<Image>(image);
  asset.prepare = dice.pick({Prepare::kClean, Prepare::kRaw});
  asset.bottom = -image.height() / 2.0;
  LookAt camera{dice.point(50), dice.point(5), Vec3{dice.real(-1, 1), 1, 0}, dice.real(10, 120)};
  if (dice.one_in(3)) camera.ortho_height = dice.real(1, 100);
  Layer layer = layer_of(asset, {{camera.target}});
  layer.units = Units::kPixels;
  layer.filter = dice.pick({Filter::kTrilinear, Filter::kBilinear, Filter::kNearest});
  layer.alpha = AlphaMode::kBlend;
  return {image.width() + 6, image.height() + 4, kClear, {camera}, {layer}};
}

TEST(Identities, AnAlignedSpriteIsItsImage) {
  Dice dice(1);
  for (const auto& [width, height] :
       {std::pair(1, 1), {7, 3}, {25, 41}, {64, 64}, {201, 77}, {16371, 2}, {2, 9999}}) {
    for (int trial = 0; trial < 4; ++trial) {
      const Image image = painted(width, height, [&](int /*x*/, int /*y*/) { return dice.color(); });
      const Image visible = painted(
          width, height, [&](int x, int y) { return image.at(x, y).a > 0 ? image.at(x, y) : kClear; });
      EXPECT_TRUE(
          same_pixels(cropped(render_everywhere(sprite_scene(image, dice)), {3, 2, width, height}), visible))
          << width << "x" << height;
    }
  }
}

TEST(Identities, ABillboardWithOneTipInViewIsDrawn) {
  // The card spans 20 to 30 units from its position, which is far outside the frame. Its far end reaches in.
  Asset asset = asset_of(Image(1, 1, kWhite), 1, 10);
  asset.bottom = 20;
  for (const Facing facing : {Facing::kScreen, Facing::kWorld, Facing::kAxialPlane, Facing::kFixed}) {
    for (const float scale : {1.0F, 3.0F, -2.0F}) {
      for (const auto& [roll, towards] :
           {std::pair(0.0F, Vec3{0, 1, 0}), {90.0F, {-1, 0, 0}}, {180.0F, {0, -1, 0}}, {-90.0F, {1, 0, 0}}}) {
        const Vec3 position = towards * -(30.0 * scale + (scale > 0 ? 9.8 : -9.8));
        const Instance instance{.position = position, .roll = roll, .scale_y = scale};
        // A fifth of a unit is one pixel, and the card is five wide.
        EXPECT_EQ(
            drawn_count(render_everywhere(lens_scene({0, 0, 10}, {}, {layer_of(asset, {instance}, facing)}))),
            5)
            << roll << " " << scale;
      }
    }
  }
}

TEST(Identities, CrossingTheNearPlaneKeepsTextureCoordinates) {
  // A wall at x = 1 runs from behind the eye (z = 8) to z = -8.
  // Its texel i is red i and lies at z = 8 - (i + 0.5) / 16.
  Asset asset = asset_of(painted(256, 1,
                                 [](int x, int /*y*/) {
                                   return Color{static_cast<std::uint8_t>(x), 0, 0, 255};
                                 }),
                         16, 2);
  asset.bottom = -1;
  Layer wall = layer_of(asset, {{.position = {1, 0, 0}, .yaw = 90}}, Facing::kFixed);
  wall.filter = Filter::kBilinear;
  Scene scene = lens_scene({}, {0, 0, -1}, {wall});
  std::get<LookAt>(scene.cameras[0]).near_plane = 2;
  const Image image = render_everywhere(scene);
  for (int x = 50; x < 100; ++x) {
    const double depth = 50 / (x + 0.5 - 50);
    const Color pixel = image.at(x, 50);
    ASSERT_EQ(pixel.a, depth >= 2 && depth <= 8 ? 255 : 0) << x;
    EXPECT_NEAR(pixel.r, pixel.a > 0 ? (8 + depth) * 16 - 0.5 : 0, 0.51) << x;
  }
}

}  // namespace
}  // namespace placard::test
