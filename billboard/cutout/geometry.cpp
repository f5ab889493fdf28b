#include "billboard/cutout/geometry.h"

#include <algorithm>
#include <tuple>

namespace placard::cutout {

double area_of(const Loop& loop) {
  double twice = 0;
  for (std::size_t k = 0; k < loop.size(); ++k) twice += cross(loop[k], after(loop, k));
  return twice / 2;
}

bool encloses(const Loop& loop, Point point) {
  bool inside = false;
  for (std::size_t k = 0; k < loop.size(); ++k) {
    const Point from = loop[k];
    const Point to = after(loop, k);
    if ((from.v > point.v) != (to.v > point.v) && (turn(from, to, point) > 0) == (to.v > from.v))
      inside = !inside;
  }
  return inside;
}

// Andrew's monotone chain.
Loop convex_hull(std::vector<Point> points) {
  std::sort(points.begin(), points.end(),
            [](Point a, Point b) { return std::tie(a.u, a.v) < std::tie(b.u, b.v); });
  Loop hull;
  for (int half = 0; half < 2 && !points.empty(); ++half) {
    const std::size_t start = hull.size();
    for (const Point point : points) {
      while (hull.size() >= start + 2 && turn(hull[hull.size() - 2], hull.back(), point) <= 0)
        hull.pop_back();
      hull.push_back(point);
    }
    hull.pop_back();
    std::reverse(points.begin(), points.end());
  }
  return hull;
}

bool segments_meet(Point a, Point b, Point c, Point d) {
  return std::max(a.u, b.u) >= std::min(c.u, d.u) && std::max(c.u, d.u) >= std::min(a.u, b.u) &&
         std::max(a.v, b.v) >= std::min(c.v, d.v) && std::max(c.v, d.v) >= std::min(a.v, b.v) &&
         turn(a, b, c) * turn(a, b, d) <= 0 && turn(c, d, a) * turn(c, d, b) <= 0;
}

bool is_simple(const Loop& loop) {
  for (std::size_t i = 0; i < loop.size(); ++i) {
    if (turn(before(loop, i), loop[i], after(loop, i)) == 0) return false;
    for (std::size_t j = i + 2; j < loop.size() - (i == 0 ? 1 : 0); ++j) {
      if (segments_meet(loop[i], after(loop, i), loop[j], after(loop, j))) return false;
    }
  }
  return true;
}

bool leaves_to_the_right(const Loop& loop, std::size_t k, Point target) {
  const bool right_of_incoming = turn(before(loop, k), loop[k], target) < 0;
  const bool right_of_outgoing = turn(loop[k], after(loop, k), target) < 0;
  return turn(before(loop, k), loop[k], after(loop, k)) > 0 ? right_of_incoming || right_of_outgoing
                                                            : right_of_incoming && right_of_outgoing;
}

std::vector<Point> compass(int count) {
  std::vector<Point> directions;
  for (int k = 0; k < count / 4; ++k) {
    // The tangent of half the angle, which is nearly proportional to it.
    const double t = 4.0 * k / count;
    const Point direction = unit({1 - t * t, 2 * t});
    directions.insert(directions.end(),
                      {direction, {-direction.v, direction.u}, direction * -1, {direction.v, -direction.u}});
  }
  return directions;
}

}  // namespace placard::cutout
