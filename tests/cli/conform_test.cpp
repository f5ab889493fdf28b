#include <nlohmann/json.hpp>

#include "placard/files.h"
#include "placard/suite.h"
#include "tests/support/pictures.h"
#include "tests/support/program.h"

namespace placard::test {
namespace {

namespace fs = std::filesystem;

/// Has a pack of five scenes, and a copy of their goldens as an engine's pictures.
class Conform : public ProgramTest {
 protected:
  Conform() {
    export_pack(load_suite(installed_suite(), {"views_from", "add_saturates"}), folder / "pack");
    fs::copy(folder / "pack/goldens", folder / "mine");
  }

  void spoil(const std::string& name) {
    fs::copy(folder / "mine/views_from_minus_z.png", folder / "mine" / name,
             fs::copy_options::overwrite_existing);
  }

  std::string statuses() {
    std::string text;
    const auto results = nlohmann::json::parse(out);
    for (const auto& scene : results.at("scenes")) text += scene.at("status").get<std::string>() + ";";
    return text;
  }
};

TEST_F(Conform, CompareExitsByItsVerdict) {
  EXPECT_EQ(run("compare pack/scenes/views_from_plus_x.json mine/views_from_plus_x.png"), 0) << err;
  EXPECT_TRUE(out.starts_with("identical"));
  EXPECT_EQ(run("compare pack/scenes/views_from_plus_x.json mine/views_from_minus_z.png --report r --json"),
            1)
      << err;
  const auto verdict = nlohmann::json::parse(out);
  EXPECT_EQ(verdict.at("grade"), "wrong");
  EXPECT_EQ(verdict.at("likely_cause"), "wrong view index: it is off by +2");
  EXPECT_EQ(verdict.at("likely_cause_id"), "view_offset");
  EXPECT_EQ(verdict.at("billboards").at(0).at("instance"), 0);
  for (const char* name : {"r/report.html", "r/results.json", "r/junit.xml"})
    EXPECT_TRUE(mentions(folder.read(name), {"wrong view index"}));

  ASSERT_EQ(run("explain pack/scenes/views_from_minus_z.json 40 30 --json"), 0) << err;
  EXPECT_EQ(nlohmann::json::parse(out).at("candidates").at(0).at("images"), std::vector{2});
}

TEST_F(Conform, AMaskLeavesOutWhatIsBlackInIt) {
  Image picture = load_image(folder / "mine/views_from_plus_x.png");
  picture.at(3, 4) = kRed;
  save_image(picture, folder / "hud.png");
  const auto with_mask = [&](const Image& mask) {
    save_image(mask, folder / "mask.png");
    return run("compare pack/scenes/views_from_plus_x.json hud.png --mask mask.png");
  };
  EXPECT_EQ(with_mask(painted(80, 60, [](int x, int y) { return x == 3 && y == 4 ? kBlack : kBlue; })), 0)
      << err;
  EXPECT_EQ(with_mask(painted(80, 60, [](int x, int y) { return x == 3 && y == 4 ? grey(1) : kBlack; })), 1)
      << err;
  EXPECT_EQ(with_mask(Image(80, 60, kBlack)), 2);
  EXPECT_TRUE(mentions(err, {"mask.png", "nothing to judge"}));
  EXPECT_EQ(with_mask(Image(8, 6, kWhite)), 2);
  EXPECT_TRUE(mentions(err, {"mask.png", "8x6"}));
}

TEST_F(Conform, CalibrateClaimsWhatIsDrawnAndSparesOtherFiles) {
  fs::remove(folder / "mine/add_saturates.png");
  ASSERT_EQ(run("calibrate --suite pack --images mine -o mine.json"), 0) << err;
  EXPECT_TRUE(
      mentions(out, {"The precision is `desktop`", "No picture shows samples", "Not claimed: add (1)"}));
  EXPECT_EQ(run("conform --suite pack --images mine --profile mine.json"), 0) << out;
  EXPECT_FALSE(mentions(out, {"add_saturates"}));
  EXPECT_EQ(run("calibrate --suite pack --images mine -o mine.json"), 0) << err;
  EXPECT_EQ(run("calibrate --suite pack --images mine -o pack/frames/add_saturates.json"), 2);
  EXPECT_EQ(run("calibrate --suite pack --images pack -o none.json"), 2);
  EXPECT_FALSE(fs::exists(folder / "none.json"));
}

TEST_F(Conform, UnusablePicturesNeverPass) {
  save_image(Image(81, 60), folder / "mine/views_from_plus_x.png");
  const std::string whole = folder.read("mine/views_from_minus_z.png");
  folder.write("mine/views_from_minus_z.png", whole.substr(0, whole.size() / 2));
  fs::remove(folder / "mine/views_from_minus_x.png");
  fs::rename(folder / "mine/views_from_plus_z.png", folder / "mine/Views_From_Plus_Z.PNG");
  folder.write("known.json", R"({"known_failures": [{"device": "", "scene": "views_from_minus_x"}]})");
  EXPECT_EQ(run("conform --suite pack --images mine --known-failures known.json --json"), 1) << err;
  EXPECT_EQ(statuses(), "error;error;error;passed;passed;");
  EXPECT_TRUE(mentions(out, {"plus_x.png: the picture is 81x60, but the scene's size is 80x60", "truncated",
                             "minus_x.png: the picture is missing"}));
  for (const auto& [name, cause] :
       {std::pair("plus_x", "81x60"), {"minus_z", "truncated"}, {"minus_x", "No such file"}}) {
    EXPECT_EQ(run(fmt::format("compare pack/scenes/views_from_{0}.json mine/views_from_{0}.png", name)), 2);
    EXPECT_TRUE(mentions(err, {fmt::format("mine/views_from_{}.png", name), cause}));
  }
  EXPECT_EQ(run("conform --suite pack --images nowhere"), 2);
  std::string spoiled = whole;
  spoiled[whole.size() - 13] ^= 1;
  for (const auto& [bytes, cause] :
       {std::pair(whole.substr(0, whole.size() - 1), "truncated"), {spoiled, "checksum"}}) {
    folder.write("bad.png", bytes);
    EXPECT_EQ(run("compare pack/scenes/views_from_minus_z.json bad.png"), 2);
    EXPECT_TRUE(mentions(err, {cause}));
  }
}

TEST_F(Conform, KnownFailuresAreForOneDevice) {
  spoil("views_from_plus_x.png");
  folder.write(
      "known.json",
      R"({"known_failures": [{"device": "ACME", "scene": "views_from_plus_x", "reason": "driver bug"},
                                                    {"device": "acme 2", "scene": "add_saturates"}]})");
  const std::string command =
      "conform --suite pack --images mine --known-failures known.json --json --device ";
  EXPECT_EQ(run(command + "'Acme 1'"), 0);
  EXPECT_EQ(statuses(), "known failure;passed;passed;passed;passed;");
  EXPECT_EQ(run(command + "'Acme 2'"), 1);
  EXPECT_EQ(statuses(), "known failure;passed;passed;passed;unexpected pass;");
  EXPECT_EQ(run(command + "Other"), 1);
  EXPECT_EQ(statuses(), "failed;passed;passed;passed;passed;");
  folder.write("known.json", R"({"known_failures": [{"device": "", "scene": "typo"}]})");
  EXPECT_EQ(run(command + "Other"), 2);
}

