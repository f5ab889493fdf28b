#include "golden/judge/envelope/sample_pattern.h"

#include <algorithm>
#include <cmath>

namespace placard::envelope {
namespace {

/// The positions that Direct3D and Vulkan prescribe, in sixteenths of a pixel.
std::vector<std::array<int, 2>> standard_positions(int samples) {
  if (samples == 2) return {{4, 4}, {-4, -4}};
  if (samples == 4) return {{-2, -6}, {6, -2}, {-6, 2}, {2, 6}};
  return {{1, -3}, {-1, 3}, {5, 1}, {-3, -5}, {-5, 5}, {-7, -1}, {3, 7}, {7, -7}};
}

}  // namespace

SamplePattern::SamplePattern(int samples) {
  if (samples == 1) {
    points = {{0, 0}};
    halves = {all, all};
    return;
  }
  for (const int sign : {1, -1}) {
    for (const auto& [x, y] : standard_positions(samples)) {
      points.push_back({x / 16.0, sign * y / 16.0});
      reach = std::max({reach, std::abs(x / 16.0), std::abs(y / 16.0)});
    }
  }
  halves[0] = (1U << samples) - 1;
  halves[1] = halves[0] << samples;
  all = halves[0] | halves[1];
}

}  // namespace placard::envelope
