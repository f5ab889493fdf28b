#include <algorithm>
#include <utility>

#include "raster/texture/mips.h"
#include "raster/texture/texel_word.h"

namespace placard::raster {
namespace {

/// Two channels are summed at once, each in 16 bits.
std::uint32_t mean_of(const Color* upper, const Color* lower, int right) {
  const auto two_means = [&](int shift) {
    const auto pair = [&](const Color& texel) { return word_of(texel) >> shift & kRedAndBlue; };
    const std::uint32_t sums = pair(upper[0]) + pair(upper[right]) + pair(lower[0]) + pair(lower[right]);
    return ((sums + 0x00020002) >> 2 & kRedAndBlue) << shift;
  };
  return two_means(0) | two_means(8);
}

Image halve(const Image& fine) {
  Image coarse(half_side(fine.width()), half_side(fine.height()));
  const int width = coarse.width();
  for (int y = 0; y < coarse.height(); ++y) {
    const Color* upper = &fine.at(0, 2 * y);
    const Color* lower = &fine.at(0, std::min(2 * y + 1, fine.height() - 1));
    Color* out = &coarse.at(0, y);
    if (fine.width() == 1) {
      store_word(mean_of(upper, lower, 0), *out);
    } else {
      for (int x = 0; x < width; ++x) store_word(mean_of(upper + 2 * x, lower + 2 * x, 1), out[x]);
    }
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
