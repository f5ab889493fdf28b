#include <algorithm>
#include <utility>

#include "raster/mips.h"

namespace placard::raster {
namespace {

Image halve(const Image& fine) {
  Image coarse(half_side(fine.width()), half_side(fine.height()));
  for (int y = 0; y < coarse.height(); ++y) {
    const Color* upper = &fine.at(0, 2 * y);
    const Color* lower = &fine.at(0, std::min(2 * y + 1, fine.height() - 1));
    for (int x = 0; x < coarse.width(); ++x) {
      const int left = 2 * x;
      const int right = std::min(left + 1, fine.width() - 1);
      const auto mean = [&](std::uint8_t Color::*channel) {
        return static_cast<std::uint8_t>((upper[left].*channel + upper[right].*channel +
                                          lower[left].*channel + lower[right].*channel + 2) >>
                                         2);
      };
      coarse.at(x, y) = {mean(&Color::r), mean(&Color::g), mean(&Color::b), mean(&Color::a)};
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