TEST_F(Conform, APinnedFailureMustFailAsItDid) {
  spoil("views_from_plus_x.png");
  folder.write("known.json", R"({"known_failures": [{"device": "acme", "scene": "views_from_plus_x"}]})");
  const std::string command = "conform --suite pack --images mine --known-failures known.json --device Acme";
  EXPECT_EQ(run(command), 0);
  EXPECT_TRUE(mentions(out + err, {"--pin"}));
  EXPECT_EQ(run(command + " --pin"), 0) << err;
  EXPECT_EQ(run(command), 0);
  EXPECT_FALSE(mentions(out + err, {"--pin"}));

  Image picture = load_image(folder / "mine/views_from_plus_x.png");
  picture.at(0, 0) = {255, 0, 255, 255};
  save_image(picture, folder / "mine/views_from_plus_x.png");
  EXPECT_EQ(run(command), 1);
  EXPECT_TRUE(mentions(out, {"fail otherwise", "known_pins/acme/views_from_plus_x.png"}));
}

TEST_F(Conform, WhatIsNotClaimedIsNotPassed) {
  folder.write("some.json", R"({"without": ["add"]})");
  EXPECT_EQ(run("conform --suite pack --images mine --profile some.json --json"), 0) << err;
  EXPECT_EQ(statuses(), "passed;passed;passed;passed;not claimed;");
  folder.write("none.json", R"({"features": []})");
  EXPECT_EQ(run("conform --suite pack --images mine --profile none.json --report r"), 1);
  EXPECT_TRUE(mentions(folder.read("r/junit.xml"), {R"(errors="1")", "at least one scene"}));
}

TEST_F(Conform, GoldensChangeOnlyWhenAskedTo) {
  fs::remove(folder / "pack/goldens/views_from_plus_x.png");
  fs::copy(folder / "mine/views_from_plus_z.png", folder / "pack/goldens/views_from_minus_z.png",
           fs::copy_options::overwrite_existing);
  EXPECT_EQ(run("conform --suite pack --images mine"), 1);
  EXPECT_TRUE(mentions(out, {"the golden is missing", "does not have the hash"}));
  EXPECT_EQ(run("conform --suite pack --images mine --save pack/goldens"), 2);
  EXPECT_EQ(run("conform --suite pack --images mine --save ./mine/"), 2);
  EXPECT_EQ(run("conform --update-goldens"), 2);
  EXPECT_FALSE(fs::exists(folder / "pack/goldens/views_from_plus_x.png"));
  ASSERT_EQ(run("conform --suite pack --update-goldens --json"), 0) << err;
  EXPECT_EQ(nlohmann::json::parse(out).at("changed"),
            (std::vector<std::string>{"views_from_plus_x", "views_from_minus_z"}));
  EXPECT_EQ(run("conform --suite pack"), 0) << out;
}

