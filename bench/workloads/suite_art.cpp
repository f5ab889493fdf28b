#include <fmt/core.h>

#include <numbers>

#include "bench/workloads/noise.h"
#include "bench/workloads/scenes.h"
#include "bench/workloads/sprites.h"
#include "bench/workloads/trees.h"
#include "placard/files.h"

namespace placard::scenes {
namespace {

/// Three columns by five rows, as one octal digit for each row from the top.
constexpr std::array<int, 10> kDigits{075557, 026227, 071747, 071317, 055711,
                                      074717, 074757, 071122, 075757, 075717};
constexpr int kLetterF = 074644;
constexpr Color kInk{255, 255, 255, 255};

/// For a glyph that fills the unit square.
bool inked(int glyph, double u, double v) {
  return u >= 0 && u < 1 && v >= 0 && v < 1 &&
         (glyph >> (3 * static_cast<int>(5 * v) + 2 - static_cast<int>(3 * u)) & 1) != 0;
}

double fraction(double value) { return value - std::floor(value); }

Color hue(double turns) {
  const auto channel = [&](double phase) {
    return 0.45 + 0.35 * std::cos(2 * std::numbers::pi * (turns - phase));
  };
  return to_color({channel(0), channel(1.0 / 3), channel(2.0 / 3)});
}

/// Opaque, with red rising along u and green along v, under a letter that shows any flip.
Color card(double u, double v) {
  return inked(kLetterF, (u - 0.25) / 0.375, (v - 0.1875) / 0.625)
             ? kInk
             : to_color({0.2 + 0.75 * u, 0.15 + 0.7 * v, 0.2});
}

/// A lopsided leaf with a hole, over magenta that is meant never to show.
Color leaf(double u, double v) {
  const double x = u - 0.45 - 0.12 * std::sin(3 * v);
  const double edge =
      0.36 * std::sin(std::numbers::pi * std::pow(v, 0.7)) + 0.04 * std::sin(40 * v) - std::abs(x) - 0.02;
  const double alpha = smooth_step(-0.03, 0.03, std::min(edge, std::hypot(u - 0.68, v - 0.35) - 0.08));
  const double vein = smooth_step(0.6, 1, std::cos(45 * (v - std::abs(x))));
  const Color color = to_color({0.15 + 0.5 * v + 0.25 * vein, 0.55 + 0.3 * vein, 0.15}, alpha);
  return color.a == 0 ? Color{255, 0, 255, 0} : color;
}

/// The normals of a dome that stands off centre, on flat ground.
Color dome(double u, double v) {
  const Vec3 lean{(u - 0.42) / 0.45, (v - 0.55) / 0.45, 0};
  const Vec3 normal =
      dot(lean, lean) < 0.8 ? Vec3{lean.x, lean.y, std::sqrt(1 - dot(lean, lean))} : Vec3{0, 0, 1};
  return to_color((normal + Vec3{1, 1, 1}) / 2);
}

/// Each cell has its own hue and its number. A rotated one lies as an image with w < 0 reads it.
Image numbered(int columns, int rows, int side, bool rotated) {
  return paint(columns * side, rows * side, [=](double s, double t) {
    const int cell = static_cast<int>((1 - t) * rows) * columns + static_cast<int>(s * columns);
    const double u = fraction(rotated ? t * rows : s * columns);
    const double v = rotated ? 1 - fraction(s * columns) : fraction(t * rows);
    const auto digit_at = [&](int digit, double left) {
      return inked(kDigits[digit], (u - left) / 0.375, (v - 0.1875) / 0.625);
    };
    const bool ink =
        cell < 10 ? digit_at(cell, 0.3125) : digit_at(cell / 10, 0.0625) || digit_at(cell % 10, 0.5625);
    return ink ? kInk : hue(0.38 * cell);
  });
}

Image confetti(int width, int height, std::uint64_t seed) {
  Chance chance(seed);
  return paint(width, height, [&](double /*u*/, double /*v*/) {
    return to_color({chance.between(0, 1), chance.between(0, 1), chance.between(0, 1)});
  });
}

}  // namespace

void write_suite_art(const std::filesystem::path& folder, std::uint64_t seed) {
  const auto save = [&](const std::string& name, const Image& image) {
    save_image(image, folder / (name + ".png"));
  };
  save("white", Image(1, 1, kInk));
  save("card", paint(32, 32, card));
  save("leaf", paint(64, 64, leaf));
  save("dome_normal", paint(32, 32, dome));
  save("views_normal",
       paint(64, 32, [](double s, double t) { return dome(fraction(4 * s), fraction(2 * t)); }));
  save("views_rotated_normal",
       paint(64, 32, [](double s, double t) { return dome(fraction(2 * t), 1 - fraction(4 * s)); }));
  save("checks", paint(4, 4, [](double u, double v) {
         return (static_cast<int>(4 * u) + static_cast<int>(4 * v)) % 2 == 0 ? kInk : Color{0, 0, 0, 255};
       }));
  save("odd", paint(45, 27, card));
  save("views", numbered(4, 2, 16, false));
  save("views_rotated", numbered(4, 2, 16, true));
  save("views_24", numbered(6, 4, 16, false));
  save("confetti", confetti(8, 8, seed));
  save("grain", confetti(64, 64, seed));
  save("strip", confetti(4096, 2, seed));
  // Texel k has the level 17 k, in alpha or in grey.
  save("alpha_ramp", paint(16, 1, [](double u, double /*v*/) {
         return to_color({1, 0.8, 0.2}, (16 * u - 0.5) / 15);
       }));
  save("grey_ramp", paint(16, 1, [](double u, double /*v*/) {
         return to_color(Vec3{1, 1, 1} * ((16 * u - 0.5) / 15));
       }));
  // Levels of one colour each, so that a pixel's colour tells its level of detail.
  constexpr std::array<Color, 7> kLevels{{{240, 0, 0, 255},
                                          {0, 240, 0, 255},
                                          {0, 0, 240, 255},
                                          {240, 240, 0, 255},
                                          {0, 240, 240, 255},
                                          {240, 0, 240, 255},
                                          {240, 240, 240, 255}}};
  for (std::size_t level = 0; level < kLevels.size(); ++level)
    save(fmt::format("level_{}", level), Image(64 >> level, 64 >> level, kLevels[level]));
  save("puff", smoke_puff(64, seed));
  save("pin", map_pin(24, 40));
  save("grass", grass_tuft(128, 8, 0.07, seed));
  save("oak", tree_atlas(Species::kOak, {0.3, 0.5, 0.16}, 128, 256, seed));
  save("spruce", tree_atlas(Species::kSpruce, {0.17, 0.38, 0.2}, 128, 256, seed));
}

}  // namespace placard::scenes
