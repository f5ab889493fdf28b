#include "golden/judge/envelope/outcomes.h"

namespace placard::envelope {

void Outcomes::clear(const Rgba& background, const SamplePattern& pattern) {
  if (classes_.empty()) classes_.emplace_back();
  class_count_ = 1;
  classes_[0].points = pattern.all;
  classes_[0].samples.clear(background);
  occluder_ = -kInfinity;
  suspect_.reset();
  covered_ = false;
}

void Outcomes::clear_depth() {
  for (SampleClass& each : classes()) each.samples.clear_depth();
  occluder_ = -kInfinity;
}

void Outcomes::note_discarded(BillboardId id) {
  if (!suspect_) suspect_ = id;
}

void Outcomes::split(const Fragment& fragment) {
  for (const PointMask mask : {fragment.may_cover, fragment.must_cover}) {
    for (std::size_t k = 0, count = class_count_; k < count; ++k) {
      const PointMask inside = classes_[k].points & mask;
      if (inside == 0 || inside == classes_[k].points ||
          fragment.nearness.high < classes_[k].samples.occluder())
        continue;
      if (classes_.size() == class_count_) classes_.emplace_back();
      classes_[class_count_] = classes_[k];
      classes_[class_count_++].points = inside;
      classes_[k].points &= ~mask;
    }
  }
}

void Outcomes::add_tested(const Fragment& fragment, BillboardId id, const Model& model) {
  split(fragment);
  if (!covered_) suspect_ = id;
  covered_ = true;
  occluder_ = kInfinity;
  for (auto& [points, samples] : classes()) {
    if ((points & fragment.may_cover) != 0 &&
        samples.add_tested(fragment, (points & fragment.must_cover) != 0, id, model))
      suspect_ = id;
    occluder_ = std::min(occluder_, samples.occluder());
  }
}

void Outcomes::end_tested() {
  for (SampleClass& each : classes()) each.samples.end_tested();
}

void Outcomes::skip_blended(double nearest) {
  for (SampleClass& each : classes()) each.samples.skip_blended(nearest);
}

void Outcomes::add_blended(const Fragment& fragment, const Blend& blend, const Tolerances& tolerances) {
  split(fragment);
  for (auto& [points, samples] : classes()) {
    if ((points & fragment.may_cover) == 0 || fragment.nearness.high < samples.occluder()) continue;
    if (!samples.add_blended(fragment, (points & fragment.must_cover) != 0, blend, tolerances)) continue;
    covered_ = true;
    suspect_ = blend.id;
  }
}

void Outcomes::finish(const Tolerances& tolerances) { resolve(classes(), tolerances, allowed_); }

bool Outcomes::undecided() const {
  return std::any_of(classes_.begin(), classes_.begin() + static_cast<std::ptrdiff_t>(class_count_),
                     [](const SampleClass& each) { return each.samples.undecided(); });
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
