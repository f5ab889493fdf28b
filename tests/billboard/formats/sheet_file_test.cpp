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

TEST_F(Sheet, EveryPackersFormatGivesTheSameSprite) {
  const Image zeta = draw(R"("zeta.png")", at_origin("0"));
  for (const auto& [name, text] : std::initializer_list<std::pair<std::string, std::string>>{
           {"pages.json",
            fmt::format(R"({{"textures": [{{"image": "sheet.png", "frames": [{{"filename": "z", {}}}]}}]}})",
                        kZeta)},
           {"windows.json",
            fmt::format(
                R"({{"frames": {{"z": {{{}}}}}, "meta": {{"image": "C:\\art\\sheet.png", "a": 1, "a": 2}}}})",
                kZeta)},
           {"cropped.json",
            fmt::format(R"({{"frames": {{"z": {{{}, "spriteSourceSize": {{"x": 7, "y": 9, "w": 2, "h": 2}},
                                "sourceSize": {{"w": 2, "h": 2}}}}}}, "meta": {{"image": "sheet.png"}}}})",
                        kZeta)},
           {"sheet.json",
            fmt::format(R"({{"frames": {{"z": {{{}}}}}, "meta": {{"image": "old name.png"}}}})", kZeta)},
           {"sheet.json", R"({"z": {"x": 0, "y": 0, "width": 2, "height": 2, "pixelRatio": 1}})"},
           {"old.atlas",
            "\nsheet.png\nsize: 5,4\nformat: RGBA8888\nz\n  rotate: false\n  xy: 0, 0\n  size: 2, 2\n  "
            "index: -1\n"},
           {"new.atlas", "sheet.png\r\nsize:5,4\r\nz\r\nbounds:0,0,2,2\r\n"}}) {
    folder.write(name, text);
    EXPECT_TRUE(same_pixels(draw('"' + name + '"', at_origin(R"("z")")), zeta)) << text;
  }
}

TEST_F(Sheet, LibGdxTurnsTheOtherWayAndCountsFromTheBottom) {
  save_image(painted(1, 2, [](int, int y) { return y == 0 ? kBlue : kRed; }), folder / "page.png");
  folder.write("a.atlas", "page.png\nsize:1,2\nz\nbounds:0,0,2,1\noffsets:1,0,3,2\nrotate:90\n");
  const Image sprite = cropped(*load_asset(folder / "a.atlas").texture, {0, 0, 3, 2});
  EXPECT_TRUE(same_pixels(sprite, painted(3, 2, [](int x, int y) {
                            return y == 0 || x == 0 ? kClear : x == 1 ? kRed : kBlue;
                          })));
}

TEST_F(Sheet, AFrameOwnsOnlyWhatLiesInItsTrianglesOrInsideItsPadding) {
  write_sheet(
      R"({"a": {"frame": {"x": 0, "y": 0, "w": 4, "h": 4}, "verticesUV": [[0, 0], [3.5, 0], [0, 3.5]], "triangles": [[0, 1, 2]]},
                  "b": {"frame": {"x": 0, "y": 0, "w": 4, "h": 4}, "spriteSourceSize": {"x": 1, "y": 0, "w": 2, "h": 2}, "sourceSize": {"w": 4, "h": 2}}})");
  EXPECT_EQ(drawn_count(draw(R"("sheet.json")", at_origin(R"("a")"))), 6);
  const Image padded = draw(R"("sheet.json")", at_origin(R"("b")"));
  EXPECT_EQ(drawn_bounds(padded), (Rect{9, 8, 2, 2}));
  EXPECT_TRUE(
      same_pixels(cropped(padded, {9, 8, 2, 2}), cropped(load_image(folder / "sheet.png"), {1, 1, 2, 2})));
}

TEST_F(Sheet, EachFramesPivotCanLieOnThePosition) {
  write_sheet(fmt::format(
      R"({{"a": {{{0}, "pivot": {{"x": 0, "y": 0}}}}, "b": {{{0}, "pivot": {{"x": 1, "y": 0.5}}}}}})",
      kZeta));
  save_asset(load_asset(folder / "sheet.json"), folder / "saved.json");
  for (const char* asset : {R"("sheet.json", "anchor": "pivot")", R"("saved.json", "anchor": "pivot")"}) {
    EXPECT_EQ(drawn_bounds(draw(asset, at_origin("0"))), (Rect{10, 10, 2, 2}));
    EXPECT_EQ(drawn_bounds(draw(asset, at_origin("1"))), (Rect{8, 9, 2, 2}));
  }
  EXPECT_TRUE(
      mentions(refusal([&] { draw(R"("zeta.png", "anchor": "pivot")", at_origin("0")); }), {"pivot"}));
}

TEST_F(Sheet, AnotherTextureStandsForTheSheetsPicture) {
  const Image expected = draw(R"("alpha.png")", at_origin("0"));
  std::filesystem::rename(folder / "sheet.png", folder / "summer.png");
  constexpr std::string_view kAsset = R"({"from": "sheet.json", "texture": "summer.png"})";
  EXPECT_TRUE(same_pixels(draw(kAsset, at_origin("1")), expected));
  save_image(Image(5, 4, kWhite), folder / "sheet.png");
  EXPECT_TRUE(same_pixels(draw(kAsset, at_origin("1")), expected));
  EXPECT_TRUE(
      mentions(refusal([&] { draw(R"({"from": "sheet.json", "texture": "zeta.png"})", at_origin("1")); }),
               {"texture", "5x4"}));
}

}  // namespace
}  // namespace placard::test
