#pragma once

#include <span>

#include "golden/judge/envelope/sample_outcomes.h"

namespace placard::envelope {

/// The points of a pixel that have met the same fragments.
struct SampleClass {
  PointMask points = 0;
  SampleOutcomes samples;
};

/// What a sample with this outcome may hold, in the picture's levels.
ColorRange stored(const Outcome& outcome, const Tolerances& tolerances);

/// Replaces `allowed` with the ranges that the pixel may resolve to, in the picture's levels and
/// premultiplied.
void resolve(std::span<const SampleClass> classes, const Tolerances& tolerances,
             std::vector<ColorRange>& allowed);

}  // namespace placard::envelope
