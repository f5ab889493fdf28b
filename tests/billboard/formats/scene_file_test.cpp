#include <fmt/core.h>

#include "placard/files.h"
#include "placard/scatter.h"
#include "tests/support/folder.h"
#include "tests/support/pictures.h"

namespace placard::test {
namespace {

class SceneFile : public testing::Test {
 protected:
  SceneFile() {
    save_image(Image(4, 2, kRed), folder / "leaf.png");
    save_image(Image(2, 1, kBlue), folder / "half.png");
  }

  Scene load(std::string_view text) {
    folder.write("scene.json", text);
    return load_scene(folder / "scene.json");
  }
  Scene load_layer(std::string_view layer, std::string_view more = "") {
    return load(fmt::format(
        R"({{"size": [8, 8], "camera": {{"eye": [1, 2, 3], "target": [0, 0, -1]}}, "layers": [{{{}}}]{}}})",
        layer, more));
  }
  std::string refused(std::string_view text) {
    return refusal([&] { load(text); });
  }
  std::string refused_layer(std::string_view layer) {
    return refusal([&] { load_layer(layer); });
  }
  std::string refused_asset(std::string_view keys) {
    return refused_layer(fmt::format(R"("asset": {{"texture": "leaf.png", {}}}, "instances": [])", keys));
  }
  std::string refused_instance(std::string_view keys) {
    return refused_layer(
        fmt::format(R"("asset": "leaf.png", "instances": [{{"position": [0, 0, 0]}}, {{{}}}])", keys));
  }

  Folder folder;
};

TEST_F(SceneFile, SnapsByDefaultUnderAMapThatDoesNotMove) {
  const auto snaps = [&](const std::string& camera, std::string_view keys = R"("units": "pixels")") {
    return load(fmt::format(R"({{"size": [8, 8], "camera": {}, "layers": [{{"asset": "leaf.png", {},
                                "instances": [{{"position": [0, 0, 0]}}, {{"position": [3, 0, -2]}}]}}]}})",
                            camera, keys))
        .layers[0]
        .snap;
  };
  const std::string fitted = R"({"map": "data"})";
  const std::string here = R"({"map": {"east": [0, 4], "north": [0, 4]}})";
  const std::string there = R"({"map": {"east": [1, 5], "north": [0, 4]}})";
  const std::string from_above = R"({"eye": [0, 9, 0], "target": [0, 0, 0], "ortho_height": 4})";
  for (const std::string& still : {fitted, here, fmt::format("[{0}, {0}]", here)})
    EXPECT_TRUE(snaps(still)) << still;
  for (const std::string& other : std::initializer_list<std::string>{
           from_above, R"({"fit": {}})", R"({"map": "data", "orbit": {"frames": 4}})",
           fmt::format("[{}, {}]", here, there), fmt::format("[{}, {}]", fitted, from_above),
           fmt::format(R"({{"path": [{}, {}], "frames": 3}})", here, there)}) {
    EXPECT_FALSE(snaps(other)) << other;
    EXPECT_TRUE(snaps(other, R"("units": "pixels", "snap": true)")) << other;
  }
  EXPECT_FALSE(snaps(here, R"("units": "pixels", "snap": false)"));
  EXPECT_FALSE(snaps(here, R"("units": "world")"));
  EXPECT_TRUE(mentions(refusal([&] { snaps(here, R"("snap": true)"); }),
                       {"scene.json", "layers[0].snap", R"("units": "pixels")"}));
}

TEST_F(SceneFile, FillsInDefaults) {
  const Scene scene = load_layer(R"("asset": "leaf.png", "instances": [{"position": [1, 2, 3]}])");
  EXPECT_EQ(scene.background, kClear);
  const auto& camera = std::get<LookAt>(scene.cameras.at(0));
  EXPECT_EQ(std::tuple(camera.fov_y, camera.near_plane, camera.far_plane.has_value()),
            std::tuple(50.0, 0.1, false));
  const Layer& layer = scene.layers.at(0);
  EXPECT_EQ(std::tuple(layer.facing, layer.units, layer.geometry, layer.filter, layer.alpha,
                       layer.asset->prepare, layer.asset->cutoff),
            std::tuple(Facing::kAxial, Units::kWorld, Geometry::kCutout, Filter::kTrilinear, AlphaMode::kTest,
                       Prepare::kClean, 0.5));
  EXPECT_EQ(layer.instances, (std::vector<Instance>{{{1, 2, 3}}}));
}

