#include "raster/texture/outline.h"

#include <map>
#include <tuple>
#include <utility>

namespace placard::raster {
namespace {

int orientation(const MeshTriangle& triangle) {
  const auto side = [&](int corner, int axis) { return double{triangle[corner][axis]} - triangle[0][axis]; };
  const double area = side(1, 0) * side(2, 1) - side(1, 1) * side(2, 0);
  return static_cast<int>(area > 0) - static_cast<int>(area < 0);
}

}  // namespace

Outline outline_of(std::span<const MeshTriangle> triangles) {
  std::map<std::pair<MeshPoint, MeshPoint>, int> windings;
  for (const MeshTriangle& triangle : triangles) {
    const int counter_clockwise = orientation(triangle);
    for (std::size_t k = 0; k < 3; ++k) {
      const MeshPoint from = triangle[k];
      const MeshPoint to = triangle[(k + 1) % 3];
      const bool descends = std::tie(to[1], to[0]) < std::tie(from[1], from[0]);
      windings[descends ? std::pair(to, from) : std::pair(from, to)] +=
          descends ? counter_clockwise : -counter_clockwise;
    }
  }
  Outline outline;
  for (const auto& [ends, winding] : windings) {
    if (winding == 0) continue;
    const auto& [low, high] = ends;
    const double rise = double{high[1]} - low[1];
    // A rise under 2^-100 spans no fragment, and its slope could overflow.
    const double slope = rise > 0x1p-100 ? (double{high[0]} - low[0]) / rise : 0;
    outline.push_back({low, high, static_cast<float>(slope), winding});
  }
  return outline;
}

}  // namespace placard::raster
