#pragma once

#include "golden/judge/envelope/envelope.h"
#include "placard/compare.h"
#include "placard/renderer.h"

// What `compare` and `explain` share.

namespace placard::golden {

/// One frame, both as Placard draws it and as the envelope's model.
struct Subject {
  Subject(const Scene& scene, const CompareOptions& options, const Rect& region);

  Image expected;
  base::Workers workers;
  envelope::Model model;
};

AllowedRange whole_levels(const envelope::ColorRange& range);
std::vector<AllowedRange> allowed_ranges(const envelope::Outcomes& outcomes);

}  // namespace placard::golden
