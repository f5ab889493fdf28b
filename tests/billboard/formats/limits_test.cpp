#include <fmt/core.h>
#include <sys/stat.h>

#include "placard/files.h"
#include "tests/support/folder.h"
#include "tests/support/pictures.h"

namespace placard::test {
namespace {

class Confined : public testing::Test {
 protected:
  Confined() {
    folder.write("job/rows.csv", "x,y,z\n0,0,0\n");
    folder.write("job2/rows.csv", "x,y,z\n0,0,0\n");
    for (const char* name : {"job/leaf.png", "job2/leaf.png"}) save_image(Image(2, 2, kRed), folder / name);
  }

  Scene load(std::string_view layer, const Limits& limits, std::string_view camera = "",
             Notices* notices = nullptr) {
    folder.write(
        "job/scene.json",
        fmt::format(
            R"({{"size": [10, 10], "camera": {{"eye": [0, 0, 3], "target": [0, 0, 0]{}}}, "layers": [{{{}}}]}})",
            camera, layer));
    return load_scene(folder / "job/scene.json", limits, notices);
  }
  std::string refused_asset(const std::string& path) {
    return refusal([&] { load(fmt::format(R"("asset": "{}", "instances": [])", path), {folder / "job"}); });
  }

  Folder folder;
};

TEST_F(Confined, ReadsOnlyPlainFilesInsideItsFolder) {
  std::filesystem::create_symlink("../job2/leaf.png", folder / "job/link.png");
  std::filesystem::create_symlink("../job2/none.png", folder / "job/dangling.png");
  std::filesystem::create_symlink("leaf.png", folder / "job/own.png");
  ASSERT_EQ(mkfifo((folder / "job/pipe.png").c_str(), 0600), 0);
  for (const char* path : {"leaf.png", "own.png", "../job/leaf.png"})
    EXPECT_EQ(refused_asset(path), "(no error)");
  for (const std::string& path :
       std::vector<std::string>{"../job2/leaf.png", "../job2/none.png", "link.png", "dangling.png",
                                "pipe.png", (folder / "job2/leaf.png").string()})
    EXPECT_TRUE(mentions(refused_asset(path), {path, "confined"}));
  const std::string table = R"("asset": "leaf.png", "instances": "../job2/rows.csv")";
  EXPECT_TRUE(mentions(refusal([&] { load(table, {folder / "job"}); }), {"rows.csv", "confined"}));
  EXPECT_EQ(load(table, {}).layers[0].instances.size(), 1U);
}

TEST_F(Confined, MeshesCannotReachOutEither) {
  folder.write("job2/look.mtl", "newmtl a\nKd 1 0 0\n");
  folder.write("job/a.obj", "mtllib ../job2/look.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  const std::string layer = R"("mesh": "a.obj", "instances": [])";
  EXPECT_EQ(load(layer, {}).layers[0].mesh->parts[0].color, kRed);
  EXPECT_EQ(load(layer, {folder / "job"}).layers[0].mesh->parts[0].color, kWhite);
  folder.write("job2/data.bin", std::string(36, 0));
  folder.write("job/a.gltf",
               R"({"asset": {"version": "2.0"}, "buffers": [{"uri": "../job2/data.bin", "byteLength": 36}],
          "bufferViews": [{"buffer": 0, "byteLength": 36}], "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
          "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "nodes": [{"mesh": 0}]})");
  EXPECT_TRUE(mentions(refusal([&] { load(R"("mesh": "a.gltf", "instances": [])", {folder / "job"}); }),
                       {"confined"}));
}

TEST_F(Confined, BudgetsRefuseWhatWouldPassThem) {
  const Limits limits{.bytes = 8 << 20, .pixels = 1000};
  const auto refused = [&](std::string_view layer, std::string_view camera = "") {
    return refusal([&] { load(layer, limits, camera); });
  };
  const std::string small = R"("asset": "leaf.png", "instances": "rows.csv")";
  EXPECT_EQ(refused(small, R"(, "orbit": {"frames": 10})"), "(no error)");
  EXPECT_TRUE(mentions(refused(small, R"(, "orbit": {"frames": 11})"), {"1100 pixels", "budget of 1000"}));
  EXPECT_TRUE(
      mentions(refused(small, R"(, "orbit": {"frames": 1000000})"), {"cameras", "budget of 8.0 MiB"}));
  EXPECT_TRUE(mentions(
      refused(
          R"("asset": "leaf.png", "instances": {"scatter": {"count": 9e7, "min": [0, 0, 0], "max": [1, 1, 1]}})"),
      {"layers[0].instances", "memory budget"}));
  save_image(Image(2000, 2000), folder / "job/blank.png");
  EXPECT_TRUE(mentions(refused(R"("asset": "blank.png", "instances": [])"), {"blank.png", "memory budget"}));
  EXPECT_TRUE(mentions(refused(R"("asset": {"texture": "leaf.png", "grid": [100, 100]}, "instances": [])"),
                       {"drawing it", "memory budget"}));
}

TEST_F(Confined, APngCannotInflatePastWhatItsHeaderNeeds) {
  std::string png = encode_png(Image(1000, 1000).view());
  png.replace(16, 8, std::string("\0\0\0\1\0\0\0\1", 8));
  folder.write("job/swollen.png", png);
  EXPECT_TRUE(mentions(refusal([&] { load_image(folder / "job/swollen.png"); }), {"swollen.png", "damaged"}));
}

TEST_F(Confined, LoadingStopsWhenAsked) {
  const std::stop_source source;
  source.request_stop();
  EXPECT_THROW(load(R"("asset": "leaf.png", "instances": "rows.csv")", {.stop = source.get_token()}),
               Cancelled);
}

TEST_F(Confined, AssetsThatDifferOnlyInSizeShareTheirTexture) {
  save_image(Image(512, 512, kRed), folder / "job/large.png");
  std::string layers;
  for (int k = 1; k <= 100; ++k)
    layers += fmt::format(R"({}"asset": {{"texture": "large.png", "height": {}}}, "instances": "rows.csv")",
                          k > 1 ? "}, {" : "", k);
  EXPECT_EQ(load(layers, {.bytes = 40 << 20}).layers.size(), 100U);
}

TEST_F(Confined, ABudgetHoldsDownTheThreads) {
  const Scene scene = load(R"("asset": "leaf.png", "instances": "rows.csv")", {.bytes = 8 << 20});
  EXPECT_LT(Renderer(scene, {.threads = 64}).threads(), 32);
}

}  // namespace
}  // namespace placard::test
