#include "base/vectors.h"
#include "placard/scatter.h"
#include "tests/support/pictures.h"
#include "tests/support/random_scene.h"

namespace placard::test {
namespace {

TEST(Moving, ReplacedInstancesDrawAsANewRendererWould) {
  for_random_scenes(60, [](const Scene& plain, Dice& dice) {
    Scene scene = dice.one_in(2) ? with_colors_and_frames(plain, dice) : with_meshes(plain, dice);
    Renderer renderer(scene);
    Image frame(scene.width, scene.height);
    for (int step = 0; step < 4; ++step) {
      const std::size_t layer = dice.whole(0, static_cast<int>(scene.layers.size()) - 1);
      std::vector<Instance>& instances = scene.layers[layer].instances;
      if (dice.one_in(2)) instances.resize(dice.whole(0, 2 * static_cast<int>(instances.size())));
      const double stride = dice.pick({0.05, 3.0});
      for (Instance& instance : instances) instance.position = instance.position + dice.point(stride);
      renderer.set_instances(layer, instances);
      renderer.render(scene.cameras[0], frame.view());
      if (auto result = same_pixels(frame, render(scene)); !result) return result << " at step " << step;
    }
    return testing::AssertionSuccess();
  });
}

TEST(Moving, BadInstancesAreRefusedAndTheOldOnesStay) {
  const Scene scene = pixel_scene(4, 4, {layer_of(asset_of(Image(1, 1, kRed), 4, 4), {{{2, 0, 0}}})});
  Renderer renderer(scene);
  const std::vector<Instance> bad{{}, {.image = 1}};
  EXPECT_TRUE(mentions(refusal([&] { renderer.set_instances(0, bad); }), {"instances[1].image"}));
  EXPECT_TRUE(mentions(refusal([&] { renderer.set_instances(1, {}); }), {"layer: is 1", "only 1"}));
  Image frame(4, 4);
  renderer.render(scene.cameras[0], frame.view());
  EXPECT_EQ(frame, Image(4, 4, kRed));
}

TEST(Moving, AScenePassedByValueGivesUpItsInstancesAndDrawsTheSame) {
  // One instance for each pixel, so that a lost or doubled one shows.
  constexpr int kSide = 250;
  std::vector<Instance> instances = scatter({.count = std::size_t{kSide} * kSide, .tint = {kRed, kBlue}});
  Image expected(kSide, kSide);
  for (int k = 0; k < kSide * kSide; ++k) {
    const int place = k * 7919 % (kSide * kSide);
    const int row = place / kSide;
    instances[k].position = {place % kSide + 0.5, 1.0 * row, 0};
    expected.at(place % kSide, kSide - 1 - row) = instances[k].tint;
  }
  Scene scene = pixel_scene(kSide, kSide, {layer_of(asset_of(Image(1, 1, kWhite), 1, 1), instances)});
  const Camera camera = scene.cameras[0];
  Image frame(kSide, kSide);
  Renderer(std::move(scene)).render(camera, frame.view());
  EXPECT_TRUE(same_pixels(frame, expected));
}

TEST(Moving, AScenePassedByValueWithSharedAssetsAndMeshesDrawsTheSame) {
  for_random_scenes(20, [](const Scene& plain, Dice& dice) {
    Scene scene = with_meshes(with_shading(plain, dice), dice);
    // The copies share their meshes and assets with layers that are used up before them.
    const std::vector<Layer> copies = scene.layers;
    scene.layers.insert(scene.layers.end(), copies.begin(), copies.end());
    const Image expected = render(scene);
    const Camera camera = scene.cameras[0];
    Image frame(scene.width, scene.height);
    Renderer(std::move(scene)).render(camera, frame.view());
    return same_pixels(frame, expected);
  });
}

}  // namespace
}  // namespace placard::test
