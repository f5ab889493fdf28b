#include "placard/files.h"
#include "placard/profile.h"
#include "tests/support/pictures.h"
#include "tests/support/program.h"

namespace placard::test {
namespace {

class StoredVersionOne : public ProgramTest {
 protected:
  StoredVersionOne() {
    std::filesystem::copy(std::filesystem::path(PLACARD_STORED) / "1", folder.path(),
                          std::filesystem::copy_options::recursive);
  }
};

TEST_F(StoredVersionOne, ScenesAndAssetsDrawAsTheyDid) {
  Notices notices;
  const Scene scene = load_scene(folder / "scene.json", &notices);
  EXPECT_EQ(notices, Notices{});
  EXPECT_TRUE(same_pixels(render_everywhere(scene), load_image(folder / "scene.png")));
  for (const Layer& layer : scene.layers) EXPECT_TRUE(layer.asset->has_cutout());
  EXPECT_TRUE(scene.layers[0].asset->lossless && scene.layers[1].asset->lossless &&
              scene.layers[1].asset->normal_texture);
}

TEST_F(StoredVersionOne, SuitesProfilesAndKnownFailuresJudgeAsTheyDid) {
  for (const char* profile : {"profile.json", "pack/profiles/spec.json", "pack/profiles/desktop.json"})
    EXPECT_EQ(run(fmt::format("conform --suite pack --profile {}", profile)), 0) << out << err;
  EXPECT_EQ(load_profile((folder / "profile.json").string()).precision.lod_error, 0.25);
  EXPECT_TRUE(load_profile((folder / "pack/profiles/unity.json").string()).conventions.reversed_depth);

  std::filesystem::copy(folder / "pack/goldens", folder / "mine");
  const Image golden = load_image(folder / "mine/lod_rolled.png");
  save_image(Image(golden.width(), golden.height(), kRed), folder / "mine/lod_rolled.png");
  EXPECT_EQ(run("conform --suite pack --images mine --device acme"), 1);
  EXPECT_EQ(run("conform --suite pack --images mine --device acme --known-failures known.json"), 0) << out;
}

TEST_F(StoredVersionOne, ItsOutputsCanBeMadeAgainInPlace) {
  for (const char* command : {"cutout leaf.png -o cutout.json", "convert cutout.json unity.asset",
                              "render scene.json -o scene.png"})
    EXPECT_EQ(run(command), 0) << err;
}

}  // namespace
}  // namespace placard::test
