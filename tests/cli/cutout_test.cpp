#include <cmath>
#include <nlohmann/json.hpp>

#include "placard/cutout.h"
#include "placard/files.h"
#include "tests/support/pictures.h"
#include "tests/support/program.h"

namespace placard::test {
namespace {

class CutoutCommand : public ProgramTest {
 protected:
  CutoutCommand() {
    folder.write("art/notes.txt", "");
    folder.write("out/kept.json", "old");
    save_image(painted(128, 64,
                       [](int x, int y) {
                         return std::hypot(x % 64 - 30, y - 30) < (x < 64 ? 10 : 20) ? kGreen : kClear;
                       }),
               folder / "art/discs.png");
  }
};

TEST_F(CutoutCommand, WritesAnAssetThatOpensFromElsewhere) {
  ASSERT_EQ(run("cutout art/discs.png --grid 2,1 --per-image --vertices 6 --cutoff 0.25 --max-lod 2 -o "
                "out/a.json --json"),
            0)
      << err;
  const Asset asset = load_asset(folder / "out/a.json");
  EXPECT_EQ(nlohmann::json::parse(folder.read("out/a.json")).at("texture"), "../art/discs.png");
  EXPECT_EQ(asset.meshes.at(1).vertices.size(), 6U);
  EXPECT_EQ(std::tuple(asset.cutoff, asset.lossless->cutoff, asset.lossless->max_lod),
            std::tuple(0.25, 0.25, 2));
  EXPECT_EQ(nlohmann::json::parse(out).at("area"), mesh_area(asset));

  ASSERT_EQ(run("cutout out/a.json --audit --json"), 0) << err;
  EXPECT_EQ(nlohmann::json::parse(out).at("lossless_to"), 2);
  folder.write(
      "lie.json",
      R"({"texture": "art/discs.png", "vertices": [[0, 0], [1, 0], [0, 1]], "indices": [0, 1, 2], "lossless": {"max_lod": 1}})");
  EXPECT_EQ(run("cutout lie.json --audit"), 1);
  EXPECT_TRUE(mentions(err, {"its record"}));
  ASSERT_EQ(run("cutout out/a.json --convex -o out/a.json"), 0) << err;
  EXPECT_TRUE(load_asset(folder / "out/a.json").meshes.empty());
}

TEST_F(CutoutCommand, ACutoutIsNotTrustedOnceItsTextureIsRepainted) {
  ASSERT_EQ(run("cutout art/discs.png -o a.json"), 0) << err;
  nlohmann::json unsigned_record = nlohmann::json::parse(folder.read("a.json"));
  ASSERT_EQ(unsigned_record.at("lossless").erase("checksum"), 1U);
  folder.write("b.json", unsigned_record.dump());
  for (const bool repainted : {false, true}) {
    if (repainted) save_image(Image(128, 64, kRed), folder / "art/discs.png");
    for (const char* name : {"a.json", "b.json"}) {
      Notices notices;
      EXPECT_NE(load_asset(folder / name, &notices).has_cutout(), repainted) << name;
      EXPECT_EQ(notices.size(), repainted ? 1U : 0U);
    }
  }
}

TEST_F(CutoutCommand, RefusesBadArgumentsAndLeavesFilesAlone) {
  const std::string texture = folder.read("art/discs.png");
  for (const auto& [arguments, cause] : std::initializer_list<std::pair<std::string, std::string>>{
           {"--vertices 3 -o out/kept.json", "--vertices"},
           {"--cutoff 2 -o out/kept.json", "--cutoff"},
           {"--grid 0,1 -o out/kept.json", "grid"},
           {"", "-o OUT.json"},
           {"-o art/discs.png", ".json"},
           {"--audit", "no mesh"},
           {"--audit -o art/discs.png", "job's own files"}}) {
    EXPECT_EQ(run("cutout art/discs.png " + arguments), 2) << arguments;
    EXPECT_TRUE(mentions(err, {cause}));
  }
  EXPECT_EQ(folder.read("out/kept.json"), "old");
  EXPECT_EQ(folder.read("art/discs.png"), texture);
}

TEST_F(CutoutCommand, ConvertGoesToUnityAndBackButSparesItsSource) {
  ASSERT_EQ(run("convert art/discs.png out/d.asset --grid 2,1"), 0) << err;
  ASSERT_EQ(run("convert out/d.asset back.json"), 0) << err;
  const Asset back = load_asset(folder / "back.json");
  EXPECT_EQ(*back.texture, load_image(folder / "art/discs.png"));
  EXPECT_EQ(std::tuple(back.images.size(), back.width, back.height), std::tuple(2U, 1, 1));
  const std::string exported = folder.read("out/d.asset");
  EXPECT_EQ(run("cutout out/d.asset -o out/d.asset"), 2);
  EXPECT_EQ(folder.read("out/d.asset"), exported);
}

TEST_F(CutoutCommand, SavingsStudiesAFolderOnEachBackEndFound) {
  ASSERT_EQ(run("savings art --vertices 8 --no-sweep --seconds 0 --json --report r",
                "PLACARD_CHROMIUM=/nonexistent"),
            0)
      << err;
  const auto study = nlohmann::json::parse(out);
  EXPECT_EQ(study.at("assets").at(0).at("name"), "discs.png");
  EXPECT_EQ(study.at("renderers").size(), 2U + PLACARD_HAS_OPENGL + PLACARD_HAS_VULKAN);
  EXPECT_TRUE(mentions(err, {"WebGL was not timed", "install chromium"}));
  const auto& mesh = study.at("rows").at(2);
  EXPECT_LT(mesh.at("fragments"), study.at("rows").at(0).at("fragments").get<int>() / 2);
  EXPECT_EQ(mesh.at("changed_pixels"), 0);
  for (const auto& timing : mesh.at("times")) EXPECT_EQ(timing.at("clock_ms").size(), 1U);
  EXPECT_EQ(folder.read("r/savings.json"), out);
  EXPECT_EQ(run("savings out"), 2);
  EXPECT_TRUE(mentions(err, {"no PNG"}));
}

}  // namespace
}  // namespace placard::test
