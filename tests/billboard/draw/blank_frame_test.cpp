#include "tests/support/pictures.h"

namespace placard::test {
namespace {

std::string why_blank(std::vector<Instance> instances, Color texel = kWhite, Facing facing = Facing::kAxial,
                      const Vec3& eye = {0, 0, 10}) {
  Scene scene =
      lens_scene(eye, {}, {layer_of(asset_of(Image(1, 1, texel), 1, 1), std::move(instances), facing)});
  std::get<LookAt>(scene.cameras[0]).far_plane = 50;
  Renderer renderer(scene);
  Image frame(100, 100);
  return renderer.render(scene.cameras[0], frame.view()) ? "(drawn)"
                                                         : renderer.explain_blank(scene.cameras[0]);
}

TEST(BlankFrame, EachCauseIsNamed) {
  EXPECT_EQ(why_blank({{}}), "(drawn)");
  EXPECT_EQ(why_blank({}), "the scene has no instances");
  EXPECT_EQ(why_blank({{{0, 0, 20}}, {{1, 0, 30}}}), "all 2 billboards are behind the camera");
  EXPECT_EQ(why_blank({{{0, 0, 9.95}}}), "the one billboard is nearer than the near plane");
  EXPECT_TRUE(mentions(why_blank({{{0, 0, -90}}}), {"beyond the far plane"}));
  EXPECT_TRUE(mentions(why_blank({{{50, 0, 0}}}), {"outside the view"}));
  EXPECT_TRUE(mentions(why_blank({{.scale_x = 0}}), {"zero size"}));
  EXPECT_TRUE(mentions(why_blank({{.scale_x = 0.01F}}), {"too small"}));
  EXPECT_TRUE(mentions(why_blank({{.yaw = 90}}, kWhite, Facing::kFixed), {"edge-on"}));
  EXPECT_TRUE(mentions(why_blank({{}}, kWhite, Facing::kAxial, {0, 10, 0}), {"edge-on"}));
  EXPECT_TRUE(mentions(why_blank({{}}, {255, 255, 255, 20}), {"25 fragments were discarded"}));
}

TEST(BlankFrame, MixedCausesAreCounted) {
  EXPECT_EQ(why_blank({{{0, 0, 20}}, {{50, 0, 0}}, {{0, -50, 0}}}),
            "1 of 3 billboards is behind the camera; 2 of 3 billboards are outside the view");
}

TEST(BlankFrame, ALayerThatDrawsNothingBesideOthersSaysWhy) {
  const Asset asset = asset_of(Image(1, 1, kRed), 1, 1);
  const Scene scene = lens_scene({0, 10, 0}, {},
                                 {layer_of(asset, {{}}), layer_of(asset, {{}}, Facing::kAxial),
                                  layer_of(asset, {{{0, -1, 0}}}), layer_of(asset, {})});
  const std::vector<std::string> reasons = Renderer(scene).explain_blank_layers(scene.cameras);
  ASSERT_EQ(reasons.size(), 1U);
  EXPECT_TRUE(mentions(reasons[0], {"layers[1]", "edge-on"}));
}

}  // namespace
}  // namespace placard::test
