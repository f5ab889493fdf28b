// Keeping coverage follows Castano, "Computing Alpha Mipmaps" (2010), but measures it through the bilinear
// filter: a lone texel just over the cutoff counts as a whole texel, yet covers almost nothing when drawn.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <utility>

#include "raster/mips.h"
#include "raster/srgb.h"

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

  static std::uint64_t value_of(std::uint8_t level) { return kAsLight ? lights_of_levels()[level] : level; }
  [[nodiscard]] std::uint8_t level_of(std::uint64_t sum) const {
    return kAsLight ? nearest_level(static_cast<double>(sum) / (static_cast<double>(alpha_) * kWhiteLight))
                    : ratio(sum, alpha_);
  }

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

constexpr int kUnitGain = 256;

std::uint8_t amplified(int alpha, int gain) {
  return static_cast<std::uint8_t>(std::min(255, (alpha * gain + kUnitGain / 2) / kUnitGain));
}

/// Bilinear probes spread evenly over one level's alpha.
class CoverageMeter {
 public:
  CoverageMeter(const Image& level, double cutoff)
      : total_(std::clamp<std::int64_t>(4 * std::ssize(level.pixels()), 1024, 16384)),
        threshold_(static_cast<int>(std::lround(cutoff * (255 * 65536)))) {
    for (std::uint32_t k = 0; k < total_; ++k) {
      // Steps of 2^32 over the plastic number and its square never line up with the texel grid.
      const Tap x = tap(k * 3242174889U, level.width());
      const Tap y = tap(k * 2447445414U, level.height());
      const Probe probe{{level.at(x.low, y.low).a, level.at(x.high, y.low).a, level.at(x.low, y.high).a,
                         level.at(x.high, y.high).a},
                        x.fraction,
                        y.fraction};
      if (std::bit_cast<std::uint32_t>(probe.alpha) != 0) probes_.push_back(probe);
    }
  }

  /// The share of probes that pass once alpha is scaled by gain / kUnitGain.
  double coverage(int gain) {
    failing_.resize(probes_.size());
    passing_.resize(probes_.size());
    std::size_t passed = 0;
    for (std::size_t k = 0; k < probes_.size(); ++k) {
      const Probe probe = probes_[k];
      const auto row = [&](int first) {
        return amplified(probe.alpha[first], gain) * (256 - probe.x) +
               amplified(probe.alpha[first + 1], gain) * probe.x;
      };
      passing_[passed] = failing_[k - passed] = probe;
      passed += row(0) * (256 - probe.y) + row(2) * probe.y >= threshold_ ? 1 : 0;
    }
    passing_.resize(passed);
    failing_.resize(probes_.size() - passed);
    return static_cast<double>(settled_ + passed) / static_cast<double>(total_);
  }

  /// Promises that later gains are all above the last, or all below it. The probes that this settles are
  /// dropped.
  void narrow(bool upward) {
    if (upward) settled_ += passing_.size();
    probes_.swap(upward ? failing_ : passing_);
  }

 private:
  struct Tap {
    int low, high;
    std::uint8_t fraction;
  };
  struct Probe {
    std::array<std::uint8_t, 4> alpha;
    std::uint8_t x, y;
  };

  static Tap tap(std::uint32_t position, int side) {
    const int fixed = std::max(static_cast<int>(std::int64_t{position} * side >> 24) - 128, 0);
    return {fixed >> 8, std::min((fixed >> 8) + 1, side - 1), static_cast<std::uint8_t>(fixed & 255)};
  }

  std::int64_t total_;
  int threshold_;
  std::vector<Probe> probes_, passing_, failing_;
  std::size_t settled_ = 0;  ///< Probes that pass at every gain still to come.
};

int gain_for_coverage(CoverageMeter meter, double target) {
  struct Trial {
    int gain;
    double coverage;
  };
  Trial short_of{kUnitGain, meter.coverage(kUnitGain)};
  if (short_of.coverage == target) return kUnitGain;
  // Bisect between the plain level and the far end for the first gain that reaches the target.
  const bool raise = short_of.coverage < target;
  meter.narrow(raise);
  const int far_end = raise ? 255 * kUnitGain : 1;
  Trial reaching{far_end, 0};
  while (std::abs(reaching.gain - short_of.gain) > 1) {
    // Coverage only grows with gain, so any order finds the same one. It is seldom above twice the unit.
    const int middle = std::min((short_of.gain + reaching.gain) / 2, 2 * short_of.gain);
    const double coverage = meter.coverage(middle);
    const bool reaches = raise ? coverage >= target : coverage <= target;
    (reaches ? reaching : short_of) = {middle, coverage};
    meter.narrow(raise != reaches);
  }
  if (reaching.gain == far_end) reaching.coverage = meter.coverage(far_end);
  return std::abs(reaching.coverage - target) < std::abs(short_of.coverage - target) ? reaching.gain
                                                                                     : short_of.gain;
}

}  // namespace

MipChain clean_mips(Image base, std::optional<double> cutoff, bool srgb) {
  MipChain levels;
  levels.push_back(std::move(base));
  while (levels.back().pixels().size() > 1)
    levels.push_back(srgb ? halve_by_area<true>(levels.back()) : halve_by_area<false>(levels.back()));

  if (levels.size() == 1 && levels[0].at(0, 0).a == 0) levels[0].at(0, 0) = {};
  for (std::size_t level = levels.size() - 1; level-- > 0;) spread_color(levels[level], levels[level + 1]);

  if (cutoff && *cutoff > 0) {
    const double target = CoverageMeter(levels[0], *cutoff).coverage(kUnitGain);
    for (std::size_t level = 1; level < levels.size(); ++level) {
      const int gain = gain_for_coverage(CoverageMeter(levels[level], *cutoff), target);
      for (Color& texel : levels[level].pixels()) texel.a = amplified(texel.a, gain);
    }
  }
  return levels;
}

}  // namespace placard::raster
