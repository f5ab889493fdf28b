#include <fmt/core.h>

#include "placard/files.h"
#include "tests/support/folder.h"
#include "tests/support/pictures.h"

namespace placard::test {
namespace {

class OwnTable : public testing::Test {
 protected:
  OwnTable() {
    save_image(Image(2, 2, kRed), folder / "red.png");
    save_image(painted(4, 2, [](int x, int) { return x < 2 ? kGreen : kBlue; }), folder / "two.png");
    save_image(Image(100, 100, kWhite), folder / "map.png");
  }

  Scene load(std::string_view table, std::string_view columns,
             std::string_view layer = R"("asset": "red.png")",
             std::string_view scene = R"("size": [100, 100], "camera": {"fit": {}})") {
    folder.write("rows.csv", table);
    folder.write(
        "scene.json",
        fmt::format(R"({{{}, "layers": [{{{}, "instances": {{"table": "rows.csv", "columns": {{{}}}}}}}]}})",
                    scene, layer, columns));
    return load_scene(folder / "scene.json");
  }

  static constexpr std::string_view kTreeColumns =
      R"("east": "easting", "north": "northing", "up": "elev", "height": "height_m", "asset": "species")";
  static constexpr std::string_view kSpecies =
      R"("assets": {"oak": {"texture": "red.png", "height": 10}, "Scots pine": "two.png", "7": "two.png"})";
  Folder folder;
};

TEST_F(OwnTable, AnInventoryBecomesALayerForEachAsset) {
  for (const std::string_view table :
       {"easting,northing,elev,species,height_m\n500000.5,5300000,410,oak,25\n3,4,5,Scots pine,\n6,7,8,7,2\n",
        "Plot 4\r\n\r\nID;Species;Easting;Northing;ELEV;Height m\r\n1; OAK "
        ";500000,5;5300000;410;25\r\n;;;;;\r\n"
        "2;\"scots pine\";3;4;5;\r\n3;7,0;6;7;8;2"}) {
    const Scene scene = load(table, kTreeColumns, kSpecies);
    ASSERT_EQ(scene.layers.size(), 2U);
    EXPECT_EQ(scene.layers[0].instances, (std::vector<Instance>{{{3, 5, -4}}, {{6, 8, -7}, 0, 0, 2, 2}}));
    EXPECT_EQ(scene.layers[1].instances,
              (std::vector<Instance>{{{500000.5, 410, -5300000}, 0, 0, 2.5, 2.5}}));
  }
}

TEST_F(OwnTable, NorthIsTheSameInALeftHandedScene) {
  const Scene scene = load("e,n\n1,2\n", R"("east": "e", "north": "n")", R"("asset": "red.png")",
                           R"("size": [9, 9], "handedness": "left", "camera": {"map": "data"})");
  EXPECT_EQ(scene.layers[0].instances[0].position, (Vec3{1, 0, -2}));
}

TEST_F(OwnTable, MercatorStretchesHeightsAsItDoesTheGround) {
  const Instance tree = load("a,b,c,d\n0,60,100,15\n", R"("lon": "a", "lat": "b", "up": "c", "height": "d")")
                            .layers[0]
                            .instances[0];
  EXPECT_NEAR(tree.position.z, -8399737.89, 0.01);
  EXPECT_NEAR(tree.position.y, 200, 1e-9);
  EXPECT_FLOAT_EQ(tree.scale_y, 30);
}

TEST_F(OwnTable, MarkersLandOnTheirPlacesInAWorldMap) {
  // 66.513 degrees is halfway up the square map's northern half.
  const auto draw = [&](std::string_view bounds) {
    return render_everywhere(load(
        "lon,lat,kind\n90,66.51326,cafe\n-90,0,zoo\n", R"("lon": "lon", "lat": "lat", "image": "kind")",
        R"("asset": {"texture": "two.png", "grid": [2, 1]}, "images": {"cafe": 1, "*": 0}, "facing": "screen",
                "units": "pixels", "anchor": [0.5, 0.5])",
        fmt::format(R"("background_image": "map.png", "camera": {{"map": {}}})", bounds)));
  };
  const auto near = [](int x, int y, int to_x, int to_y) {
    return (x + 1) / 2 == (to_x + 1) / 2 && (y == to_y || y == to_y - 1);
  };
  const Image expected = painted(100, 100, [&](int x, int y) {
    return near(x + 1, y, 76, 25) ? kBlue : near(x + 1, y, 26, 50) ? kGreen : kWhite;
  });
  EXPECT_TRUE(same_pixels(draw(R"({"lon": [-180, 180], "lat": [-85.0511287798, 85.0511287798]})"), expected));
  EXPECT_TRUE(mentions(refusal([&] { draw(R"({"lon": [-180, 180], "lat": [-60, 60]})"); }),
                       {"camera.map", "100x42", "own bounds"}));
}

TEST_F(OwnTable, MistakesNameTheLineTheColumnAndTheWayOut) {
  const auto refused = [&](std::string_view rows, std::string_view columns = kTreeColumns) {
    return refusal(
        [&] { load(fmt::format("easting,northing,elev,species,height_m\n{}", rows), columns, kSpecies); });
  };
  EXPECT_TRUE(mentions(refused("1,2,3,oaks,4"),
                       {"rows.csv", "line 2", "species", "\"oaks\"", "mean \"oak\"", "\"*\""}));
  EXPECT_TRUE(mentions(refused("1,2,,oak,4"), {"line 2", "elev: is empty"}));
  EXPECT_TRUE(mentions(refused("1,2,3,oak,-9999"), {"line 2", "height_m: is -9999"}));
  EXPECT_TRUE(mentions(refused("", R"("east": "easting", "north": "nothing", "asset": "species")"),
                       {"line 1", "no column nothing", "northing"}));
  EXPECT_TRUE(mentions(refused("", R"("east": "easting", "asset": "species")"), {"columns", "position"}));
  EXPECT_TRUE(
      mentions(refused("", R"("east": "easting", "north": "northing")"), {"layers[0]", "go together"}));
}

TEST_F(OwnTable, OrbitsAndPathsInAListGiveTheirFramesInTurn) {
  const Scene scene = load("x,z\n1,2\n9,9\n", R"("east": "x", "north": "z")", R"("asset": "red.png")",
                           R"("size": [99, 99], "camera": [
      {"fit": {}, "orbit": {"frames": 3}}, {"path": [{"fit": {}}, {"eye": [0, 9, 0], "target": [5, 0, -5]}], "frames": 4}])");
  ASSERT_EQ(scene.cameras.size(), 7U);
  EXPECT_EQ(std::get<LookAt>(scene.cameras[6]).eye, (Vec3{0, 9, 0}));
  EXPECT_NEAR(std::get<LookAt>(scene.cameras[1]).target.z, -5.5, 1e-6);
}

TEST_F(OwnTable, WordsThatEndLikeDecimalsMatchInAnyCase) {
  const Scene scene = load("e,n,kind\n1,1,V1.0\n2,2,7\n", R"("east": "e", "north": "n", "asset": "kind")",
                           R"("assets": {"*": "red.png", "7.0": "two.png", "v1.0": "two.png"})");
  EXPECT_EQ(scene.layers.at(1).instances.size(), 2U);
}

}  // namespace
}  // namespace placard::test
