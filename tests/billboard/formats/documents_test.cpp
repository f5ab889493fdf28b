#include "placard/documents.h"

#include "tests/support/pictures.h"

namespace placard::test {
namespace {

TEST(Documents, ASceneCanComeWhollyFromMemory) {
  const std::vector<Instance> given{{{0, 0, 3}, 10}};
  const SceneDocument document =
      parse_scene(R"({"size": [8, 8], "handedness": "left", "camera": {"fit": {}},
                                                 "layers": [{"asset": "dot", "instances": "places"}]})",
                  {{{"dot", std::make_shared<const Image>(1, 1, kRed)}, {"places", given}}});
  std::vector<Instance> instances = document.scene.layers.at(0).instances;
  EXPECT_EQ(instances, (std::vector<Instance>{{{0, 0, -3}, -10}}));
  document.convert_handedness(instances);
  EXPECT_EQ(instances, given);
  EXPECT_EQ(render(document.scene).at(4, 4), kRed);

  const auto cameras =
      CameraParser(document.scene, true).parse(R"({"eye": [0, 0, -5], "target": [0, 0, 0]})");
  EXPECT_EQ(std::get<LookAt>(cameras.at(0)).eye, (Vec3{0, 0, 5}));
}

}  // namespace
}  // namespace placard::test