TEST_F(Conform, ExportGivesEachStageAndSparesExistingFiles) {
  ASSERT_EQ(run("export one --only texture_upright"), 0) << err;
  const auto frame = nlohmann::json::parse(folder.read("one/frames/texture_upright.json"));
  const auto& expected = frame.at("layers").at(0).at("instances").at(0).at("expected");
  EXPECT_EQ(expected.at("corners").dump(), "[[-6.0,-3.0,0.0],[2.0,-3.0,0.0],[2.0,5.0,0.0],[-6.0,5.0,0.0]]");
  EXPECT_EQ(expected.at("pixels").dump(), "[[20.0,90.0],[100.0,90.0],[100.0,10.0],[20.0,10.0]]");
  EXPECT_EQ(frame.at("layers").at(0).at("textures").at(0).size(), 6U);
  EXPECT_EQ(run("export . --only lod_rolled && test -f suite.json", "mkdir empty; cd empty;"), 0) << err;
  EXPECT_EQ(run("export -o mine"), 2);
  EXPECT_TRUE(fs::exists(folder / "mine/add_saturates.png") && !fs::exists(folder / "mine/suite.json"));
}

TEST_F(Conform, APackSaysThatALayerSnapsAndWhereTo) {
  auto scene = nlohmann::json::parse(folder.read("pack/scenes/add_saturates.json"));
  scene["camera"] = {{"map", {{"east", {0, 160}}, {"north", {0, 120}}}}};
  scene["layers"] = {
      {{"asset", {{"texture", scene["layers"][0]["asset"]["texture"]}, {"width", 5}, {"height", 4}}},
       {"facing", "screen"},
       {"units", "pixels"},
       {"instances", {{{"position", {20, 0, -30.25}}}}}}};
  folder.write("pack/scenes/add_saturates.json", scene.dump());
  ASSERT_EQ(run("conform --suite pack --update-goldens"), 0) << err << out;
  ASSERT_EQ(run("export snapped --suite pack --only add_saturates"), 0) << err;
  EXPECT_TRUE(mentions(folder.read("snapped/suite.json"), {R"("snap")"}));
  const auto layer =
      nlohmann::json::parse(folder.read("snapped/frames/add_saturates.json")).at("layers").at(0);
  EXPECT_EQ(layer.at("snap"), true);
  // Unsnapped, the corner is at (17.5, 89.75).
  const auto& corner = layer.at("instances").at(0).at("expected").at("pixels").at(0);
  EXPECT_NEAR(corner.at(0).get<double>(), 18, 1e-9);
  EXPECT_NEAR(corner.at(1).get<double>(), 90, 1e-9);
}

TEST_F(Conform, AMissingDriverSaysWhatToInstall) {
  EXPECT_EQ(run("conform --suite pack --backend webgl", "PLACARD_CHROMIUM=/nonexistent"), 3);
  EXPECT_TRUE(mentions(err, {"install chromium"}));
  EXPECT_EQ(run("conform --suite pack --backend vulkan", "VK_ICD_FILENAMES=/nonexistent"), 3);
  EXPECT_TRUE(mentions(err, {PLACARD_HAS_VULKAN ? "mesa-vulkan-drivers" : "PLACARD_VULKAN"}));
  EXPECT_EQ(run("conform --suite pack --backend gl", "__EGL_VENDOR_LIBRARY_FILENAMES=/nonexistent"), 3);
  EXPECT_TRUE(mentions(err, {PLACARD_HAS_OPENGL ? "libgl1-mesa-dri" : "PLACARD_OPENGL"}));
}

TEST_F(Conform, AnInstalledProgramUsesItsOwnSuite) {
  const std::string install =
      fmt::format("'{}' --install '{}' --prefix here >/dev/null &&", PLACARD_CMAKE, PLACARD_BUILD);
  const std::string installed = "here/bin/placard conform --only views_from; exit; ";
  EXPECT_EQ(run("", install + installed), 0) << err;
  EXPECT_EQ(run("", "rm here/share/placard/suite/goldens/views_from_plus_x.png &&" + installed), 1) << err;
}

#if PLACARD_HAS_OPENGL
TEST_F(Conform, TheStandaloneExampleDrawsThePack) {
  ASSERT_EQ(run("export whole"), 0) << err;
  EXPECT_EQ(run("conform --suite whole --images drawn --profile whole/example/draw_pack.json --json",
                fmt::format("'{}' whole drawn &&", PLACARD_EXAMPLE)),
            0)
      << err << out;
  EXPECT_EQ(nlohmann::json::parse(out).at("counts").at("not claimed"), 36);
}
#endif

}  // namespace
}  // namespace placard::test
