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
        fmt::format(
            R"({{{}, "layers": [{{{}, "instances": {{"table": "rows.csv", {} "columns": {{{}}}}}}}]}})",
            scene, layer, table_keys, columns));
    notices.clear();
    return load_scene(folder / "scene.json", &notices);
  }

  static constexpr std::string_view kTreeColumns =
      R"("east": "easting", "north": "northing", "up": "elev", "height": "height_m", "asset": "species")";
  static constexpr std::string_view kSpecies =
      R"("assets": {"oak": {"texture": "red.png", "height": 10}, "Scots pine": "two.png", "7": "two.png"})";
  static constexpr std::string_view kKindColumns = R"("east": "e", "north": "n", "asset": "k")";
  Folder folder;
  std::string table_keys;
  Notices notices;
};

TEST_F(OwnTable, AnInventoryBecomesALayerForEachAsset) {
  for (const std::string_view table : {"easting,northing,elev,species,height_m\n500000.5,5300000,410,oak,"
                                       "25\n3,4,5,Scots pine,1\n6,7,8,7,2\n",
                                       "Plot 4\r\n\r\nID;Species;Easting;Northing;ELEV;Height m\r\n1; OAK "
                                       ";500000,5;5300000;410;25\r\n;;;;;\r\n"
                                       "2;\"scots pine\";3;4;5;1\r\n3;7,0;6;7;8;2"}) {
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
  EXPECT_TRUE(mentions(refused("1,2,high,oak,4"), {"line 2", "elev", "not a number"}));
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

using Rows = std::vector<std::int32_t>;

TEST_F(OwnTable, WordsMatchInAnyCaseAndComposition) {
  const Scene scene =
      load("e,n,k\n1,1,L\u00c4RCHE\n2,2,La\u0308rche\n3,3,\u0414\u0423\u0411\n4,4,ash\n5,5,elm\n6,6,ash\n",
           kKindColumns,
           R"("assets": {"*": "red.png", "l\u00e4rche": "two.png", "\u0434\u0443\u0431": "map.png"})");
  EXPECT_EQ(table_rows(scene), (Rows{3, 4, 5, 0, 1, 2}));
  EXPECT_TRUE(mentions(notices.back(), {R"(fell to "*": "ash" (2), "elm" (1))"}));
}

TEST_F(OwnTable, AnotherEncodingIsReadOnceItIsNamed) {
  const auto count = [&] {
    return load("e,n,k\n1,1,L\xe4rche\n", kKindColumns,
                R"("assets": {"*": "red.png", "l\u00e4rche": "two.png"})")
        .layers.at(1)
        .instances.size();
  };
  EXPECT_TRUE(mentions(refusal(count), {"line 2", "not UTF-8", "encoding"}));
  table_keys = R"("encoding": "cp1252",)";
  EXPECT_EQ(count(), 1U);
  table_keys = R"("encoding": "runes",)";
  EXPECT_TRUE(mentions(refusal(count), {"runes"}));
}

TEST_F(OwnTable, NoRowIsDrawnAtAMadeUpPlaceOrSize) {
  constexpr std::string_view kTable =
      "easting,northing,elev,species,height_m\n1,2,3,oak,20\nNA,2,3,oak,20\n1,null,3,oak,20\n1,2,N/"
      "A,oak,20\n1,2,3,oak,\n5,6,7,oak,30\n";
  EXPECT_EQ(table_rows(load(kTable, kTreeColumns, kSpecies)), (Rows{0, 5}));
  ASSERT_EQ(notices.size(), 4U);
  EXPECT_TRUE(mentions(notices[3], {"1 of 6 rows left out", "line 6", "height_m", "defaults"}));
  // From straight above, an elevation moves nothing.
  EXPECT_EQ(table_rows(load(kTable, kTreeColumns, kSpecies, R"("size": [9, 9], "camera": {"map": "data"})")),
            (Rows{0, 3, 5}));

  table_keys = R"("defaults": {"up": 9, "height": 5},)";
  const Scene scene = load(kTable, kTreeColumns, kSpecies);
  EXPECT_EQ(table_rows(scene), (Rows{0, 3, 4, 5}));
  EXPECT_EQ(scene.layers[1].instances[1].position.y, 9);
  EXPECT_EQ(scene.layers[1].instances[2].scale_y, 0.5F);
}

TEST_F(OwnTable, TotalsAreKnownByTheirSums) {
  const auto rows = [&](std::string_view last) {
    return table_rows(load(fmt::format("k,e,n,h\na,100,210,10\nb,110,220,20\nc,120,200,15\n{}\n", last),
                           R"("east": "e", "north": "n", "height": "h")"))
        .size();
  };
  for (const char* totals :
       {"Yhteens\u00e4,330,630,45", ",330,630,", "Razem,,,45", "\u5408\u8a08,330,630,15"})
    EXPECT_EQ(rows(totals), 3U) << totals;
  EXPECT_EQ(rows("Total,130,230,45"), 4U);
  // On a grid, the third place is the sum of the first two.
  EXPECT_EQ(table_rows(load("e,n\n1,0\n2,0\n3,0\n6,0\n", R"("east": "e", "north": "n")")).size(), 4U);
}

TEST_F(OwnTable, QuotesAroundWholeRowsAreAmbiguous) {
  constexpr std::string_view kPlace = R"("east": "e", "north": "n")";
  EXPECT_TRUE(mentions(refusal([&] { load("e,n,note\n1,1,\"tall\n2,2,x\n3,3,old\"\n4,4,x\n", kPlace); }),
                       {"lines 2 and 4"}));
  EXPECT_EQ(table_rows(load("e,n,note\n1,1,\"tall,\nand old\"\n4,7,x\n", kPlace)), (Rows{0, 1}));
}

TEST_F(OwnTable, ColumnsGoByExactNameOrByNumber) {
  const auto first = [&](std::string_view table, std::string_view columns) {
    return load(table, columns).layers[0].instances.at(0).position;
  };
  EXPECT_EQ(first("E,e,n\n1,2,3\n", R"("east": "e", "north": "n")"), (Vec3{2, 0, -3}));
  EXPECT_EQ(first("oak,1,2\nash,5,7\n", R"("east": 3, "north": 2)"), (Vec3{2, 0, -1}));
  EXPECT_EQ(first("name,a,b\noak,1,2\n", R"("east": 3, "north": 2)"), (Vec3{2, 0, -1}));

  const Vec3 place = first("a,b\n8.5,47.25\n", R"("lon": "a", "lat": "b")");
  EXPECT_EQ(first("p,q\n\"(47.25, 8.5)\",x\n", R"("lat_lon": "p")"), place);
  EXPECT_EQ(first("p,q\n\"8.5,47.25\",x\n", R"("lon_lat": "p")"), place);
  EXPECT_EQ(first("p,q\nPOINT (8.5 47.25),x\n", R"("lon_lat": "p")"), place);
  EXPECT_TRUE(
      mentions(refusal([&] { first("p,q\nPOINT (8.5 47.25),x\n", R"("lat_lon": "p")"); }), {"lon_lat"}));
}

TEST_F(OwnTable, MapsReachAcrossTheDateLine) {
  const auto draw = [&](std::string_view rows, std::string_view camera) {
    return render(load(fmt::format("a,b\n{}\n10,90\n", rows), R"("lon": "a", "lat": "b")",
                       R"("asset": "red.png", "facing": "screen", "units": "pixels", "anchor": [0.5, 0.5])",
                       fmt::format(R"("size": [100, 20], "camera": {})", camera)));
  };
  const Image centred = draw("-6,0\n4,0", R"({"map": "data"})");
  for (const char* rows : {"174,0\n-176,0", "174,0\n184,0", "-186,0\n-176,0"}) {
    for (const char* bounds : {"[170, 190]", "[170, -170]", "[-190, -170]"}) {
      const Image map = draw(rows, fmt::format(R"({{"map": {{"lon": {}, "lat": [-1, 1]}}}})", bounds));
      EXPECT_EQ(std::pair(drawn_count(map), drawn_bounds(map)), std::pair(8, Rect{19, 9, 52, 2}))
          << rows << bounds;
    }
    EXPECT_TRUE(same_pixels(draw(rows, R"({"map": "data"})"), centred)) << rows;
  }
  EXPECT_TRUE(same_pixels(draw("354,0\n4,0", R"({"map": "data"})"), centred));
  EXPECT_TRUE(mentions(notices.at(0), {"1 of 3 rows left out", "pole"}));
}

TEST_F(OwnTable, OtherFormatsAreRefusedByName) {
  using namespace std::string_literals;
  for (const auto& [bytes, name] : {std::pair("PK\3\4\x14\0\6\0 [Content_Types].xml"s, "Excel"),
                                    {"PAR1\x15\4\0"s, "Parquet"},
                                    {R"({"type": "FeatureCollection", "features": []})", "JSON"},
                                    {"\x1f\x8b\x08\0"s, "gzip"}})
    EXPECT_TRUE(mentions(refusal([&, bytes = bytes] { load(bytes, R"("east": "e", "north": "n")"); }),
                         {"rows.csv", name}));
}

TEST_F(OwnTable, OnlyCloseNamesAreSuggested) {
  EXPECT_TRUE(mentions(refusal([&] { load("", R"("heigth": "h")"); }), {R"(mean "height")"}));
  EXPECT_FALSE(mentions(refusal([&] { load("", R"("color": "c")"); }), {"mean"}));
}

}  // namespace
}  // namespace placard::test
