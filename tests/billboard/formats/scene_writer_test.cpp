#include "billboard/formats/scene/scene_writer.h"

#include "placard/cutout.h"
#include "placard/files.h"
#include "tests/support/folder.h"
#include "tests/support/pictures.h"
#include "tests/support/random_scene.h"

namespace placard::test {
namespace {

TEST(SceneWriter, WhatItWritesReadsBackToTheSamePicture) {
  for_random_scenes(25, [](const Scene& plain, Dice& dice) {
    Scene scene =
        dice.one_in(2) ? plain : with_a_mesh_for_each_image(with_colors_and_frames(plain, dice), dice);
    // A record that is not true would be dropped on loading.
    for (Layer& layer : scene.layers) {
      if (layer.asset->lossless) layer.asset = std::make_shared<Asset>(make_cutout(*layer.asset).asset);
    }
    const Folder folder;
    int count = 0;
    const auto store = [&](const Image& image) {
      std::string name = std::to_string(count++) + ".png";
      save_image(image, folder / name);
      return name;
    };
    folder.write("scene.json", to_text(io::scene_to_json(scene, store)));
    const Scene read = load_scene(folder / "scene.json");
    if (read.layers[0].instances != scene.layers[0].instances)
      return testing::AssertionFailure() << "instances differ";
    return same_pixels(render(read), render(scene));
  });
}

TEST(SceneWriter, KeepsTheSnappingThatAMapGave) {
  const Folder folder;
  save_image(Image(3, 2, kRed), folder / "pin.png");
  folder.write("map.json",
               R"({"size": [8, 8], "camera": {"map": {"east": [0, 8], "north": [0, 8]}}, "layers": [
      {"asset": "pin.png", "facing": "screen", "units": "pixels", "instances": [{"position": [4, 0, -4]}]}]})");
  const Scene map = load_scene(folder / "map.json");
  folder.write("saved.json",
               to_text(io::scene_to_json(map, [](const Image& /*image*/) { return "pin.png"; })));
  // The pin's left edge is at 2.5. Unsnapped, it would cover the centres of column 2.
  for (const Scene& scene : {map, load_scene(folder / "saved.json")})
    EXPECT_EQ(drawn_bounds(render(scene)), (Rect{3, 2, 3, 2}));
}

}  // namespace
}  // namespace placard::test
