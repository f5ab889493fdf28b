#pragma once

#include "golden/judge/envelope/resolve.h"

namespace placard::envelope {

/// The colours that one pixel may have. Samples that have met the same fragments share their outcomes, so
/// most pixels work them out once. It is used as SampleOutcomes is, and then given `finish`.
class Outcomes {
 public:
  void clear(const Rgba& background, const SamplePattern& pattern);
  void clear_depth();

  /// A fragment farther than this is hidden at every sample.
  [[nodiscard]] double occluder() const { return occluder_; }
  void add_tested(const Fragment& fragment, BillboardId id, const Model& model);
  void end_tested();
  void skip_blended(double nearest);
  void add_blended(const Fragment& fragment, const Blend& blend, const Tolerances& tolerances);
  void finish(const Tolerances& tolerances);
  /// Notes a fragment that cannot show, so that its billboard can be blamed.
  void note_discarded(BillboardId id);

  /// After `finish`, the allowed colours in the picture's levels, premultiplied.
  [[nodiscard]] const std::vector<ColorRange>& allowed() const { return allowed_; }
  [[nodiscard]] bool covered() const { return covered_; }
  [[nodiscard]] bool undecided() const;
  /// The billboard that has most to do with the pixel.
  [[nodiscard]] std::optional<BillboardId> suspect() const { return suspect_; }

 private:
  /// Divides the classes so that the fragment treats all the samples of each alike.
  void split(const Fragment& fragment);
  [[nodiscard]] std::span<SampleClass> classes() { return {classes_.data(), class_count_}; }

  std::vector<SampleClass> classes_;  ///< Those past the count are kept for their memory.
  std::size_t class_count_ = 0;
  std::vector<ColorRange> allowed_;
  double occluder_ = -kInfinity;
  std::optional<BillboardId> suspect_;
  bool covered_ = false;
};

/// By how many levels a pixel lies outside a range. It is allowed if this is not above 0.
float excess(const ColorRange& allowed, Color actual, bool ignore_alpha);
float excess(const Outcomes& outcomes, Color actual, bool ignore_alpha);

}  // namespace placard::envelope
