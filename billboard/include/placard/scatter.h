#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "placard/scene.h"

namespace placard {

/// Instances spread evenly through a box. Each pair is a range.
struct Scatter {
  std::size_t count = 0;
  std::uint64_t seed = 1;
  Vec3 min{};
  Vec3 max{};
  std::array<double, 2> yaw{0, 0};
  std::array<double, 2> roll{0, 0};
  std::array<double, 2> scale{1, 1};
  std::array<Color, 2> tint{{{255, 255, 255, 255}, {255, 255, 255, 255}}};
};

/// The same instances on every machine. A larger count only adds to the end.
std::vector<Instance> scatter(const Scatter& spread);

}  // namespace placard
