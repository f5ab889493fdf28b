#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

// Plane geometry in the unit square of (u, v). It uses only correctly rounded operations, so that meshes are
// the same everywhere.

namespace placard::cutout {

struct Point {
  double u = 0;
  double v = 0;

  bool operator==(const Point&) const = default;
};

inline Point operator+(Point a, Point b) { return {a.u + b.u, a.v + b.v}; }
inline Point operator-(Point a, Point b) { return {a.u - b.u, a.v - b.v}; }
inline Point operator*(Point a, double factor) { return {a.u * factor, a.v * factor}; }
inline double dot(Point a, Point b) { return a.u * b.u + a.v * b.v; }
inline double cross(Point a, Point b) { return a.u * b.v - a.v * b.u; }
inline double length(Point a) { return std::sqrt(dot(a, a)); }
inline Point unit(Point a) { return {a.u / length(a), a.v / length(a)}; }
/// Twice the area of the triangle: positive if it runs counter-clockwise.
inline double turn(Point a, Point b, Point c) { return cross(b - a, c - a); }

/// A mesh's vertices are multiples of this, which singles hold exactly and which makes every turn exact.
inline constexpr double kGrid = 0x1p-16;

inline Point snapped(Point point) {
  // Adding zero turns -0 into 0.
  const auto snap = [](double value) {
    return std::clamp(std::round(value / kGrid) * kGrid, 0.0, 1.0) + 0.0;
  };
  return {snap(point.u), snap(point.v)};
}

/// A closed border with its inside on its left: counter-clockwise around a shape, and clockwise around a
/// hole.
using Loop = std::vector<Point>;

inline Point after(const Loop& loop, std::size_t k) { return loop[k + 1 == loop.size() ? 0 : k + 1]; }
inline Point before(const Loop& loop, std::size_t k) { return loop[(k == 0 ? loop.size() : k) - 1]; }

/// The points with dot(normal, point) <= limit.
struct HalfPlane {
  Point normal;
  double limit;
};

/// Returns the signed area, which is negative for a hole.
double area_of(const Loop& loop);
/// The loop may run either way. The point must not lie on it.
bool encloses(const Loop& loop, Point point);
Loop convex_hull(std::vector<Point> points);

/// Whether the segments share any point.
bool segments_meet(Point a, Point b, Point c, Point d);
/// Whether no two sides meet, but for neighbours at their corner.
bool is_simple(const Loop& loop);
/// Whether a step from corner k towards `target` goes strictly to the loop's right.
bool leaves_to_the_right(const Loop& loop, std::size_t k, Point target);

/// Evenly spread unit vectors, of which four are along the axes. `count` is a multiple of 8.
std::vector<Point> compass(int count);

}  // namespace placard::cutout
