// Each sample takes one of its outcomes, and the pixel is their mean. Every way to choose is a range of its
// own, so an edge may be a quarter leaf or a half, but not a third.

#include "golden/judge/envelope/resolve.h"

#include <bit>

namespace placard::envelope {
namespace {

constexpr float kDitherError = 1;
/// With more ways to choose than this, a class counts as one range.
constexpr std::size_t kMostChoices = 48;

/// Applies a curve to the straight colour of a premultiplied range.
ColorRange converted(const ColorRange& color, Rgba (*curve)(const Rgba&)) {
  const float least_alpha = std::clamp(color.low[3] / 255, 1e-6F, 1.0F);
  const float most_alpha = std::clamp(color.high[3] / 255, 1e-6F, 1.0F);
  ColorRange range{curve(color.low / most_alpha) * least_alpha, curve(color.high / least_alpha) * most_alpha};
  range.low[3] = color.low[3];
  range.high[3] = color.high[3];
  return range;
}

ColorRange light_as_levels(const ColorRange& light) {
  return converted(light, encoded).widened({kSrgbError, kSrgbError, kSrgbError, 0});
}

/// The sums of some samples, as they are stored and as light.
struct Sum {
  ColorRange levels{Rgba::Zero(), Rgba::Zero()};
  ColorRange light = levels;

  [[nodiscard]] Sum plus(const Sum& other, int times) const {
    const auto added = [&](const ColorRange& a, const ColorRange& b) {
      return ColorRange{a.low + b.low * static_cast<float>(times),
                        a.high + b.high * static_cast<float>(times)};
    };
    return {added(levels, other.levels), added(light, other.light)};
  }
};

/// The ways in which some samples can take the outcomes of their class.
class SampleChoices {
 public:
  SampleChoices(const std::vector<Outcome>& outcomes, const Tolerances& tolerances)
      : outcomes_(outcomes), samples_(tolerances.model.state.samples) {
    for (const Outcome& outcome : outcomes) {
      const ColorRange levels = stored(outcome, tolerances);
      // Alpha's rounding must not loosen the light of an opaque sample.
      ColorRange colors = levels;
      colors.low[3] = outcome.color.low[3];
      colors.high[3] = outcome.color.high[3];
      ColorRange light = converted(colors, decoded);
      light.low[3] = levels.low[3];
      light.high[3] = levels.high[3];
      values_.push_back({levels, light});
    }
  }

  /// Adds each choice for `count` samples to each of `sums`.
  void extend(std::vector<Sum>& sums, int count) {
    count_ = count;
    room_ = kMostChoices / sums.size();
    found_.clear();
    taken_.assign(outcomes_.size(), 0);
    if (!choose(0, count, {}) || found_.empty()) {
      Sum any = values_[0];
      for (const Sum& value : values_) {
        any.levels.include(value.levels);
        any.light.include(value.light);
      }
      found_.assign(1, Sum().plus(any, count));
    }
    std::vector<Sum> extended;
    for (const Sum& sum : sums) {
      for (const Sum& choice : found_) extended.push_back(sum.plus(choice, 1));
    }
    sums = std::move(extended);
  }

 private:
  /// Returns false once there are too many.
  bool choose(std::size_t index, int left, const Sum& sum) {  // NOLINT(misc-no-recursion): 16 deep at most
    if (left == 0) {
      if (keeps_enough()) found_.push_back(sum);
      return found_.size() <= room_;
    }
    if (index == outcomes_.size()) return true;
    for (int taken = std::min<int>(left, outcomes_[index].kept_samples[1]); taken >= 0; --taken) {
      taken_[index] = taken;
      if (!choose(index + 1, left - taken, sum.plus(values_[index], taken))) return false;
    }
    return true;
  }

  /// Each sample that alpha-to-coverage keeps goes to that fragment, or to one in front of it.
  [[nodiscard]] bool keeps_enough() const {
    return std::all_of(outcomes_.begin(), outcomes_.end(), [&](const Outcome& outcome) {
      int in_front = samples_ - count_;
      for (std::size_t k = 0; k < outcomes_.size() && outcome.kept_samples[0] > 0; ++k)
        in_front += outcomes_[k].nearness.high >= outcome.nearness.low ? taken_[k] : 0;
      return in_front >= outcome.kept_samples[0];
    });
  }

  const std::vector<Outcome>& outcomes_;
  int samples_;
  int count_ = 0;
  std::size_t room_ = 0;
  std::vector<Sum> values_, found_;
  std::vector<int> taken_;
};

}  // namespace

ColorRange stored(const Outcome& outcome, const Tolerances& tolerances) {
  const golden::RenderState& state = tolerances.model.state;
  const float error = outcome.rounding + static_cast<float>(tolerances.precision.output_error) +
                      (state.dither ? kDitherError : 0);
  return (state.blends_light() ? light_as_levels(outcome.color) : outcome.color)
      .widened(Rgba::Constant(error));
}

void resolve(std::span<const SampleClass> classes, const Tolerances& tolerances,
             std::vector<ColorRange>& allowed) {
  allowed.clear();
  const int samples = tolerances.model.state.samples;
  if (samples == 1 || (classes.size() == 1 && classes[0].samples.outcomes().size() == 1)) {
    for (const Outcome& outcome : classes[0].samples.outcomes())
      allowed.push_back(stored(outcome, tolerances));
    return;
  }
  std::vector<SampleChoices> choices;
  for (const SampleClass& each : classes) choices.emplace_back(each.samples.outcomes(), tolerances);
  const auto [standard, mirrored] = tolerances.pattern.halves;
  const bool halves_agree =
      std::all_of(classes.begin(), classes.end(), [&, a = standard, b = mirrored](const SampleClass& each) {
        return std::popcount(each.points & a) == std::popcount(each.points & b);
      });
  const Rgba share = Rgba::Constant(1.0F / static_cast<float>(samples));
  const Rgba rounding = Rgba::Constant(static_cast<float>(tolerances.precision.output_error));
  for (const PointMask half : {standard, mirrored}) {
    std::vector<Sum> sums(1);
    for (std::size_t k = 0; k < classes.size(); ++k)
      choices[k].extend(sums, std::popcount(classes[k].points & half));
    for (const Sum& sum : sums) {
      allowed.push_back((sum.levels * share).widened(rounding));
      allowed.push_back(light_as_levels(sum.light * share).widened(rounding));
    }
    if (halves_agree) return;
  }
}

}  // namespace placard::envelope