TEST_F(SceneFile, ReadsEveryLayerAndInstanceKey) {
  const Scene scene =
      load_layer(R"("asset": "leaf.png", "facing": "Axial_Plane", "axis": [1, 0, 0], "units": "pixels",
      "geometry": "quad", "filter": "nearest", "lod": 2, "lod_bias": -1, "alpha": "add", "cutoff": 0.25, // a comment
      "instances": [{"position": [1, 2, 3], "yaw": 4, "roll": 5, "scale": [6, -7], "image": 0, "tint": "#0a0B0c0d"}])",
                 R"(, "background": [1, 2, 3], "version": 1)");
  EXPECT_EQ(scene.background, (Color{1, 2, 3, 255}));
  const Layer& layer = scene.layers.at(0);
  EXPECT_EQ(std::tuple(layer.facing, layer.axis.x, layer.units, layer.geometry, layer.filter, *layer.lod,
                       layer.lod_bias, layer.alpha, *layer.cutoff),
            std::tuple(Facing::kAxialPlane, 1.0, Units::kPixels, Geometry::kQuad, Filter::kNearest, 2.0, -1.0,
                       AlphaMode::kAdd, 0.25));
  EXPECT_EQ(layer.instances, (std::vector<Instance>{{{1, 2, 3}, 4, 5, 6, -7, 0, {10, 11, 12, 13}}}));
}

TEST_F(SceneFile, PathsAreRelativeToTheFileThatNamesThem) {
  folder.write(
      "art/oak.json",
      R"({"texture": "../leaf.png", "normal_texture": "..\\leaf.png", "width": 9, "height": 12, "bottom": -0.5,
      "grid": [2, 1], "vertices": [[0, 0], [1, 0], [1, 1], [0, 1]], "indices": [0, 1, 2, 0, 2, 3], "cutoff": 0.3, "prepare": "raw",
      "mips": ["../half.png"], "lossless": {"max_lod": 2}})");
  const Asset asset = *load_layer(R"("asset": "art/oak.json", "instances": [])").layers.at(0).asset;
  EXPECT_EQ(std::tuple(*asset.width, *asset.height, asset.bottom, asset.images.size(), asset.indices.size()),
            std::tuple(9.0, 12.0, -0.5, 2U, 6U));
  EXPECT_EQ(asset.mips.at(0).at(0, 0), kBlue);
  EXPECT_EQ(std::tuple(asset.lossless->cutoff, asset.lossless->prepare, asset.lossless->max_lod),
            std::tuple(0.3, Prepare::kRaw, 2));
}

TEST_F(SceneFile, ScatterIsTheLibrarys) {
  const Scene scene =
      load_layer(R"("asset": "leaf.png", "instances": {"scatter": {"count": 5, "seed": 7, "min": [0, 0, 0],
      "max": [1, 2, 3], "yaw": [0, 360], "roll": 4, "scale": [1, 2], "tint": ["#ff0000", [0, 0, 255]]}})");
  EXPECT_EQ(scene.layers.at(0).instances,
            scatter({5, 7, {}, {1, 2, 3}, {0, 360}, {4, 4}, {1, 2}, {kRed, kBlue}}));
}

TEST_F(SceneFile, LeftHandedNumbersAreMirrored) {
  folder.write("a.csv", "x,y,z,yaw,roll\n1,2,3,40,50\n");
  const Scene scene = load_layer(R"("asset": "leaf.png", "axis": [0, 1, 1], "instances": "a.csv")",
                                 R"(, "handedness": "left")");
  EXPECT_EQ(scene.layers.at(0).instances, (std::vector<Instance>{{{1, 2, -3}, -40, 50}}));
  EXPECT_EQ(scene.layers[0].axis, (Vec3{0, 1, -1}));
  EXPECT_EQ(std::get<LookAt>(scene.cameras[0]).eye, (Vec3{1, 2, -3}));
}

TEST_F(SceneFile, LeftHandedMatricesSeeWhatTheirLookAtSees) {
  const auto picture = [&](std::string_view camera) {
    return render(load(fmt::format(R"({{"size": [20, 20], "handedness": "left", "camera": {},
        "layers": [{{"asset": "leaf.png", "instances": [{{"position": [2, 1, 0]}}]}}]}})",
                                   camera)));
  };
  const Image expected = picture(R"({"eye": [0, 0, -5], "target": [0, 0, 0], "fov_y": 90, "near": 1})");
  EXPECT_GT(drawn_bounds(expected).x, 10);
  EXPECT_TRUE(
      same_pixels(expected, picture(R"({"view": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, -1, -5], [0, 0, 0, 1]],
      "projection": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, -1, -2], [0, 0, -1, 0]]})")));
}

