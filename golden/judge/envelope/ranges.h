#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>

#include "placard/image.h"

namespace placard::envelope {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

enum class Chance { kNever, kMaybe, kCertain };

/// Every number from `low` to `high`.
struct Range {
  double low = 0;
  double high = 0;

  static Range around(double middle, double reach) { return {middle - reach, middle + reach}; }
  [[nodiscard]] double middle() const { return (low + high) / 2; }
  [[nodiscard]] Range widened(double by) const { return {low - by, high + by}; }
  [[nodiscard]] Range clamped(double least, double most) const {
    return {std::min(std::max(low, least), most), std::min(std::max(high, least), most)};
  }
  [[nodiscard]] Range hull(const Range& other) const {
    return {std::min(low, other.low), std::max(high, other.high)};
  }
  [[nodiscard]] bool overlaps(const Range& other) const { return low <= other.high && other.low <= high; }
};

/// Four channels in 8-bit levels.
using Rgba = Eigen::Array4f;

inline Rgba rgba_of(Color color) { return {1.0F * color.r, 1.0F * color.g, 1.0F * color.b, 1.0F * color.a}; }

inline Rgba mix(const Rgba& from, const Rgba& to, float share) { return from + (to - from) * share; }

/// Every colour from `low` to `high` in each channel. By default, none.
struct ColorRange {
  Rgba low = Rgba::Constant(std::numeric_limits<float>::max());
  Rgba high = Rgba::Constant(std::numeric_limits<float>::lowest());

  void include(const ColorRange& other) {
    low = low.min(other.low);
    high = high.max(other.high);
  }
  void include(const Rgba& color) { include(ColorRange{color, color}); }
  [[nodiscard]] ColorRange widened(const Rgba& by) const { return {low - by, high + by}; }
};

}  // namespace placard::envelope
