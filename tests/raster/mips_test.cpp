#include "raster/texture/mips.h"

#include "tests/support/pictures.h"

namespace placard::test {
namespace {

TEST(PlainMips, AverageTwoByTwoAndDropTheOddRow) {
  const auto levels = raster::plain_mips(painted(5, 3, [](int x, int y) {
    return Color{static_cast<std::uint8_t>(x + 10 * y), 0, 0, static_cast<std::uint8_t>(x == 0 ? 255 : 0)};
  }));
  ASSERT_EQ(levels.size(), 3U);
  // (0 + 1 + 10 + 11 + 2) >> 2 and (2 + 3 + 12 + 13 + 2) >> 2; then the one row counts twice.
  EXPECT_TRUE(same_pixels(levels[1], painted(2, 1, [](int x, int) {
                            return x == 0 ? Color{6, 0, 0, 128} : Color{8, 0, 0, 0};
                          })));
  EXPECT_EQ(levels[2].at(0, 0), (Color{7, 0, 0, 64}));
}

TEST(CleanMips, WeighColourByAlphaAndKeepEveryRow) {
  const std::array<Color, 3> row{{{0, 99, 0, 0}, {200, 0, 0, 255}, {0, 0, 200, 85}}};
  const auto levels = raster::clean_mips(painted(3, 1, [&](int x, int) { return row.at(x); }), {});
  ASSERT_EQ(levels.size(), 2U);
  EXPECT_EQ(levels[1].at(0, 0), (Color{150, 0, 50, 113}));
  EXPECT_EQ(levels[0].at(0, 0), (Color{200, 0, 0, 0}));
}

TEST(CleanMips, LeaveAnOpaqueImageOpaque) {
  for (const Image& level : raster::clean_mips(Image(20, 9, kRed), 0.5)) {
    EXPECT_TRUE(same_pixels(level, Image(level.width(), level.height(), kRed)));
  }
}

}  // namespace
}  // namespace placard::test
