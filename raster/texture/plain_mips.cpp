#include <algorithm>
#include <bit>
#include <utility>

#include "raster/texture/mips.h"

namespace placard::raster {
namespace {

/// Two channels are summed at once, each in 16 bits.
Color mean_of(Color a, Color b, Color c, Color d) {
  constexpr std::uint32_t kEveryOther = 0x00ff00ff;
  const auto two_means = [&](int shift) {
    const auto pair = [&](Color color) { return std::bit_cast<std::uint32_t>(color) >> shift & kEveryOther; };
    return ((pair(a) + pair(b) + pair(c) + pair(d) + 0x00020002) >> 2 & kEveryOther) << shift;
  };
  return std::bit_cast<Color>(two_means(0) | two_means(8));
}

Image halve(const Image& fine) {
  Image coarse(half_side(fine.width()), half_side(fine.height()));
  const int width = coarse.width();
  const int right = fine.width() > 1 ? 1 : 0;
  for (int y = 0; y < coarse.height(); ++y) {
    const Color* upper = &fine.at(0, 2 * y);
    const Color* lower = &fine.at(0, std::min(2 * y + 1, fine.height() - 1));
    Color* out = &coarse.at(0, y);
    for (int x = 0; x < width; ++x)
      out[x] = mean_of(upper[2 * x], upper[2 * x + right], lower[2 * x], lower[2 * x + right]);
  }
  return coarse;
}

}  // namespace

MipChain plain_mips(Image base) {
  MipChain levels;
  levels.push_back(std::move(base));
  while (levels.back().pixels().size() > 1) levels.push_back(halve(levels.back()));
  return levels;
}

}  // namespace placard::raster
