#include <fmt/core.h>
#include <cstring>
#include <nlohmann/json.hpp>

#include "placard/files.h"
#include "tests/support/pictures.h"
#include "tests/support/program.h"
#include "tests/support/random_scene.h"

namespace placard::test {
namespace {

class Cli : public ProgramTest {
 protected:
  Cli() {
    Dice dice(1);
    save_image(random_texture(dice, 64, 64), folder / "leaf.png");
    write_scene("one.json", R"({"eye": [0, 0.5, 1], "target": [0, 0.5, 0]})");
    write_scene("three.json",
                R"([{"eye": [0, 0, 3], "target": [0, 0, 0]}, {"eye": [0, 1, 2], "target": [0, 0, 0]},
                                  {"eye": [0, 0, 3], "target": [0, 0, 9]}])");
  }

  void write_scene(std::string_view name, std::string_view camera) {
    folder.write(
        name,
        fmt::format(
            R"({{"size": [90, 70], "camera": {}, "layers": [{{"asset": "leaf.png", "instances": [{{"position": [0, 0, 0]}}]}}]}})",
            camera));
  }

  Image frame(std::string_view name, std::size_t index) {
    Scene scene = load_scene(folder / name);
    scene.cameras = {scene.cameras.at(index)};
    return render(scene);
  }
};

TEST_F(Cli, LimitsAndTheTimeoutStopARender) {
  EXPECT_EQ(run("render one.json -o a.png --confine . --max-memory 16MiB --max-pixels 6300 --timeout 600"), 0)
      << err;
  EXPECT_EQ(run("render three.json -o - --max-pixels 6300"), 2);
  EXPECT_EQ(run("render one.json -o b.png --max-memory 100kB"), 2);
  EXPECT_TRUE(mentions(err, {"memory budget"}));
  EXPECT_EQ(run("render one.json -o b.png --confine sub", "mkdir sub;"), 2);
  write_scene("long.json", R"({"fit": {}, "orbit": {"frames": 500000}})");
  EXPECT_EQ(run("render long.json -o - --timeout 0.2 >/dev/null"), 3);
  EXPECT_TRUE(mentions(err, {"long.json", "timeout"}));
  EXPECT_FALSE(std::filesystem::exists(folder / "b.png"));
}

TEST_F(Cli, AKilledRenderLeavesOnlyWholePictures) {
  write_scene("long.json", R"({"fit": {}, "orbit": {"frames": 2000}})");
  for (const int frame : {3, 10, 25}) {
    run(
        fmt::format("render long.json -o k{0}_%d.png & until [ -e k{0}_{0}.png ] || ! kill -0 $!; do :; "
                    "done; kill -9 $!; wait",
                    frame));
  }
  int pictures = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder.path())) {
    if (!entry.path().filename().string().starts_with('k')) continue;
    EXPECT_EQ(load_intact_image(entry.path()).width(), 90);
    ++pictures;
  }
  EXPECT_GE(pictures, 41);
  EXPECT_LT(pictures, 6000);
}

TEST_F(Cli, RendersWhatTheLibraryDoesOnEachListedIsa) {
  ASSERT_EQ(run("info --json"), 0);
  const auto isas = nlohmann::json::parse(out).at("isas").get<std::vector<std::string>>();
  ASSERT_EQ(isas.back(), "scalar");
  for (const std::string& isa : isas) {
    ASSERT_EQ(run("render one.json -o a.png --threads 3 --isa " + isa), 0) << err;
    EXPECT_EQ(out + err, "");
    EXPECT_TRUE(same_pixels(load_image(folder / "a.png"), frame("one.json", 0)));
  }
}

TEST_F(Cli, NumbersFramesAndExplainsBlankOnes) {
  ASSERT_EQ(run("render three.json -o f_%03d.png --frames 1:3 --json"), 0) << err;
  EXPECT_FALSE(std::filesystem::exists(folder / "f_000.png"));
  EXPECT_TRUE(same_pixels(load_image(folder / "f_001.png"), frame("three.json", 1)));
  EXPECT_TRUE(mentions(err, {"three.json", "frame 2", "behind the camera"}));
  EXPECT_EQ(nlohmann::json::parse(out).at("frames").at(1).at("path"), "f_002.png");
}

TEST_F(Cli, StreamsRawRegions) {
  ASSERT_EQ(run("render --region 30,10,40,25 three.json -o - --frames :2 --reference"), 0) << err;
  std::string expected;
  for (const std::size_t index : {0, 1}) {
    const Image part = cropped(frame("three.json", index), {30, 10, 40, 25});
    expected.append(reinterpret_cast<const char*>(part.pixels().data()), part.pixels().size_bytes());
  }
  EXPECT_TRUE(out == expected);
}

