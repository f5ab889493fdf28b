#include "billboard/io/platform.h"
#include "placard/gtest.h"
#include "placard/opengl.h"
#include "placard/report.h"
#include "tests/support/pictures.h"
#include "tests/support/random_scene.h"

namespace placard::test {
namespace {

/// A GPU blends twice where a mesh overlaps itself, so such a mesh is cut down to two triangles that cannot.
Scene drawable_scene(std::uint64_t seed) {
  Scene scene = random_scene(seed);
  Dice dice(seed);
  if (seed % 4 == 1) scene = with_colors_and_frames(scene, dice);
  if (seed % 5 == 4) return with_a_mesh_for_each_image(scene, dice);
  for (Layer& layer : scene.layers) {
    if (layer.alpha == AlphaMode::kTest || layer.asset->indices.empty()) continue;
    Asset asset = *layer.asset;
    asset.vertices = {{0, 0.25},
                      {1, 0.5},
                      {asset.vertices[0][0], 0.2 * asset.vertices[0][1]},
                      {asset.vertices[1][0], 1 - 0.4 * asset.vertices[1][1]}};
    asset.indices = {0, 1, 2, 0, 1, 3};
    layer.asset = std::make_shared<Asset>(asset);
  }
  return scene;
}

struct Driver {
  std::string name;
  Backend backend;
  std::string profile;
  int random_scenes;
};

void PrintTo(const Driver& driver, std::ostream* out) { *out << driver.name; }  // NOLINT(*-identifier-naming)

/// Mesa chooses its driver once in a process, and CTest gives each test its own.
class HonestDriver : public testing::TestWithParam<Driver> {
 protected:
  HonestDriver() {
    if (GetParam().name == "softpipe") io::set_environment("GALLIUM_DRIVER", "softpipe");
  }
  ~HonestDriver() override { io::set_environment("GALLIUM_DRIVER", "llvmpipe"); }

  const Profile profile = load_profile(GetParam().profile);
};

TEST_P(HonestDriver, PassesTheSuite) {
  const Results results = conform(load_suite(), {GetParam().backend}, {profile});
  EXPECT_TRUE(results.ok()) << describe(results);
  for (const SceneResult& scene : results.scenes) {
    EXPECT_FALSE(scene.needs_attention()) << describe(scene);
    EXPECT_TRUE(profile.features || scene.status == SceneResult::Status::kPassed) << describe(scene);
  }
}

TEST_P(HonestDriver, PassesRandomScenes) {
  std::vector<Scene> scenes(scaled(GetParam().random_scenes));
  for (std::size_t seed = 0; seed < scenes.size(); ++seed) scenes[seed] = drawable_scene(seed);
  const BackendPictures drawn = draw_on_backend(scenes, {GetParam().backend, "", profile.conventions});
  for (std::size_t seed = 0; seed < scenes.size(); ++seed) {
    const Verdict verdict =
        compare(scenes[seed], drawn.pictures[seed], {.profile = profile, .diagnose = false});
    EXPECT_TRUE(verdict.passed) << "seed " << seed << " on " << drawn.device << "\n"
                                << describe(verdict)
                                << describe(
                                       explain(scenes[seed], verdict.worst->x, verdict.worst->y, {profile}));
  }
}

const std::vector<Driver> kDrivers {
#if PLACARD_HAS_OPENGL
  {"gl", Backend::kGl, "desktop", 20}, {"gl_as_unity", Backend::kGl, "unity", 8},
      {"softpipe", Backend::kGl, "spec", 20},
#endif
#if PLACARD_HAS_VULKAN
      {"vulkan", Backend::kVulkan, "desktop", 20},
#endif
  {
    "webgl", Backend::kWebGl, "spec", 20
  }
};

INSTANTIATE_TEST_SUITE_P(, HonestDriver, testing::ValuesIn(kDrivers), testing::PrintToStringParamName());

#if PLACARD_HAS_OPENGL
TEST(GlRenderer, DrawsLegalPicturesInstancedOrBatched) {
  const Scene scene = load_suite(installed_suite(), {"forest_mixed"}).scenes[0].scene;
  for (const bool instanced : {true, false}) {
    GlRenderer renderer(scene, {.instanced = instanced});
    renderer.prepare(scene.cameras[0]);
    renderer.draw();
    EXPECT_THAT(renderer.read(), IsRenderingOf(scene));
  }
}
#endif

}  // namespace
}  // namespace placard::test
