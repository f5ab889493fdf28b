#include "placard/error.h"

#include "placard/documents.h"
#include "tests/support/folder.h"
#include "tests/support/pictures.h"

namespace placard::test {
namespace {

class Errors : public testing::Test {
 protected:
  Errors() { save_image(Image(1, 1, kRed), folder / "dot.png"); }

  /// The name of the file, the line, the column and the key at which a scene with this layer is refused.
  std::tuple<std::string, int, int, std::string> place_of_fault(const std::string& layer) {
    folder.write("scene.json",
                 "{\"size\": [9, 9], \"camera\": {\"fit\": {}},\n\"layers\": [{" + layer + "}]}");
    try {
      load_scene(folder / "scene.json");
    } catch (const Error& error) {
      EXPECT_TRUE(!error.cause().empty() && std::string_view(error.what()).ends_with(error.cause()));
      const auto& [file, line, column, key] = error.location();
      return {file.filename(), line, column, key};
    }
    return {};
  }

  Folder folder;
};

TEST_F(Errors, GiveTheInnermostFileAndPlaceAsData) {
  using Place = std::tuple<std::string, int, int, std::string>;
  folder.write("rows.csv", "x,y,z\n0,0,0\n0,high,0\n");
  folder.write("other.csv", "Plot 4\nx,y\n");
  folder.write("tall.json", R"({"texture": "dot.png", "height": -1})");
  folder.write("bad.obj", "v 0 0 0\nv 1\n");
  EXPECT_EQ(place_of_fault(R"("facing": "up")"), (Place{"scene.json", 0, 0, "layers[0].facing"}));
  EXPECT_EQ(place_of_fault(R"("lod": ])"), (Place{"scene.json", 2, 20, "layers[0].lod"}));
  EXPECT_EQ(place_of_fault(R"("asset": "dot.png", "cutoff": 2, "instances": [])"),
            (Place{"scene.json", 0, 0, "layers[0].cutoff"}));
  EXPECT_EQ(place_of_fault(R"("asset": "dot.png", "instances": "rows.csv")"), (Place{"rows.csv", 3, 0, "y"}));
  EXPECT_EQ(place_of_fault(R"("asset": "dot.png", "instances": "other.csv")"),
            (Place{"other.csv", 2, 0, ""}));
  EXPECT_EQ(place_of_fault(R"("asset": "tall.json", "instances": [])"), (Place{"tall.json", 0, 0, "height"}));
  EXPECT_EQ(place_of_fault(R"("asset": "gone.png", "instances": [])"), (Place{"gone.png", 0, 0, ""}));
  EXPECT_EQ(place_of_fault(R"("mesh": "bad.obj", "instances": [])"), (Place{"bad.obj", 2, 0, ""}));
}

}  // namespace
}  // namespace placard::test
