// Runs the walkthroughs in docs/ as they are printed.

#include <fstream>
#include <regex>

#include "placard/files.h"
#include "tests/support/pictures.h"
#include "tests/support/program.h"

namespace placard::test {
namespace {

namespace fs = std::filesystem;

class Walkthrough : public ProgramTest {
 protected:
  /// Saves each fenced block under the last file name before it, and runs each `sh` block.
  void follow(const std::string& page) {
    std::ifstream text(fs::path(PLACARD_DOCS) / page);
    const std::regex file_name(R"(`([\w.]+)`:$)");
    std::string name;
    for (std::string line; std::getline(text, line);) {
      if (std::smatch match; std::regex_search(line, match, file_name)) name = match[1];
      if (!line.starts_with("```")) continue;
      const bool runs = line == "```sh";
      std::string block;
      while (std::getline(text, line) && line != "```") block += line + "\n";
      folder.write(runs ? "steps.sh" : name, block);
      if (!runs) continue;
      const std::string path = fs::path(PLACARD_PROGRAM).parent_path().string();
      ASSERT_EQ(run("", fmt::format("PATH='{}':$PATH bash -e -o pipefail steps.sh; exit;", path)), 0)
          << block << err;
      EXPECT_EQ(std::regex_replace(err, std::regex(".* that fell to .*\n"), ""), "");
    }
  }

  static std::ptrdiff_t count(const Image& image, Color color) {
    return std::count(image.pixels().begin(), image.pixels().end(), color);
  }
};

TEST_F(Walkthrough, AForestInventoryAndItsFilm) {
  save_image(Image(8, 16, kRed), folder / "oak.png");
  save_image(Image(4, 16, kGreen), folder / "spruce.png");
  follow("forest.md");
  const Image picture = load_image(folder / "forest.png");
  EXPECT_GT(std::min(count(picture, kRed), count(picture, kGreen)), 5000);

  ASSERT_EQ(run("", "ffmpeg -v error -i forest.mp4 -f rawvideo -pix_fmt rgba -; exit;"), 0) << err;
  const Image last = load_image(folder / "frame_047.png");
  ASSERT_EQ(out.size(), 48 * last.pixels().size_bytes());
  const auto bytes = std::as_bytes(last.pixels());
  double error = 0;
  for (std::size_t k = 0; k < bytes.size(); ++k)
    error += std::abs(static_cast<unsigned char>(out[47 * bytes.size() + k]) - static_cast<int>(bytes[k]));
  EXPECT_LT(error / static_cast<double>(bytes.size()), 3);
}

TEST_F(Walkthrough, MarkersOnAMap) {
  save_image(Image(512, 512, kWhite), folder / "map.png");
  save_image(painted(20, 16, [](int x, int) { return x < 10 ? kRed : kBlue; }), folder / "pins.png");
  follow("markers.md");
  // Nairobi is at 36.82 E, 1.29 S: (308.4, 257.8) from the top left. Its pin stands on that point.
  const Image picture = load_image(folder / "markers.png");
  EXPECT_EQ(picture.at(308, 256), kBlue);
  EXPECT_EQ(picture.at(308, 259), kWhite);
  EXPECT_GT(count(picture, kRed), 200);
}

}  // namespace
}  // namespace placard::test
