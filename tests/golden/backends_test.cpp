#include "billboard/io/platform.h"
#include "placard/backend.h"
#include "placard/explain.h"
#include "tests/support/pictures.h"
#include "tests/support/random_scene.h"

namespace placard::test {
namespace {

/// A GPU blends twice where a mesh overlaps itself, so such a mesh is cut down to two triangles that cannot.
Scene drawable_scene(std::uint64_t seed) {
  Scene scene = random_scene(seed);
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

void expect_no_false_alarm(Backend backend, const Profile& profile, int count) {
  std::vector<Scene> scenes(scaled(count));
  for (std::size_t seed = 0; seed < scenes.size(); ++seed) scenes[seed] = drawable_scene(seed);
  const BackendPictures drawn = draw_on_backend(scenes, {backend, "", profile.conventions});
  for (std::size_t seed = 0; seed < scenes.size(); ++seed) {
    const Verdict verdict =
        compare(scenes[seed], drawn.pictures[seed], {.profile = profile, .diagnose = false});
    EXPECT_TRUE(verdict.passed) << "seed " << seed << " on " << drawn.device << "\n"
                                << describe(verdict)
                                << describe(
                                       explain(scenes[seed], verdict.worst->x, verdict.worst->y, {profile}));
  }
}

#if PLACARD_HAS_OPENGL
TEST(RandomScenes, PassDesktopOnOpenGl) { expect_no_false_alarm(Backend::kGl, load_profile("desktop"), 25); }

TEST(RandomScenes, PassUnitysConventionsOnOpenGl) {
  expect_no_false_alarm(Backend::kGl, load_profile("unity"), 10);
}

// The driver is chosen once in a process, and CTest gives each test its own.
TEST(RandomScenes, PassSpecOnSoftpipe) {
  io::set_environment("GALLIUM_DRIVER", "softpipe");
  expect_no_false_alarm(Backend::kGl, load_profile("spec"), 25);
  io::set_environment("GALLIUM_DRIVER", "");
}
#endif

#if PLACARD_HAS_VULKAN
TEST(RandomScenes, PassDesktopOnVulkan) {
  expect_no_false_alarm(Backend::kVulkan, load_profile("desktop"), 25);
}
#endif

TEST(RandomScenes, PassSpecOnWebGl) { expect_no_false_alarm(Backend::kWebGl, load_profile("spec"), 25); }

}  // namespace
}  // namespace placard::test
