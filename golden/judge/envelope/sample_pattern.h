#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace placard::envelope {

/// A bit for each point of a SamplePattern.
using PointMask = std::uint32_t;

/// The points of a pixel at which a device may test coverage: the standard sample positions, and then their
/// mirror in y, since APIs differ in which way is up.
struct SamplePattern {
  explicit SamplePattern(int samples);

  std::vector<std::array<double, 2>> points;  ///< From the pixel's centre.
  std::array<PointMask, 2> halves{};          ///< The points that one device uses together.
  PointMask all = 1;
  double reach = 0;  ///< No point is farther from the centre along either axis.
};

}  // namespace placard::envelope
