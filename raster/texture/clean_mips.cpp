#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "raster/texture/coverage.h"
#include "raster/texture/mips.h"
#include "raster/texture/srgb.h"

namespace placard::raster {
namespace {

/// A weighted mean of colours in which each also counts by its alpha.
template <bool kAsLight>
class ColorSum {
 public:
  void add(Color color, std::uint64_t weight) {
    const std::uint64_t visible = weight * color.a;
    red_ += visible * value_of(color.r);
    green_ += visible * value_of(color.g);
    blue_ += visible * value_of(color.b);
    alpha_ += visible;
    weight_ += weight;
  }
  [[nodiscard]] bool visible() const { return alpha_ > 0; }
  [[nodiscard]] Color mean() const {
    if (!visible()) return {};
    return {level_of(red_), level_of(green_), level_of(blue_), ratio(alpha_, weight_)};
  }

 private:
  static std::uint8_t ratio(std::uint64_t sum, std::uint64_t total) {
    return static_cast<std::uint8_t>((sum + total / 2) / total);
  }

  [[nodiscard]] std::uint64_t value_of(std::uint8_t level) const { return kAsLight ? lights_[level] : level; }
  [[nodiscard]] std::uint8_t level_of(std::uint64_t sum) const {
    return kAsLight ? nearest_level(static_cast<double>(sum) / (static_cast<double>(alpha_) * kWhiteLight))
                    : ratio(sum, alpha_);
  }

  const std::int32_t* lights_ = kAsLight ? lights_of_levels().data() : nullptr;
  std::uint64_t red_ = 0, green_ = 0, blue_ = 0, alpha_ = 0, weight_ = 0;
};

/// How much of fine texels 2i, 2i + 1 and 2i + 2 lies under coarse texel i. Odd sides lose no row this way.
std::array<std::uint64_t, 3> overlaps(int i, int fine_side) {
  if (fine_side == 1) return {1, 0, 0};
  if (fine_side % 2 == 0) return {1, 1, 0};
  const std::uint64_t coarse_side = fine_side / 2;
  return {coarse_side - i, coarse_side, static_cast<std::uint64_t>(i) + 1};
}

template <bool kAsLight>
Image halve_by_area(const Image& fine) {
  Image coarse(half_side(fine.width()), half_side(fine.height()));
  const bool even = fine.width() % 2 == 0 && fine.height() % 2 == 0;
  for (int y = 0; y < coarse.height(); ++y) {
    const auto rows = overlaps(y, fine.height());
    for (int x = 0; x < coarse.width() && even; ++x) {
      const Color* upper = &fine.at(2 * x, 2 * y);
      const Color* lower = upper + fine.width();
      if ((upper[0].a | upper[1].a | lower[0].a | lower[1].a) == 0) continue;
      ColorSum<kAsLight> sum;
      for (const Color texel : {upper[0], upper[1], lower[0], lower[1]}) sum.add(texel, 1);
      coarse.at(x, y) = sum.mean();
    }
    for (int x = 0; x < coarse.width() && !even; ++x) {
      const auto columns = overlaps(x, fine.width());
      ColorSum<kAsLight> sum;
      for (int j = 0; j < 3 && rows[j] > 0; ++j) {
        for (int i = 0; i < 3 && columns[i] > 0; ++i)
          sum.add(fine.at(2 * x + i, 2 * y + j), rows[j] * columns[i]);
      }
      coarse.at(x, y) = sum.mean();
    }
  }
  return coarse;
}

/// Gives each transparent texel the colour of its visible neighbours or, with none, that of the level above.
void spread_color(Image& level, const Image& coarser) {
  const int width = level.width();
  std::vector<std::uint8_t> column_alpha(width + 2);
  for (int y = 0; y < level.height(); ++y) {
    const int top = std::max(y - 1, 0);
    const int bottom = std::min(y + 1, level.height() - 1);
    const Color* above = &level.at(0, top);
    const Color* below = &level.at(0, bottom);
    const Color* parents = &coarser.at(0, std::min(y / 2, coarser.height() - 1));
    Color* row = &level.at(0, y);
    for (int x = 0; x < width; ++x) column_alpha[x + 1] = above[x].a | row[x].a | below[x].a;
    for (int x = 0; x < width; ++x) {
      if (row[x].a > 0) continue;
      Color color = parents[std::min(x / 2, coarser.width() - 1)];
      if ((column_alpha[x] | column_alpha[x + 1] | column_alpha[x + 2]) != 0) {
        ColorSum<false> sum;
        for (int j = top; j <= bottom; ++j) {
          for (int i = std::max(x - 1, 0); i <= std::min(x + 1, width - 1); ++i) sum.add(level.at(i, j), 1);
        }
        color = sum.mean();
      }
      row[x] = {color.r, color.g, color.b, 0};
    }
  }
}

}  // namespace

MipChain alpha_weighted_mips(Image base, bool srgb) {
  MipChain levels;
  levels.push_back(std::move(base));
  while (levels.back().pixels().size() > 1)
    levels.push_back(srgb ? halve_by_area<true>(levels.back()) : halve_by_area<false>(levels.back()));

  return levels;
}

MipChain clean_mips(Image base, std::optional<double> cutoff, bool srgb) {
  MipChain levels = alpha_weighted_mips(std::move(base), srgb);
  if (levels.size() == 1 && levels[0].at(0, 0).a == 0) levels[0].at(0, 0) = {};
  for (std::size_t level = levels.size() - 1; level-- > 0;) spread_color(levels[level], levels[level + 1]);

  if (cutoff && *cutoff > 0) keep_coverage(levels, *cutoff);
  return levels;
}

}  // namespace placard::raster
