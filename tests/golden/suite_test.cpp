#include "placard/suite.h"

#include "golden/conform/suite_file.h"
#include "golden/shared/digest.h"
#include "placard/files.h"
#include "placard/profile.h"
#include "tests/support/pictures.h"

namespace placard::test {
namespace {

constexpr Color kBackground{0x28, 0x3c, 0x50, 255};

Image golden(const std::string& name) { return load_image(installed_suite() / "goldens" / (name + ".png")); }
Image art(const std::string& name) { return load_image(installed_suite() / "art" / (name + ".png")); }

Rect drawn_part(Image image, const Rect& within) {
  for (Color& pixel : image.pixels()) pixel.a = pixel == kBackground ? 0 : 255;
  const Rect bounds = drawn_bounds(cropped(image, within));
  return {within.x + bounds.x, within.y + bounds.y, bounds.width, bounds.height};
}

TEST(Suite, EveryGoldenIsWhatEveryInstructionSetDraws) {
  const Suite suite = load_suite();
  EXPECT_GE(suite.scenes.size(), 60U);
  for (const SuiteScene& entry : suite.scenes) {
    EXPECT_FALSE(entry.rule.empty()) << entry.name;
    const Image expected = golden::checked_golden(suite, entry);
    for (const Isa isa : supported_isas())
      EXPECT_TRUE(same_pixels(render(entry.scene, {.isa = isa}), expected)) << entry.name;
  }
}

TEST(Suite, HashesAreThoseOfTheRawPixels) {
  // printf '\xff\0\0\xff' | sha256sum
  EXPECT_EQ(golden::pixel_hash(Image(1, 1, kRed)),
            "34aaa746c25a0f105c4316bbb1f009aa359f49582656ee97d73c58132d563423");
}

// In most scenes the world's origin is at pixel (80, 60), with ten pixels to a unit.
TEST(Suite, GoldensHaveTheBoxesThatTheRulesGive) {
  constexpr Rect kLeft{0, 0, 80, 120};
  constexpr Rect kRight{80, 0, 80, 120};
  EXPECT_EQ(drawn_part(golden("size"), {0, 0, 100, 120}), (Rect{30, 10, 60, 40}));
  EXPECT_EQ(drawn_part(golden("size_from_aspect"), {0, 0, 160, 120}), (Rect{35, 26, 90, 54}));
  EXPECT_EQ(drawn_part(golden("scale_x_and_y"), {0, 0, 60, 120}), (Rect{30, 10, 20, 80}));
  EXPECT_EQ(drawn_part(golden("bottom"), kLeft), (Rect{30, 50, 40, 40}));
  EXPECT_EQ(drawn_part(golden("bottom_scaled"), kRight), (Rect{90, 45, 40, 60}));
  EXPECT_EQ(drawn_part(golden("pixel_centres"), {0, 0, 80, 60}), (Rect{30, 30, 20, 20}));
  EXPECT_EQ(drawn_part(golden("pixel_centres"), {80, 0, 80, 60}), (Rect{111, 29, 20, 20}));
  EXPECT_EQ(drawn_part(golden("pixels_ortho"), {100, 0, 60, 120}), (Rect{108, 34, 24, 36}));
  EXPECT_EQ(drawn_part(golden("anchor"), {0, 0, 80, 60}), (Rect{20, 20, 40, 30}));
  EXPECT_EQ(drawn_part(golden("anchor"), {80, 0, 80, 60}), (Rect{100, 25, 40, 30}));
  EXPECT_EQ(drawn_part(golden("tip_rolled"), kLeft), (Rect{0, 30, 40, 20}));
  // The ramp reaches alpha 0.5 at its middle, and 0.9 at texel 13.5 of 16, whose centre is 112 of 128 pixels
  // along.
  EXPECT_EQ(drawn_part(golden("cutoff_default"), {0, 0, 160, 120}), (Rect{80, 30, 64, 60}));
  EXPECT_EQ(drawn_part(golden("cutoff_values"), {0, 78, 160, 42}), (Rect{128, 80, 16, 30}));
  EXPECT_TRUE(same_pixels(cropped(golden("pixels_one_to_one"), {8, 26, 64, 64}), art("grain")));
}

TEST(Suite, GoldensHaveTheColoursThatTheRulesGive) {
  EXPECT_EQ(golden("lod_whole_levels").at(40, 60), (Color{240, 0, 0, 255}));
  EXPECT_EQ(golden("lod_whole_levels").at(95, 60), (Color{0, 240, 0, 255}));
  EXPECT_EQ(golden("lod_whole_levels").at(125, 60), (Color{0, 0, 240, 255}));
  EXPECT_EQ(golden("lod_bias").at(110, 60), (Color{120, 120, 120, 255}));
  // 255 * 128/255 + 40 * 127/255 is 147.9, and likewise for 60 and 80.
  EXPECT_EQ(golden("shared_edge").at(79, 60), (Color{148, 158, 168, 255}));
  EXPECT_EQ(golden("add").at(80, 60), (Color{168, 188, 208, 255}));
  EXPECT_EQ(golden("clear_background_blend").at(35, 25), (Color{255, 64, 32, 128}));
}

TEST(Suite, GoldensHaveTheImagesThatTheRulesGive) {
  const Image views = art("views");
  for (const auto& [name, images] : std::initializer_list<std::pair<std::string, std::array<int, 8>>>{
           {"views_yaw", {6, 5, 4, 3, 2, 1, 0, 7}},
           {"views_nearest", {0, 1, 0, 7, 2, 3, 4, 5}},
           {"views_wrap", {0, 1, 7, 6, 4, 5, 6, 5}},
           {"views_three", {0, 0, 1, 1, 2, 2, 0, 0}},
           {"atlas_rotated", {0, 1, 2, 3, 4, 5, 6, 7}}}) {
    const Image picture = golden(name);
    for (int k = 0; k < 8; ++k)
      EXPECT_EQ(picture.at(8 + 40 * (k % 4), 28 + 40 * (k / 4)),
                views.at(16 * (images[k] % 4), 16 * (images[k] / 4)))
          << name << k;
  }
}

TEST(Suite, ScenesAreTaggedByWhatTheyUse) {
  const auto features = [](const std::string& name) {
    return features_of(load_suite(installed_suite(), {name}).scenes.at(0).scene);
  };
  EXPECT_EQ(features("far_from_origin"), (std::vector<std::string>{"axial", "large_world"}));
  EXPECT_EQ(features("clear_background_blend"),
            (std::vector<std::string>{"tint", "blend", "transparent_background"}));
  EXPECT_EQ(facings_alike(load_suite(installed_suite(), {"clear_background_blend"}).scenes.at(0).scene),
            (std::vector<std::string>{"screen", "world", "axial_plane", "fixed"}));
  EXPECT_EQ(features("views_by_position"), (std::vector<std::string>{"axial", "view_selection"}));
}

}  // namespace
}  // namespace placard::test
