// Keeping coverage follows Castano, "Computing Alpha Mipmaps" (2010), but measures it through the bilinear
// filter: a lone texel just over the cutoff counts as a whole texel, yet covers almost nothing when drawn.

#include "raster/texture/coverage.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "base/partition.h"
#include "raster/texture/texel_word.h"

namespace placard::raster {
namespace {

/// 2^32 over the plastic number and over its square. Their multiples spread evenly, and line up with no grid.
constexpr std::uint32_t kStepX = 3242174889U;
constexpr std::uint32_t kStepY = 2447445414U;

constexpr int kUnitGain = 256;
/// A level whose coverage no gain brings this near is dithered, if it has texels enough for a pattern.
constexpr double kToleratedMiss = 0.06;
constexpr std::size_t kFewestDithered = 4;
constexpr double kGrain = 0.5;
/// Faint dithers suit even greys. Strong ones hold their own beside texels that are wholly clear or opaque.
constexpr std::array kContrasts{1.0 / 16, 1.0 / 2, 4.0};

/// What each alpha becomes under a gain.
std::array<std::uint8_t, 256> amplified(int gain) {
  std::array<std::uint8_t, 256> table{};
  for (int alpha = 0; alpha < 256; ++alpha)
    table[alpha] = static_cast<std::uint8_t>(std::min(255, (alpha * gain + kUnitGain / 2) / kUnitGain));
  return table;
}

/// Bilinear probes spread evenly over one level's alpha.
class CoverageMeter {
 public:
  CoverageMeter(const Image& level, double cutoff)
      : threshold_(static_cast<int>(std::lround(cutoff * (255 * 65536)))),
        probes_(std::clamp<std::size_t>(4 * level.pixels().size(), 1024, 16384)) {
    const PixelView<const Color> texels = level.view();
    const std::span all(probes_);
    for (std::uint32_t k = 0; k < all.size(); ++k) {
      const Tap x = tap(k * kStepX, texels.width);
      const Tap y = tap(k * kStepY, texels.height);
      const Color* upper = texels.row(y.low);
      const Color* lower = texels.row(y.high);
      all[k] = {{upper[x.low].a, upper[x.high].a, lower[x.low].a, lower[x.high].a}, x.fraction, y.fraction};
    }
    open_ = base::partition(
        all, [](const Probe& probe) { return std::bit_cast<std::uint32_t>(probe.alpha) != 0; });
  }

  /// The share of probes that pass once alpha is scaled by gain / kUnitGain.
  double coverage(int gain) {
    const auto alphas = amplified(gain);
    passing_ = base::partition(std::span(probes_).subspan(settled_, open_), [&](const Probe& probe) {
      const auto mix = [](int from, int to, int share) { return 256 * from + (to - from) * share; };
      const auto row = [&](int k) {
        return mix(alphas[probe.alpha[k]], alphas[probe.alpha[k + 1]], probe.x);
      };
      return mix(row(0), row(2), probe.y) >= threshold_;
    });
    return static_cast<double>(settled_ + passing_) / static_cast<double>(probes_.size());
  }

  /// Promises that later gains are all above the last, or all below it. The probes that this settles are not
  /// tested again.
  void narrow(bool upward) {
    if (upward) settled_ += passing_;
    open_ = upward ? open_ - passing_ : passing_;
  }

 private:
  struct Tap {
    int low, high;
    std::uint16_t fraction;
  };
  struct Probe {
    std::array<std::uint8_t, 4> alpha;
    std::uint16_t x, y;
  };

  static Tap tap(std::uint32_t position, int side) {
    const int fixed = std::max(static_cast<int>(std::int64_t{position} * side >> 24) - 128, 0);
    return {fixed >> 8, std::min((fixed >> 8) + 1, side - 1), static_cast<std::uint16_t>(fixed & 255)};
  }

