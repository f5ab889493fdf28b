#include <fmt/core.h>

#include "placard/files.h"
#include "tests/support/folder.h"
#include "tests/support/pictures.h"

namespace placard::test {
namespace {

/// A sheet with "zeta.png" as it is, and "Alpha.png" trimmed and then turned clockwise.
class Sheet : public testing::Test {
 protected:
  Sheet() {
    const auto texel = [](int x, int y) {
      return Color{static_cast<std::uint8_t>(40 * x), static_cast<std::uint8_t>(50 * y), 99, 255};
    };
    save_image(painted(2, 2, texel), folder / "zeta.png");
    save_image(painted(6, 5, [&](int x, int y) { return x >= 1 && x < 5 && y >= 2 ? texel(x, y) : kClear; }),
               folder / "alpha.png");
    save_image(painted(5, 4, [&](int x, int y) { return x < 2 ? texel(x, y) : texel(1 + y, 6 - x); }),
               folder / "sheet.png");
    write_sheet(fmt::format(R"({{"zeta.png": {{{}}}, "Alpha.png": {{{}}}}})", kZeta, kAlpha));
  }

  void write_sheet(std::string_view frames) {
    folder.write("sheet.json",
                 fmt::format(R"({{"frames": {}, "meta": {{"image": "sheet.png", "app": "any"}}}})", frames));
  }

  Image draw(std::string_view asset, std::string_view instances, std::string_view units = "pixels") {
    folder.write("scene.json",
                 fmt::format(R"({{"size": [20, 20], "camera": {{"eye": [-2, 0, 0], "target": [0, 0, 0]}},
        "layers": [{{"asset": {}, "units": "{}", "facing": "screen", "instances": {}}}]}})",
                             asset, units, instances));
    return render_everywhere(load_scene(folder / "scene.json"));
  }

  static std::string at_origin(std::string_view image) {
    return fmt::format(R"([{{"position": [0, 0, 0], "image": {}}}])", image);
  }

  static constexpr std::string_view kZeta = R"("frame": {"x": 0, "y": 0, "w": 2, "h": 2})";
  static constexpr std::string_view kAlpha =
      R"("frame": {"x": 2, "y": 0, "w": 4, "h": 3}, "rotated": true, "trimmed": true,
      "spriteSourceSize": {"x": 1, "y": 2, "w": 4, "h": 3}, "sourceSize": {"w": 6, "h": 5})";
  Folder folder;
};

TEST_F(Sheet, AFrameRendersAsItsSourceSpriteDoes) {
  for (const bool as_list : {false, true}) {
    if (as_list)
      write_sheet(
          fmt::format(R"([{{"filename": "zeta.png", {}}}, {{"filename": "Alpha.png", {}}}])", kZeta, kAlpha));
    for (const char* units : {"pixels", "world"}) {
      const Image alpha = draw(R"("alpha.png")", at_origin("0"), units);
      EXPECT_GE(drawn_count(alpha), 12);
      for (const char* image : {"1", R"("Alpha.png")", R"("alpha")"})
        EXPECT_TRUE(same_pixels(draw(R"("sheet.json")", at_origin(image), units), alpha)) << image;
      // From -X, selection by view would give the second.
      EXPECT_TRUE(same_pixels(draw(R"("sheet.json")", at_origin("null"), units),
                              draw(R"("zeta.png")", at_origin("0"), units)));
    }
  }
  folder.write("rows.csv", "x,y,z,image\n0,0,0,ALPHA\n");
  EXPECT_TRUE(same_pixels(draw(R"({"from": "sheet.json", "height": 15, "bottom": -7})", R"("rows.csv")"),
                          draw(R"({"texture": "alpha.png", "height": 15, "bottom": -7})", at_origin("0"))));
}

TEST_F(Sheet, IsKeptWholeWhenSaved) {
  save_asset(load_asset(folder / "sheet.json"), folder / "saved.json");
  EXPECT_TRUE(
      same_pixels(draw(R"("saved.json")", at_origin(R"("alpha")")), draw(R"("alpha.png")", at_origin("0"))));
}

TEST_F(Sheet, MistakesAreNamed) {
  EXPECT_TRUE(mentions(refusal([&] { draw(R"("sheet.json")", at_origin(R"("alfa.png")")); }),
                       {"instances[0].image", R"(did you mean "Alpha.png")"}));
  EXPECT_TRUE(
      mentions(refusal([&] { draw(R"("zeta.png")", at_origin(R"("zeta")")); }), {"only a sprite sheet"}));
  for (const auto& [frames, cause] : std::initializer_list<std::pair<std::string, std::string>>{
           {R"({"a": {"frame": {"x": 0, "y": 0, "w": 5, "h": 1}, "rotated": true}})",
            "frames.a.frame: reaches outside"},
           {R"({"a": {"frame": {"x": 0, "y": 0, "w": 2, "h": 2}, "sourceSize": {"w": 1, "h": 2}}})",
            "does not fit"},
           {R"({"a": {"frame": {"x": -1, "y": 0, "w": 2, "h": 2}}})", "frames.a.frame.x"},
           {"[]", "frames: has 0"}}) {
    write_sheet(frames);
    EXPECT_TRUE(mentions(refusal([&] { load_asset(folder / "sheet.json"); }), {"sheet.json", cause}));
  }
  folder.write("loop.json", R"({"from": "loop.json"})");
  EXPECT_TRUE(mentions(refusal([&] { load_asset(folder / "loop.json"); }), {"circle"}));
}

}  // namespace
}  // namespace placard::test