TEST_F(SceneFile, MistypedWordsGetASuggestion) {
  EXPECT_TRUE(mentions(refused(R"({"sise": [8, 8]})"), {"scene.json", "\"sise\"", "\"size\"?"}));
  EXPECT_TRUE(mentions(refused_layer(R"("facng": "axial")"), {"layers[0]", "\"facing\"?"}));
  EXPECT_TRUE(mentions(refused_layer(R"("facing": "axil")"), {"layers[0].facing", "\"axial\"?"}));
  EXPECT_TRUE(mentions(refused_instance(R"("pos": [0, 0, 0])"), {"layers[0].instances[1]", "\"position\"?"}));
  EXPECT_TRUE(mentions(refused(R"({"size": [8, 8], "camera": [{"fov": 3}]})"), {"camera[0]", "\"fov_y\"?"}));
}

TEST_F(SceneFile, BadJsonIsPlaced) {
  EXPECT_TRUE(
      mentions(refused("{\n \"size\": [8, NaN]}"), {"scene.json", "line 2, column 14", "size[1]", "NaN"}));
  EXPECT_TRUE(mentions(refused(R"({"size": [8, 1e999]})"), {"size[1]", "overflow"}));
  EXPECT_TRUE(mentions(refused(R"({"size": [8, 8], "size": [9, 9]})"), {"size", "twice"}));
  EXPECT_TRUE(mentions(refused(std::string(1000000, '[')), {"nesting", "limit of 32"}));
  EXPECT_TRUE(mentions(refused("{"), {"line 1", "end of input"}));
  EXPECT_TRUE(mentions(refused(""), {"scene.json: is empty"}));
  EXPECT_TRUE(mentions(refused("[1]"), {"must be an object"}));
}

TEST_F(SceneFile, BadValuesArePlaced) {
  EXPECT_TRUE(mentions(refused(R"({"version": 2, "novelty": 1})"), {"version 2 is newer"}));
  EXPECT_TRUE(mentions(refused(R"({"size": [8, 16385]})"), {"size[1]", "16384"}));
  EXPECT_TRUE(mentions(refused(R"({"size": [8, 8]})"), {"\"camera\" is missing"}));
  EXPECT_TRUE(mentions(refused(R"({"size": [8, 8], "camera": {"eye": [1, 1, 1], "target": [1, 1, 1]}})"),
                       {"camera.eye", "equal to target"}));
  EXPECT_TRUE(mentions(refused_instance(R"("position": [0, "1", 0])"),
                       {"instances[1].position[1]", "must be a number"}));
  EXPECT_TRUE(mentions(refused_instance(R"("position": [0, 0, 0], "image": 1)"),
                       {"instances[1].image", "out of range"}));
  EXPECT_TRUE(mentions(refused_instance(R"("position": [0, 0, 0], "tint": [1, 0.5, 0])"),
                       {"tint[1]", "whole number"}));
  EXPECT_TRUE(mentions(refused_layer(R"("asset": "gone.png", "instances": [])"),
                       {"layers[0].asset", "gone.png", "No such file"}));
  EXPECT_TRUE(mentions(refused_layer(R"("asset": "leaf.png", "instances": {"scatter": {"count": 1e9}})"),
                       {"scatter.count", "limit"}));
  EXPECT_TRUE(mentions(refused_asset(R"("vertices": [[0, 0], [1, 0], [1, 1]], "indices": [0, 1, 3])"),
                       {"asset.indices[2]", "out of range"}));
  EXPECT_TRUE(mentions(refused_asset(R"("vertices": [[0, 0], [1, 0], [1, 2]], "indices": [0, 1, 2])"),
                       {"vertices[2]", "0 to 1"}));
  EXPECT_TRUE(mentions(refused_asset(R"("images": [[0, 0, 4, 2]])"), {"images[0]", "outside the texture"}));
  EXPECT_TRUE(mentions(refused_asset(R"("grid": [100000, 100000])"), {"grid", "65536"}));
  EXPECT_TRUE(mentions(refused_asset(R"("prepare": "raw", "mips": ["half.png", "half.png"])"),
                       {"asset.mips", "level 2", "must be 1x1"}));
}

}  // namespace
}  // namespace placard::test
