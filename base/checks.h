#pragma once

#include <fmt/core.h>

#include <cmath>
#include <string_view>

#include "base/vectors.h"
#include "placard/error.h"

// Checks throw "key: cause". Callers add the outer keys and the file as the error passes them.

namespace placard::base {

/// No number in a scene is larger, so that no product of them can overflow.
inline constexpr double kLargestNumber = 1e12;
/// No size, near plane or direction is smaller.
inline constexpr double kSmallestSize = 1e-12;

inline void check_number(std::string_view key, double value) {
  check_range(key, value, -kLargestNumber, kLargestNumber);
}

inline void check_size(std::string_view key, double value) {
  if (value <= 0) refuse(key, fmt::format("is {}, but must be above 0", value));
  check_range(key, value, kSmallestSize, kLargestNumber);
}

inline void check_vector(std::string_view key, const Vec3& vector) {
  for (const double value : {vector.x, vector.y, vector.z}) check_number(key, value);
}

inline void check_direction(std::string_view key, const Vec3& vector) {
  check_vector(key, vector);
  if (length(vector) < kSmallestSize) refuse(key, "has no direction");
}

/// Runs `work`, and puts `prefix()` before the message of any InputError from it.
template <class Prefix, class Work>
decltype(auto) with_place(const Prefix& prefix, const Work& work) {
  return locating_errors(work, [&](const InputError& error) { return error.under(prefix()); });
}

/// Runs `work`, and names the line in any InputError from it.
template <class Work>
decltype(auto) on_line(std::size_t line, const Work& work) {
  return locating_errors(work, [line](const InputError& error) { return error.on_line(line); });
}

}  // namespace placard::base
