#include "billboard/formats/mesh/polygon.h"

#include <algorithm>

#include "base/vectors.h"

namespace placard::billboard {
namespace {

/// Cuts off one ear after another: a convex corner whose triangle holds no other part of the border.
class EarClipper {
 public:
  EarClipper(std::span<const Vec3> points, const Vec3& normal)
      : points_(points), normal_(normal), ring_(points.size()) {
    const auto count = static_cast<std::uint32_t>(points.size());
    for (std::uint32_t k = 0; k < count; ++k) ring_[k] = {(k + count - 1) % count, (k + 1) % count};
    for (std::uint32_t k = 0; k < count; ++k) {
      if (bend_at(k) <= 0) reflex_.push_back(k);
    }
    for (std::uint32_t k = 0; k < count; ++k) ring_[k].is_ear = is_ear(k);
  }

  void clip(std::vector<std::uint32_t>& triangles) {
    std::uint32_t corner = 1;
    for (std::size_t left = ring_.size(); left >= 3; --left) {
      corner = next_to_clip(corner);
      const auto [before, after, was_ear] = ring_[corner];
      triangles.insert(triangles.end(), {before, corner, after});
      ring_[before].after = after;
      ring_[after].before = before;
      std::erase(reflex_, corner);
      for (const std::uint32_t neighbour : {before, after}) {
        std::erase(reflex_, neighbour);
        if (bend_at(neighbour) <= 0) reflex_.push_back(neighbour);
      }
      for (const std::uint32_t neighbour : {before, after}) ring_[neighbour].is_ear = is_ear(neighbour);
      corner = after;
    }
  }

 private:
  struct Link {
    std::uint32_t before, after;
    bool is_ear = false;
  };

  /// Positive if the three run the polygon's way round.
  [[nodiscard]] double bend(std::uint32_t a, std::uint32_t b, std::uint32_t c) const {
    return dot(cross(points_[b] - points_[a], points_[c] - points_[a]), normal_);
  }
  [[nodiscard]] double bend_at(std::uint32_t k) const { return bend(ring_[k].before, k, ring_[k].after); }

  [[nodiscard]] bool is_ear(std::uint32_t b) const {
    const std::uint32_t a = ring_[b].before;
    const std::uint32_t c = ring_[b].after;
    // A corner that doubles its neighbour, or that tips a spike of no width, can go at no cost.
    if (points_[a] == points_[b] || points_[b] == points_[c] || points_[a] == points_[c]) return true;
    // Rounding must not hide a corner that lies on the triangle's side.
    const double slack = -1e-9 * bend_at(b);
    return bend_at(b) > 0 && std::none_of(reflex_.begin(), reflex_.end(), [&](std::uint32_t k) {
             if (points_[k] == points_[a] || points_[k] == points_[b] || points_[k] == points_[c])
               return false;
             return bend(a, b, k) >= slack && bend(b, c, k) >= slack && bend(c, a, k) >= slack;
           });
  }

  /// The first ear from `start` on. A border that crosses itself may have none, and then loses its flattest
  /// corner.
  [[nodiscard]] std::uint32_t next_to_clip(std::uint32_t start) const {
    std::uint32_t flattest = start;
    for (std::uint32_t k = start; !ring_[k].is_ear;) {
      if (std::abs(bend_at(k)) < std::abs(bend_at(flattest))) flattest = k;
      k = ring_[k].after;
      if (ring_[k].is_ear) return k;
      if (k == start) return flattest;
    }
    return start;
  }

  std::span<const Vec3> points_;
  Vec3 normal_;
  std::vector<Link> ring_;
  std::vector<std::uint32_t> reflex_;  ///< The corners that are not convex. Only those can lie inside an ear.
};

/// A quad is split along its shorter diagonal, unless only the other lies inside it.
bool splits_at_first_corner(std::span<const Vec3> p, const Vec3& normal) {
  const auto is_reflex = [&](std::size_t k) {
    return dot(cross(p[(k + 1) % 4] - p[k], p[(k + 3) % 4] - p[k]), normal) < 0;
  };
  const bool needs_first = is_reflex(0) || is_reflex(2);
  if (needs_first != (is_reflex(1) || is_reflex(3))) return needs_first;
  return dot(p[2] - p[0], p[2] - p[0]) < dot(p[3] - p[1], p[3] - p[1]);
}

}  // namespace

Vec3 polygon_normal(std::span<const Vec3> corners) {
  Vec3 sum;
  for (std::size_t k = 2; k < corners.size(); ++k)
    sum = sum + cross(corners[k - 1] - corners[0], corners[k] - corners[0]);
  return sum;
}

void triangulate_polygon(std::span<const Vec3> corners, std::vector<std::uint32_t>& triangles) {
  triangles.clear();
  if (corners.size() == 3) {
    triangles = {0, 1, 2};
  } else if (corners.size() == 4 && splits_at_first_corner(corners, polygon_normal(corners))) {
    triangles = {0, 1, 2, 0, 2, 3};
  } else if (corners.size() == 4) {
    triangles = {0, 1, 3, 1, 2, 3};
  } else {
    EarClipper(corners, polygon_normal(corners)).clip(triangles);
  }
}

}  // namespace placard::billboard
