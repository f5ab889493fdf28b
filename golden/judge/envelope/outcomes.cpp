#include "golden/judge/envelope/outcomes.h"

#include "golden/shared/srgb.h"

namespace placard::envelope {
namespace {

/// Further fragments that may win share the last one's range.
constexpr std::size_t kMostOutcomes = 16;
/// What decoding sRGB and encoding it again may lose, in levels.
constexpr float kSrgbError = 1;

/// Takes premultiplied linear light to premultiplied sRGB.
ColorRange encoded(const ColorRange& light) {
  ColorRange range = light;
  const float least_alpha = std::max(light.low[3] / 255, 1e-6F);
  const float most_alpha = std::max(light.high[3] / 255, 1e-6F);
  for (std::size_t k = 0; k < 3; ++k) {
    range.low[k] = golden::linear_to_srgb(light.low[k] / most_alpha) * least_alpha - kSrgbError;
    range.high[k] = golden::linear_to_srgb(light.high[k] / least_alpha) * most_alpha + kSrgbError;
  }
  return range;
}

}  // namespace

void Outcomes::clear() {
  outcomes_.clear();
  allowed_.clear();
  occluder_ = -kInfinity;
  group_depth_ = kInfinity;
  suspect_ = certain_ = std::nullopt;
  covered_ = undecided_ = false;
}

void Outcomes::note_discarded(BillboardId id) {
  if (!suspect_) suspect_ = id;
}

void Outcomes::add_tested(const Fragment& fragment, BillboardId id) {
  Outcome outcome{fragment.color, fragment.nearness};
  outcome.color.low[3] = outcome.color.high[3] = 255;
  if (outcomes_.size() < kMostOutcomes) {
    outcomes_.push_back(outcome);
  } else {
    outcomes_.back().color.include(outcome.color);
    outcomes_.back().nearness = outcomes_.back().nearness.hull(outcome.nearness);
  }
  if (!covered_) suspect_ = id;
  covered_ = true;
  if (fragment.covers == Chance::kCertain && fragment.shows == Chance::kCertain &&
      fragment.nearness.low > occluder_) {
    occluder_ = fragment.nearness.low;
    suspect_ = certain_ = id;
  }
}

void Outcomes::end_tested(const Rgba& background) {
  std::erase_if(outcomes_, [&](const Outcome& outcome) { return outcome.nearness.high < occluder_; });
  if (!certain_) outcomes_.push_back({{background, background}, {-kInfinity, -kInfinity}});
}

void Outcomes::add_blended(const Fragment& fragment, BillboardId id, AlphaMode mode,
                           const BlendOrder& blend_order, const Tolerances& tolerances) {
  const bool starts_group = blend_order.exact || blend_order.depth.high < group_depth_;
  group_depth_ = std::min(group_depth_, blend_order.depth.low);
  const float hides = mode == AlphaMode::kAdd ? 0 : 1;
  const Rgba hiding{hides, hides, hides, 1};
  const Rgba in_order{1, 1, 1, 0};  // Alpha comes out the same in any order.
  ColorRange source = fragment.color;
  source.low[3] = source.high[3] = 255;

  for (Outcome& outcome : outcomes_) {
    if (starts_group) outcome = {outcome.color, outcome.nearness, outcome.rounding};
    if (fragment.nearness.high < outcome.nearness.low) continue;
    const bool certain = fragment.covers == Chance::kCertain && fragment.nearness.low > outcome.nearness.high;
    const float least = certain ? fragment.color.low[3] / 255 : 0;
    const float most = fragment.color.high[3] / 255;
    // Each bound is linear in alpha. The low one has the fragment behind its group, and the high one in front
    // without dimming it.
    const auto [low, high] = outcome.color;
    const Rgba fall = source.low * outcome.group_clarity - low * hiding;
    const Rgba rise = source.high + (outcome.group_light - high) * hiding;
    // An 8-bit target clamps added light at each step, and a float one does not.
    outcome.color = {(low + (fall * least).min(fall * most)).min(255),
                     high + (rise * least).max(rise * most)};
    outcome.group_clarity = outcome.group_clarity * (Rgba::Constant(1) - hiding * in_order * most);
    outcome.group_light = outcome.group_light + source.high * in_order * most;
    // An error in an encoded colour does not shrink as fast as its light does.
    if (!tolerances.model.conventions.linear_color && starts_group) outcome.rounding *= 1 - hides * least;
    outcome.rounding += static_cast<float>(tolerances.precision.blend_error);
    undecided_ = undecided_ || !certain;
    covered_ = true;
    suspect_ = id;
  }
}

void Outcomes::finish(const Tolerances& tolerances) {
  for (const Outcome& outcome : outcomes_) {
    const ColorRange range =
        tolerances.model.conventions.linear_color ? encoded(outcome.color) : outcome.color;
    allowed_.push_back(range.widened(
        Rgba::Constant(outcome.rounding + static_cast<float>(tolerances.precision.output_error))));
  }
}

float excess(const ColorRange& allowed, Color actual, bool ignore_alpha) {
  const Rgba straight = rgba_of(actual);
  const float alpha = ignore_alpha ? 1 : straight[3] / 255;
  // Colour and alpha were each rounded before they are multiplied here.
  const float rounding = alpha < 1 ? 0.5F : 0;
  float most = ignore_alpha ? -1 : std::max(allowed.low[3] - straight[3], straight[3] - allowed.high[3]);
  for (std::size_t k = 0; k < 3; ++k) {
    const float level = straight[k] * alpha;
    most = std::max(most, level - allowed.high[k] - rounding);
    // Added light can be brighter than straight alpha can say.
    if (straight[k] < 255 && alpha > 0) most = std::max(most, allowed.low[k] - level - rounding);
  }
  return most;
}

float excess(const Outcomes& outcomes, Color actual, bool ignore_alpha) {
  float least = std::numeric_limits<float>::max();
  for (const ColorRange& range : outcomes.allowed())
    least = std::min(least, excess(range, actual, ignore_alpha));
  return least;
}

}  // namespace placard::envelope
