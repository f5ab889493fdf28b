#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <random>

#include "base/vectors.h"
#include "placard/image.h"

namespace placard::scenes {

/// Seeded draws that do not depend on the standard library's distributions.
class Chance {
 public:
  explicit Chance(std::uint64_t seed) : engine_(seed) {}

  double between(double low, double high) {
    return low + (high - low) * static_cast<double>(engine_() >> 11) * 0x1p-53;
  }
  /// Every doubling is as likely as any other.
  double log_between(double low, double high) { return low * std::pow(high / low, between(0, 1)); }
  /// From 0 to `count` - 1.
  int below(std::size_t count) { return static_cast<int>(between(0, static_cast<double>(count))); }
  bool happens(double probability) { return between(0, 1) < probability; }
  template <class T>
  T one_of(std::initializer_list<T> values) {
    return values.begin()[below(values.size())];
  }
  /// A point inside the unit ball.
  Vec3 in_ball() {
    while (true) {
      const Vec3 point{between(-1, 1), between(-1, 1), between(-1, 1)};
      if (dot(point, point) <= 1) return point;
    }
  }

 private:
  std::mt19937_64 engine_;
};

/// 0 at `from`, 1 at `to`, and an S-curve between.
inline double smooth_step(double from, double to, double value) {
  const double t = std::clamp((value - from) / (to - from), 0.0, 1.0);
  return t * t * (3 - 2 * t);
}

inline Vec3 mix(const Vec3& from, const Vec3& to, double share) { return from + (to - from) * share; }

/// Value noise from 0 to 1, with features one unit wide and `octaves` - 1 finer layers.
inline double noise(double x, double y, int octaves) {
  const auto lattice = [](double column, double row) {
    std::uint64_t z = static_cast<std::int64_t>(column) * 0x9e3779b97f4a7c15 +
                      static_cast<std::int64_t>(row) * 0xc2b2ae3d27d4eb4f;
    z = (z ^ z >> 29) * 0xbf58476d1ce4e5b9;
    return static_cast<double>((z ^ z >> 32) & 0xffff) / 0xffff;
  };
  double sum = 0;
  double total = 0;
  double weight = 1;
  for (int octave = 0; octave < octaves; ++octave, x = 2 * x + 17, y = 2 * y + 31, weight /= 2) {
    const double column = std::floor(x);
    const double row = std::floor(y);
    const auto along = [&](double at) {
      return std::lerp(lattice(column, at), lattice(column + 1, at), smooth_step(0, 1, x - column));
    };
    sum += weight * std::lerp(along(row), along(row + 1), smooth_step(0, 1, y - row));
    total += weight;
  }
  return sum / total;
}

inline std::array<float, 3> singles(const Vec3& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

/// From red, green and blue as x, y and z, and alpha, all from 0 to 1.
inline Color to_color(const Vec3& rgb, double alpha = 1) {
  const auto level = [](double value) {
    return static_cast<std::uint8_t>(std::lround(255 * std::clamp(value, 0.0, 1.0)));
  };
  return {level(rgb.x), level(rgb.y), level(rgb.z), level(alpha)};
}

/// An opaque colour that is light enough to leave art visible.
inline Color random_tint(Chance& chance) {
  return to_color({chance.between(0.3, 1), chance.between(0.3, 1), chance.between(0.3, 1)});
}

}  // namespace placard::scenes
