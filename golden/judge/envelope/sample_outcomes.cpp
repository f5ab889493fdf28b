#include "golden/judge/envelope/sample_outcomes.h"

namespace placard::envelope {
namespace {

/// Further fragments that may win share the last one's range.
constexpr std::size_t kMostOutcomes = 16;
/// Outcomes at one depth whose ranges come within this many levels are merged.
constexpr float kAlike = 0.05F;
constexpr Range kNoDepth{-kInfinity, -kInfinity};

void merge(Outcome& outcome, const Outcome& other) {
  outcome.color.include(other.color);
  outcome.nearness = outcome.nearness.hull(other.nearness);
  outcome.owner.reset();
  outcome.rounding = std::max(outcome.rounding, other.rounding);
  outcome.kept_samples = {0, 255};
  outcome.is_unknown = outcome.is_unknown || other.is_unknown;
}

Chance depth_test(const Fragment& fragment, BillboardId id, const Outcome& outcome, const Model& model) {
  if (fragment.nearness.high < outcome.nearness.low) return Chance::kNever;
  if (fragment.nearness.low > outcome.nearness.high) return Chance::kCertain;
  if (!outcome.owner || !model.tie_exactly(*outcome.owner, id)) return Chance::kMaybe;
  // A folded triangle meets its own neighbour.
  if (outcome.owner->instance == id.instance) return Chance::kMaybe;
  return model.state.later_wins_ties ? Chance::kCertain : Chance::kNever;
}

/// The low bound has the fragment behind its group, and the high one in front without dimming it.
void blend_into(Outcome& outcome, const Fragment& fragment, AlphaMode mode, bool certain, bool starts_group,
                const Tolerances& tolerances) {
  const float hides = mode == AlphaMode::kAdd ? 0 : 1;
  const Rgba hiding{hides, hides, hides, 1};
  const Rgba in_order{1, 1, 1, 0};  // Alpha comes out the same in any order.
  const float least = certain ? fragment.color.low[3] / 255 : 0;
  const float most = fragment.color.high[3] / 255;
  const Rgba clarity{outcome.group_clarity, outcome.group_clarity, outcome.group_clarity, 1};
  // A source is linear in alpha, and so is each bound. A premultiplied colour is a constant in that.
  const ColorRange source = opaque(fragment.premultiplied ? fragment.color * Rgba::Zero() : fragment.color);
  const ColorRange constant = fragment.color * (fragment.premultiplied ? in_order : Rgba::Zero());
  const auto [low, high] = outcome.color;
  const Rgba fall = source.low * clarity - low * hiding;
  const Rgba rise = source.high + (outcome.group_light - high) * hiding;
  // An 8-bit target clamps added light at each step, and a float one does not.
  outcome.color = {
      (low + (fall * least).min(fall * most) + constant.low * clarity * (certain ? 1.0F : 0.0F)).min(255),
      high + (rise * least).max(rise * most) + constant.high};
  outcome.group_clarity *= 1 - hides * most;
  outcome.group_light += source.high * in_order * most + constant.high;
  // An opaque fragment replaces what was there, and so is not rounded twice.
  if (starts_group && hides * least == 1) {
    outcome.rounding = 0;
    return;
  }
  // An error in an encoded colour does not shrink as fast as its light does.
  if (!tolerances.model.state.blends_light() && starts_group) outcome.rounding *= 1 - hides * least;
  outcome.rounding += static_cast<float>(tolerances.precision.blend_error);
}

}  // namespace

void SampleOutcomes::clear(const Rgba& background) {
  outcomes_.resize(1);
  outcomes_[0] = {{background, background}, kNoDepth};
  undecided_ = false;
  clear_depth();
}

void SampleOutcomes::clear_depth() {
  for (Outcome& outcome : outcomes_) outcome = {outcome.color, kNoDepth, std::nullopt, outcome.rounding};
  occluder_ = -kInfinity;
  certain_.reset();
  group_.key = kInfinity;
}

bool SampleOutcomes::add_tested(const Fragment& fragment, bool must_cover, BillboardId id,
                                const Model& model) {
  // Of billboards that tie exactly, the winner was given first.
  if (fragment.nearness.high < occluder_ || (certain_ && model.tie_exactly(*certain_, id))) return false;
  Outcome outcome{fragment.is_unknown ? ColorRange::any() : opaque(fragment.color), fragment.nearness, id};
  outcome.kept_samples = {must_cover ? fragment.kept_samples[0] : std::uint8_t{0}, fragment.kept_samples[1]};
  outcome.is_unknown = fragment.is_unknown;
  if (outcomes_.size() < kMostOutcomes) {
    outcomes_.push_back(outcome);
  } else {
    merge(outcomes_.back(), outcome);
  }
  if (!must_cover || fragment.shows != Chance::kCertain || fragment.nearness.low <= occluder_) return false;
  occluder_ = fragment.nearness.low;
  certain_ = id;
  return true;
}

void SampleOutcomes::end_tested() {
  std::erase_if(outcomes_, [&](const Outcome& outcome) { return outcome.nearness.high < occluder_; });
}

void SampleOutcomes::skip_blended(double nearest) {
  for (Outcome& outcome : outcomes_) {
    if (outcome.nearness.low <= nearest)
      merge(outcome, {{Rgba{0, 0, 0, outcome.color.low[3]}, Rgba::Constant(255)}, {nearest, nearest}});
  }
}

/// A dense fragment leaves little of what set outcomes apart, and each that is left costs time.
void SampleOutcomes::merge_alike() {
  for (std::size_t k = outcomes_.size(); k-- > 1;) {
    const Outcome& last = outcomes_[k];
    const auto alike = std::find_if(
        outcomes_.begin(), outcomes_.begin() + static_cast<std::ptrdiff_t>(k), [&](const Outcome& other) {
          return other.nearness.low == last.nearness.low && other.nearness.high == last.nearness.high &&
                 (other.color.low <= last.color.high + kAlike).all() &&
                 (last.color.low <= other.color.high + kAlike).all();
        });
    if (alike == outcomes_.begin() + static_cast<std::ptrdiff_t>(k)) continue;
    const std::optional<BillboardId> owner = alike->owner == last.owner ? last.owner : std::nullopt;
    merge(*alike, last);
    alike->owner = owner;
    outcomes_.erase(outcomes_.begin() + static_cast<std::ptrdiff_t>(k));
  }
}

void SampleOutcomes::join_group(const Fragment& fragment, const Blend& blend, bool starts,
                                const Tolerances& tolerances) {
  Outcome& all = group_.any_order;
  if (starts) {
    group_.writes_depth = false;
    all = outcomes_[0];
    for (const Outcome& outcome : outcomes_) merge(all, outcome);
  }
  group_.writes_depth = group_.writes_depth || blend.writes_depth;
  // Blending mixes colours, and so stays within their hull, but adding does not.
  const bool adds = blend.mode == AlphaMode::kAdd || fragment.premultiplied;
  all.color.include(opaque(adds ? ColorRange{Rgba::Zero(), all.color.high + fragment.color.high}
                                : ColorRange{fragment.color.low, fragment.color.high + all.group_light}));
  if (starts) all.group_light = Rgba::Zero();
  if (adds) all.group_light += fragment.color.high;
  if (blend.writes_depth) all.nearness = all.nearness.hull(fragment.nearness);
  all.rounding += static_cast<float>(tolerances.precision.blend_error);
}

bool SampleOutcomes::add_blended(const Fragment& fragment, bool must_cover, const Blend& blend,
                                 const Tolerances& tolerances) {
  const golden::RenderState& state = tolerances.model.state;
  const bool starts_group = blend.order.exact || blend.order.key.high < group_.key;
  group_.key = std::min(group_.key, blend.order.key.low);
  if (state.tested_also_blends || state.blended_writes_depth) {
    join_group(fragment, blend, starts_group, tolerances);
    // Whichever came first may have hidden the other.
    if (!starts_group && group_.writes_depth) {
      outcomes_.assign(1, group_.any_order);
      return undecided_ = true;
    }
  }
  const bool survives = must_cover && (blend.mode != AlphaMode::kTest || fragment.shows == Chance::kCertain);
  bool may_show = false;
  for (std::size_t k = 0, count = outcomes_.size(); k < count; ++k) {
    if (starts_group) {
      outcomes_[k].group_clarity = 1;
      outcomes_[k].group_light = Rgba::Zero();
    }
    const Chance passes = depth_test(fragment, blend.id, outcomes_[k], tolerances.model);
    if (blend.writes_depth) outcomes_[k].kept_samples[0] = 0;
    if (passes == Chance::kNever || outcomes_[k].is_unknown) continue;
    bool certain = survives && passes == Chance::kCertain;
    undecided_ = undecided_ || !certain;
    // Colour and depth change together or not at all, so the two cases are kept apart.
    if (!certain && blend.writes_depth && outcomes_.size() < kMostOutcomes) {
      outcomes_.push_back(outcomes_[k]);
      certain = true;
    }
    Outcome& outcome = outcomes_[k];
    blend_into(outcome, fragment, blend.mode, certain, starts_group, tolerances);
    if (blend.writes_depth) {
      outcome.nearness = certain ? fragment.nearness : outcome.nearness.hull(fragment.nearness);
      outcome.owner = certain ? std::optional(blend.id) : std::nullopt;
    }
    may_show = true;
  }
  if (blend.writes_depth) merge_alike();
  return may_show;
}

}  // namespace placard::envelope
