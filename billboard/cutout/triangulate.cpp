// A GPU shades a 2x2 block once for each triangle that touches it, so the waste follows the length of the
// inner sides, measured along the axes. Shortest sides first, and then flips, come close to the least total.

#include "billboard/cutout/triangulate.h"

#include <algorithm>
#include <array>
#include <optional>

namespace placard::cutout {
namespace {

class Triangulation {
 public:
  Triangulation(const std::vector<Loop>& loops, double aspect) : aspect_(aspect) {
    for (const Loop& loop : loops) {
      for (std::size_t k = 0; k < loop.size(); ++k) {
        sides_.push_back({size(), size() - static_cast<int>(k) + static_cast<int>((k + 1) % loop.size())});
        places_.emplace_back(&loop, k);
        points_.push_back(loop[k]);
      }
    }
    borders_ = sides_.size();
    add_shortest_sides();
    while (flip_one()) continue;
  }

  [[nodiscard]] CutoutMesh mesh() const {
    CutoutMesh mesh;
    for (const Point point : points_) mesh.vertices.push_back({point.u, point.v});
    for (std::size_t k = 0; k < sides_.size(); ++k) {
      // The border has a triangle only on its left.
      for (int way = 0; way < (k < borders_ ? 1 : 2); ++way) {
        const int a = sides_[k][way];
        const int b = sides_[k][1 - way];
        if (const int c = apex(a, b); a < b && a < c) mesh.indices.insert(mesh.indices.end(), {a, b, c});
      }
    }
    return mesh;
  }

 private:
  using Side = std::array<int, 2>;

  [[nodiscard]] int size() const { return static_cast<int>(points_.size()); }

  [[nodiscard]] double cost(const Side& side) const {
    const Point along = points_[side[1]] - points_[side[0]];
    return std::abs(along.u) * aspect_ + std::abs(along.v);
  }

  /// Whether it leaves its first point strictly into the mesh.
  [[nodiscard]] bool goes_inside(int from, int to) const {
    const auto [loop, k] = places_[from];
    const Loop reversed{after(*loop, k), (*loop)[k], before(*loop, k)};
    return leaves_to_the_right(reversed, 1, points_[to]);
  }

  void add_shortest_sides() {
    std::vector<Side> candidates;
    for (int a = 0; a < size(); ++a) {
      for (int b = 0; b < a; ++b) {
        if (goes_inside(a, b) && goes_inside(b, a)) candidates.push_back({a, b});
      }
    }
    std::stable_sort(candidates.begin(), candidates.end(),
                     [&](const Side& a, const Side& b) { return cost(a) < cost(b); });
    for (const Side& candidate : candidates) {
      const auto blocks = [&](const Side& side) {
        return std::find_first_of(side.begin(), side.end(), candidate.begin(), candidate.end()) ==
                   side.end() &&
               segments_meet(points_[candidate[0]], points_[candidate[1]], points_[side[0]],
                             points_[side[1]]);
      };
      const auto lies_on_it = [&](Point point) {
        return turn(points_[candidate[0]], points_[candidate[1]], point) == 0 &&
               dot(point - points_[candidate[0]], point - points_[candidate[1]]) < 0;
      };
      if (std::none_of(sides_.begin(), sides_.end(), blocks) &&
          std::none_of(points_.begin(), points_.end(), lies_on_it))
        sides_.push_back(candidate);
    }
  }

  /// The third corner of the triangle on the left of the side from a to b: a's next neighbour,
  /// counter-clockwise.
  [[nodiscard]] int apex(int a, int b) const {
    std::optional<int> next;
    for (const Side& side : sides_) {
      const int c = side[0] == a ? side[1] : side[1] == a ? side[0] : b;
      if (turn(points_[a], points_[b], points_[c]) > 0 &&
          (!next || turn(points_[a], points_[c], points_[*next]) > 0))
        next = c;
    }
    return next.value();
  }

  bool flip_one() {
    for (Side& side : std::span(sides_).subspan(borders_)) {
      const Side other{apex(side[0], side[1]), apex(side[1], side[0])};
      const auto side_of = [&](int point) {
        return turn(points_[other[0]], points_[other[1]], points_[point]);
      };
      if (cost(other) >= cost(side) || side_of(side[0]) * side_of(side[1]) >= 0) continue;
      side = other;
      return true;
    }
    return false;
  }

  double aspect_;
  std::vector<Point> points_;
  std::vector<std::pair<const Loop*, std::size_t>> places_;
  std::vector<Side> sides_;  ///< The first `borders_` are the loops' own.
  std::size_t borders_;
};

}  // namespace

CutoutMesh triangulate(const std::vector<Loop>& loops, double aspect) {
  return Triangulation(loops, aspect).mesh();
}

}  // namespace placard::cutout
