// Shares a budget of vertices among pieces and holes. Straight lines part the islands into groups, and each
// group's polygon stays on its own side, so pieces cannot overlap.

#include "billboard/cutout/layout.h"

#include <algorithm>
#include <deque>
#include <numeric>

#include "billboard/cutout/fit.h"

namespace placard::cutout {
namespace {

const std::vector<HalfPlane> kUnitSquare{{{1, 0}, 1}, {{0, 1}, 1}, {{-1, 0}, 0}, {{0, -1}, 0}};
constexpr std::size_t kLinesPerVertex = 40;
/// Keeps pieces apart once their vertices are rounded.
constexpr double kClearance = 0x1p-13;
/// A vertex must save more of the quad than this.
constexpr double kVertexPrice = 2e-5;

/// A contour and its rough fits.
struct Shape {
  LineFinder finder;
  std::vector<Fit> fits;
};

/// Which shapes get how many vertices.
struct Plan {
  double area = std::numeric_limits<double>::infinity();
  std::vector<std::pair<const Shape*, int>> parts{};
};

/// The best plan for each exact number of vertices.
using Plans = std::vector<Plan>;

/// Improves `best` with each way to share its vertices between `a` and `b`.
void share(const Plans& a, const Plans& b, Plans& best) {
  for (std::size_t total = 0; total < best.size(); ++total) {
    for (std::size_t k = 0; k <= total; ++k) {
      if (a[k].area + b[total - k].area >= best[total].area) continue;
      best[total] = {a[k].area + b[total - k].area, a[k].parts};
      best[total].parts.insert(best[total].parts.end(), b[total - k].parts.begin(), b[total - k].parts.end());
    }
  }
}

struct Group {
  std::vector<Loop> islands;
  std::vector<HalfPlane> cell;
};

double hull_area(std::span<const Loop* const> hulls) {
  std::vector<Point> points;
  for (const Loop* hull : hulls) points.insert(points.end(), hull->begin(), hull->end());
  return area_of(convex_hull(points));
}

/// Parts a group by the line that leaves the least area in the two convex hulls.
std::vector<Group> split(const Group& group) {
  std::vector<Loop> hulls;
  std::transform(group.islands.begin(), group.islands.end(), std::back_inserter(hulls), convex_hull);
  std::vector<const Loop*> order(hulls.size());
  std::iota(order.begin(), order.end(), hulls.data());
  std::optional<HalfPlane> best;
  double least = std::numeric_limits<double>::infinity();
  for (const Point normal : compass(32)) {
    if (normal.v < 0 || normal.u == -1) continue;
    std::vector<std::pair<double, double>> extents;
    for (const Loop& hull : hulls) {
      const auto [low, high] = std::minmax_element(
          hull.begin(), hull.end(), [&](Point a, Point b) { return dot(a, normal) < dot(b, normal); });
      extents.emplace_back(dot(*low, normal), dot(*high, normal));
    }
    const auto extent = [&](const Loop* hull) { return extents[hull - hulls.data()]; };
    std::stable_sort(order.begin(), order.end(),
                     [&](const Loop* a, const Loop* b) { return extent(a) < extent(b); });
    double reach = extent(order[0]).second;
    for (std::size_t k = 1; k < order.size(); reach = std::max(reach, extent(order[k++]).second)) {
      const double gap = extent(order[k]).first - reach;
      if (gap < 4 * kClearance) continue;
      // Of lines that part the same islands, the one with the most room is best.
      const double area =
          hull_area(std::span(order).first(k)) + hull_area(std::span(order).subspan(k)) - gap * kClearance;
      if (area < least) std::tie(least, best) = std::pair(area, HalfPlane{normal, reach + gap / 2});
    }
  }
  if (!best) return {};
  std::vector<Group> halves(2, {{}, group.cell});
  halves[0].cell.push_back({best->normal, best->limit - kClearance});
  halves[1].cell.push_back({best->normal * -1, -best->limit - kClearance});
  for (const Loop& island : group.islands)
    halves[dot(island[0], best->normal) < best->limit ? 0 : 1].islands.push_back(island);
  return halves;
}

class Planner {
 public:
  Planner(int vertices, bool thorough) : vertices_(vertices), thorough_(thorough) {}

  /// Plans one polygon around a contour, with no more than `most` vertices.
  Plans one_piece(Loop contour, const std::vector<HalfPlane>& cell, int most) {
    Plans plans(vertices_ + 1);
    if (contour.empty()) return plans;
    Shape& shape = shapes_.emplace_back(
        Shape{{std::move(contour), cell, kLinesPerVertex * std::max(vertices_, 8), thorough_}, {}});
    shape.fits = rough_fits(shape.finder, most);
    for (int k = 3; k <= most; ++k) plans[k] = {shape.fits[k].area, {{&shape, k}}};
    return plans;
  }

  /// Plans up to `parts` pieces, with up to `most` vertices in all.
  // NOLINTNEXTLINE(misc-no-recursion): `parts` bounds the depth
  Plans pieces(const Group& group, int most, std::size_t parts) {
    Plans plans = one_piece(joined(group.islands, vertices_), group.cell, most);
    const std::vector<Group> halves = parts > 1 && most >= 6 ? split(group) : std::vector<Group>();
    if (halves.empty()) return plans;
    const std::size_t first_parts =
        std::clamp<std::size_t>(parts * halves[0].islands.size() / group.islands.size(), 1, parts - 1);
    const Plans first = pieces(halves[0], most - 3, first_parts);
    share(first, pieces(halves[1], most - 3, parts - first_parts), plans);
    return plans;
  }

  [[nodiscard]] std::vector<Loop> polygons(const Plans& plans) const {
    const Plan* best = plans.data();
    for (const Plan& plan : plans) {
      if (plan.area + kVertexPrice * static_cast<double>(&plan - best) < best->area) best = &plan;
    }
    std::vector<Loop> loops;
    for (const auto& [shape, count] : best->parts)
      loops.push_back(best_fit(shape->finder, shape->fits[count]).polygon);
    return loops;
  }

 private:
  int vertices_;
  bool thorough_;
  std::deque<Shape> shapes_;
};

}  // namespace

Loop box_cover(const Loop& hull) {
  Point low{1, 1};
  Point high{0, 0};
  for (const Point point : hull) {
    low = {std::min(low.u, point.u), std::min(low.v, point.v)};
    high = {std::max(high.u, point.u), std::max(high.v, point.v)};
  }
  return {snapped(low), snapped({high.u, low.v}), snapped(high), snapped({low.u, high.v})};
}

Loop convex_cover(const Loop& hull, int vertices) {
  // With more sides than this, the square leaves room to spare.
  constexpr int kFewSides = 6;
  Planner planner(vertices, vertices <= kFewSides);
  return planner.polygons(planner.one_piece(hull, kUnitSquare, vertices)).at(0);
}

std::vector<Loop> general_cover(const Contours& contours, int vertices) {
  Planner planner(vertices, false);
  Plans plans = planner.pieces({contours.islands, kUnitSquare}, vertices, vertices / 3);
  for (const Loop& hole : contours.holes) {
    Plans inside = planner.one_piece(hole, kUnitSquare, vertices - 3);
    // A polygon that has turned inside out is no hole.
    for (Plan& plan : inside) plan = plan.area < 0 ? plan : Plan();
    share(Plans(plans), inside, plans);
  }
  return planner.polygons(plans);
}

}  // namespace placard::cutout
