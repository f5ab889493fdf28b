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
  [[nodiscard]] Range shifted(double by) const { return {low + by, high + by}; }
  Range& operator+=(const Range& other) { return *this = {low + other.low, high + other.high}; }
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

/// Rounds to the nearest levels.
inline Color color_of(const Rgba& levels) {
  const Eigen::Array4i whole = (levels.max(0).min(255) + 0.5F).cast<int>();
  const auto byte = [&](int k) { return static_cast<std::uint8_t>(whole[k]); };
  return {byte(0), byte(1), byte(2), byte(3)};
}

/// What decoding sRGB and encoding it again may lose, in levels.
inline constexpr float kSrgbError = 1;

// The sRGB curve. Linear light also runs from 0 to 255, and alpha is left as it is.
extern const std::array<float, 256> kLightOfLevel;
inline Rgba light_of(Color color) {
  return {kLightOfLevel[color.r], kLightOfLevel[color.g], kLightOfLevel[color.b], 1.0F * color.a};
}
Rgba decoded(const Rgba& levels);
Rgba encoded(const Rgba& light);
inline Rgba levels_of(Color color, bool as_light) { return as_light ? light_of(color) : rgba_of(color); }

inline Rgba mix(const Rgba& from, const Rgba& to, float share) { return from + (to - from) * share; }

/// Every colour from `low` to `high` in each channel. By default, none.
struct ColorRange {
  Rgba low = Rgba::Constant(std::numeric_limits<float>::max());
  Rgba high = Rgba::Constant(std::numeric_limits<float>::lowest());

  static ColorRange any() { return {Rgba::Constant(0), Rgba::Constant(255)}; }

  void include(const ColorRange& other) {
    low = low.min(other.low);
    high = high.max(other.high);
  }
  void include(const Rgba& color) { include(ColorRange{color, color}); }
  [[nodiscard]] ColorRange widened(const Rgba& by) const { return {low - by, high + by}; }
  [[nodiscard]] Rgba middle() const { return (low + high) / 2; }
  /// The factors must not be negative.
  ColorRange operator*(const Rgba& factors) const { return {low * factors, high * factors}; }
  /// The curve must not turn back within the range.
  template <class Curve>
  [[nodiscard]] ColorRange through(const Curve& curve) const {
    const Rgba from = curve(low);
    const Rgba to = curve(high);
    return {from.min(to), from.max(to)};
  }
};

/// A change to a colour's encoded levels. A channel's result may depend on the others.
using ColorCurve = std::function<Rgba(const Rgba&)>;

/// The curve must be smooth enough to have its extremes at the range's corners.
ColorRange curved(const ColorRange& range, const ColorCurve& curve);

inline ColorRange opaque(ColorRange color) {
  color.low[3] = color.high[3] = 255;
  return color;
}

inline ColorRange mix(const ColorRange& from, const ColorRange& to, float share) {
  return {mix(from.low, to.low, share), mix(from.high, to.high, share)};
}

}  // namespace placard::envelope
