#pragma once

#include "golden/judge/envelope/ranges.h"
#include "placard/profile.h"

namespace placard::envelope {

/// An asset's colour and hue variation for one instance, over a range of samples.
class IntervalRecolor {
 public:
  IntervalRecolor(const Asset& asset, const Vec3& position, const Precision& precision, bool linear_color);

  [[nodiscard]] ColorRange operator()(const ColorRange& sample) const;

 private:
  Rgba color_, hue_;
  Range share_;
};

}  // namespace placard::envelope