TEST_F(Cli, WritesStats) {
  ASSERT_EQ(run("render one.json -o a.png --stats s.json"), 0) << err;
  const auto stats = nlohmann::json::parse(folder.read("s.json"));
  // The card is 1 unit wide at depth 1: 35 / tan(25 degrees) = 75.06 pixels,
  // of which 76 by 70 centres are in view.
  EXPECT_EQ(stats.at("fragments"), 76 * 70);
  EXPECT_EQ(stats.at("alpha_passed"), drawn_count(frame("one.json", 0)));
  EXPECT_GT(stats.at("shaded_lanes"), 76 * 70);

  folder.write("log", "earlier\n");
  ASSERT_EQ(run("render one.json -o a.png --stats /dev/stdout >>log"), 0) << err;
  EXPECT_EQ(folder.read("log"), "earlier\n" + folder.read("s.json"));
}

TEST_F(Cli, WritesDepthIdsAndOverdraw) {
  ASSERT_EQ(run("render one.json -o a.png --depth d.npy --ids i.png --overdraw o.npy"), 0) << err;
  const std::string depth = folder.read("d.npy");
  ASSERT_EQ(depth.size(), 128U + 4 * 90 * 70);
  EXPECT_TRUE(depth.starts_with("\x93NUMPY") && depth[127] == '\n');
  EXPECT_TRUE(mentions(depth.substr(10, 118), {"'<f4'", "(70, 90)"}));
  std::vector<float> depths(std::size_t{90} * 70);
  std::memcpy(depths.data(), &depth[128], depth.size() - 128);
  const int drawn = drawn_count(frame("one.json", 0));
  EXPECT_EQ(std::count(depths.begin(), depths.end(), 1.0F), drawn);
  const Image ids = load_image(folder / "i.png");
  EXPECT_EQ(std::count(ids.pixels().begin(), ids.pixels().end(), kBlack), 90 * 70 - drawn);
  const std::string overdraw = folder.read("o.npy");
  EXPECT_EQ(std::count(overdraw.begin() + 128, overdraw.end(), '\1'), 76 * 70);
}

TEST_F(Cli, BadInputExitsTwoAndLeavesTheOutputAlone) {
  write_scene("typo.json", R"({"eye": [0, 0, 3], "taget": [0, 0, 0]})");
  folder.write("kept.png", "old");
  const std::initializer_list<std::pair<std::string, std::string>> cases{
      {"typo.json", "typo.json: camera: unknown key"},
      {"gone.json", "gone.json: cannot be read"},
      {"three.json", "3 frames"},
      {"three.json --frames 2:4", "0:3"},
      {"three.json --frames 1", "A:B"},
      {"one.json --region 0,0,91,1", "90x70"},
      {"one.json --region 1,2,3", "--region"},
      {"one.json --isa mmx", "scalar"},
      {"one.json --threads 0", "--threads"},
      {"one.json --stats gone/s.json", "no folder"},
      {"one.json --depth d.exr", ".npy"},
      {"one.json --ids ./kept.png", "two outputs"},
      {"one.json --stats ./one.json", "job's own files"},
      {"one.json --depth leaf.png", "job's own files"},
      {"leaf.png", "is a PNG image"},
      {"one.json --wings", "--wings"}};
  for (const auto& [arguments, cause] : cases) {
    EXPECT_EQ(run("render -o kept.png " + arguments), 2) << arguments;
    EXPECT_TRUE(mentions(err, {cause}));
    EXPECT_EQ(folder.read("kept.png"), "old");
  }
  EXPECT_EQ(run("render one.json -o a.gif"), 2);
  EXPECT_EQ(run(""), 2);
}

TEST_F(Cli, AFullDiskExitsThreeAndLeavesTheOutputAlone) {
  EXPECT_EQ(run("render one.json -o - >/dev/full"), 3);
  EXPECT_TRUE(mentions(err, {"standard output", "No space"}));

  folder.write("out/kept.png", "old");
  EXPECT_EQ(run("render one.json -o out/kept.png", "ulimit -f 1;"), 3);
  EXPECT_TRUE(mentions(err, {"out/kept.png", "cannot be written"}));
  EXPECT_EQ(folder.read("out/kept.png"), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder / "out"), {}), 1);
}

TEST_F(Cli, BenchTimesEveryCameraBesideThePeer) {
  ASSERT_EQ(run("bench three.json --seconds 0 --json"), 0) << err;
  const auto report = nlohmann::json::parse(out);
  EXPECT_EQ(report.at("placard").at("samples_ms").size(), 3U);
  EXPECT_EQ(report.at("peers").size(), PLACARD_HAS_OPENGL + PLACARD_HAS_VULKAN) << err;
}

TEST_F(Cli, BenchWithoutADriverSaysWhatIsMissing) {
  ASSERT_EQ(run("bench one.json --seconds 0", "__EGL_VENDOR_LIBRARY_FILENAMES=/nonexistent"), 0) << err;
  EXPECT_TRUE(mentions(out, {"Placard"}));
  EXPECT_TRUE(mentions(err, {"OpenGL was not timed"}));
}

}  // namespace
}  // namespace placard::test