  int threshold_;
  /// First come `settled_` probes that pass at every gain still to come, and then `open_` that may. Of those,
  /// the first `passing_` passed at the last gain.
  std::vector<Probe> probes_;
  std::size_t settled_ = 0, open_ = 0, passing_ = 0;
};

struct GainTrial {
  int gain;
  double coverage;
};

GainTrial gain_for_coverage(CoverageMeter meter, double target) {
  GainTrial short_of{kUnitGain, meter.coverage(kUnitGain)};
  if (short_of.coverage == target) return short_of;
  // Bisect between the plain level and the far end for the first gain that reaches the target.
  const bool raise = short_of.coverage < target;
  meter.narrow(raise);
  const int far_end = raise ? 255 * kUnitGain : 1;
  GainTrial reaching{far_end, 0};
  while (std::abs(reaching.gain - short_of.gain) > 1) {
    // Coverage only grows with gain, so any order finds the same one. It is seldom above twice the unit.
    const int middle = std::min((short_of.gain + reaching.gain) / 2, 2 * short_of.gain);
    const double coverage = meter.coverage(middle);
    const bool reaches = raise ? coverage >= target : coverage <= target;
    (reaches ? reaching : short_of) = {middle, coverage};
    meter.narrow(raise != reaches);
  }
  if (reaching.gain == far_end) reaching.coverage = meter.coverage(far_end);
  return std::abs(reaching.coverage - target) < std::abs(short_of.coverage - target) ? reaching : short_of;
}

bool passes(Color texel, double cutoff) { return texel.a >= 255 * cutoff; }

/// The coverage of a level that is drawn with its texels on pixel centres.
double passing_share(const Image& level, double cutoff) {
  const auto least = static_cast<int>(std::ceil(255 * cutoff));
  int count = 0;
  for (const Color& texel : level.pixels()) count += static_cast<int>(word_of(texel) >> 24) >= least ? 1 : 0;
  return static_cast<double>(count) / static_cast<double>(level.pixels().size());
}

/// For each level, alpha is the share of the texels of level 0 beneath it that pass.
MipChain passing_shares(Image base, double cutoff) {
  for (Color& texel : base.pixels()) texel.a = passes(texel, cutoff) ? 255 : 0;
  return alpha_weighted_mips(std::move(base), false);
}

/// Close to the inverse of the Cauchy distribution, for 0 < share < 1.
double heavy_tailed(double share) { return (share - 0.5) / (share * (1 - share)); }

/// Alpha distribution (Yuksel, 2018): each texel passes with the chance that `shares` gives, by an ordered
/// dither. A weighted mean of Cauchy variables is distributed as each of them is, so spreading alpha about
/// the cutoff in that way keeps the share that passes through bilinear and trilinear filtering too.
Image dithered(Image level, const Image& shares, double cutoff, double contrast) {
  const double middle = 255 * cutoff;
  const double reach = std::min(middle, 255 - middle);
  for (int y = 0; y < level.height(); ++y) {
    for (int x = 0; x < level.width(); ++x) {
      const std::uint8_t share = shares.at(x, y).a;
      level.at(x, y).a = share;
      if (share == 0 || share == 255) continue;
      const double rank = ((x + level.width()) * kStepX + y * kStepY + 0.5) * 0x1p-32;
      const double lead = (heavy_tailed(share / 255.0) - heavy_tailed(rank)) * contrast;
      level.at(x, y).a = static_cast<std::uint8_t>(std::round(middle + reach * std::clamp(lead, -1.0, 1.0)));
    }
  }
  return level;
}

/// Level 0's coverage, both through the filter and on texel centres.
struct CoverageGoal {
  double cutoff, filtered, centred;

  /// Gives the level its best gain, and returns how far its coverage then is from the goal by either measure.
  double approach(Image& level) const {
    const auto [gain, coverage] = gain_for_coverage(CoverageMeter(level, cutoff), filtered);
    const auto alphas = amplified(gain);
    for (Color& texel : level.pixels()) texel.a = alphas[texel.a];
    const double share = passing_share(level, cutoff);
    // A handful of texels cannot come near every share.
    const double beyond =
        std::abs(share - std::clamp(share, std::min(filtered, centred), std::max(filtered, centred))) -
        kGrain / std::sqrt(static_cast<double>(level.pixels().size()));
    return std::max(std::abs(coverage - filtered), beyond);
  }
};

}  // namespace

void keep_coverage(MipChain& levels, double cutoff) {
  const CoverageGoal goal{cutoff, CoverageMeter(levels[0], cutoff).coverage(kUnitGain),
                          passing_share(levels[0], cutoff)};
  MipChain shares;
  for (std::size_t k = 1; k < levels.size(); ++k) {
    const double miss = goal.approach(levels[k]);
    if (miss <= kToleratedMiss || levels[k].pixels().size() < kFewestDithered) continue;
    if (shares.empty()) shares = passing_shares(levels[0], cutoff);
    // A dither costs the picture its smoothness, so it has to be far better than none.
    double best = miss / 2;
    for (const double contrast : kContrasts) {
      Image candidate = dithered(levels[k], shares[k], cutoff, contrast);
      const double candidate_miss = goal.approach(candidate);
      if (candidate_miss >= best) continue;
      best = candidate_miss;
      levels[k] = std::move(candidate);
    }
  }
}

}  // namespace placard::raster
