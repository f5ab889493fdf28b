#include "billboard/cutout/contours.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <numeric>
#include <queue>

namespace placard::cutout {
namespace {

/// If the contours have more corners than this, gaps are closed until they have fewer.
constexpr int kMostCorners = 12000;

/// Returns the area of the smallest pocket that is worth a vertex.
double least_pocket(int vertices) { return 0.02 / (vertices * vertices); }

/// Fills the gaps of up to `width` cells between marks of one row or column. That never leaves their convex
/// hull.
void close_gaps(Mask& mask, int width) {
  std::vector<int> last_marked(mask.columns, -width - 2);
  for (int j = 0; j < mask.rows; ++j) {
    std::uint8_t* row = mask.row(j);
    std::uint8_t* end = row + mask.columns;
    for (std::uint8_t* gap = std::find(std::find(row, end, 1), end, 0); gap != end;) {
      std::uint8_t* mark = std::find(gap, end, 1);
      if (mark != end && mark - gap <= width) std::fill(gap, mark, 1);
      gap = std::find(mark, end, 0);
    }
    for (int i = 0; i < mask.columns; ++i) {
      if (row[i] == 0) continue;
      for (int gap = last_marked[i] + 1; gap < j && j - last_marked[i] <= width + 1; ++gap)
        mask.row(gap)[i] = 1;
      last_marked[i] = j;
    }
  }
}

/// Follows the sides of cells. Marks that touch at a corner are one island.
std::vector<Loop> trace(const Mask& mask) {
  const auto marked = [&](int i, int j) {
    return i >= 0 && j >= 0 && i < mask.columns && j < mask.rows && mask.row(j)[i] != 0;
  };
  std::vector<bool> followed(mask.cells.size());
  const auto follow = [&](int first_i, int first_j) {
    Loop loop;
    // The trace starts down the left side of a mark, with marks always on its left.
    std::array<int, 4> step{first_i, first_j + 1, 0, -1};
    const auto start = step;
    do {
      auto& [i, j, di, dj] = step;
      if (dj < 0) followed[static_cast<std::size_t>(j - 1) * mask.columns + i] = true;
      i += di;
      j += dj;
      const bool ahead_left = marked(i + (di - dj - 1) / 2, j + (dj + di - 1) / 2);
      const bool ahead_right = marked(i + (di + dj - 1) / 2, j + (dj - di - 1) / 2);
      if (ahead_left && !ahead_right) continue;
      loop.push_back({1.0 * i, 1.0 * j});
      step = ahead_right ? std::array{i, j, dj, -di} : std::array{i, j, -dj, di};
    } while (step != start);
    return loop;
  };
  std::vector<Loop> loops;
  for (int j = 0; j < mask.rows; ++j) {
    const std::uint8_t* row = mask.row(j);
    const std::uint8_t* end = row + mask.columns;
    for (const std::uint8_t* run = std::find(row, end, 1); run != end;
         run = std::find(std::find(run, end, 0), end, 1)) {
      if (!followed[run - mask.cells.data()]) loops.push_back(follow(static_cast<int>(run - row), j));
    }
  }
  return loops;
}

/// Scales cells to the unit square. The grid of 2^-26 keeps every turn exact.
void to_unit_square(Loop& loop, int side) {
  const double cell = std::round(0x1p26 / side) * 0x1p-26;
  for (Point& point : loop) point = {std::min(point.u * cell, 1.0), std::min(point.v * cell, 1.0)};
}

/// Takes out inward corners, smallest first (Visvalingam and Whyatt, 1993), so the loops only grow.
void fill_pockets(std::span<Loop> loops, double least_area) {
  struct Corner {
    Point at;
    std::size_t previous, next, loop;
    bool gone = false;
  };
  std::vector<Corner> corners;
  std::vector<std::size_t> sizes;
  for (const Loop& loop : loops) {
    const std::size_t first = corners.size();
    for (std::size_t k = 0; k < loop.size(); ++k)
      corners.push_back({loop[k], first + (k + loop.size() - 1) % loop.size(), first + (k + 1) % loop.size(),
                         sizes.size()});
    sizes.push_back(loop.size());
  }
  std::vector<std::pair<double, std::size_t>> by_height;
  for (std::size_t k = 0; k < corners.size(); ++k) by_height.emplace_back(corners[k].at.v, k);
  std::sort(by_height.begin(), by_height.end());

  const auto pocket_at = [&](std::size_t k) {
    return -turn(corners[corners[k].previous].at, corners[k].at, corners[corners[k].next].at) / 2;
  };
  const auto is_clear = [&](Point a, Point b, Point c) {
    const auto [low, high] = std::minmax({a.v, b.v, c.v});
    for (auto other = std::lower_bound(by_height.begin(), by_height.end(), std::pair(low, std::size_t{0}));
         other != by_height.end() && other->first <= high; ++other) {
      const Point p = corners[other->second].at;
      if (!corners[other->second].gone && turn(a, b, p) <= 0 && turn(b, c, p) <= 0 && turn(c, a, p) <= 0 &&
          p != a && p != b && p != c)
        return false;
    }
    return true;
  };
  std::priority_queue<std::pair<double, std::size_t>, std::vector<std::pair<double, std::size_t>>,
                      std::greater<>>
      queue;
  const auto consider = [&](std::size_t k) {
    if (const double area = pocket_at(k); area >= 0 && area < least_area) queue.emplace(area, k);
  };
  for (std::size_t k = 0; k < corners.size(); ++k) consider(k);
  while (!queue.empty()) {
    const auto [area, k] = queue.top();
    queue.pop();
    Corner& corner = corners[k];
    if (corner.gone || area != pocket_at(k) || sizes[corner.loop] == 3 ||
        (area > 0 && !is_clear(corners[corner.previous].at, corner.at, corners[corner.next].at)))
      continue;
    corner.gone = true;
    --sizes[corner.loop];
    corners[corner.previous].next = corner.next;
    corners[corner.next].previous = corner.previous;
    consider(corner.previous);
    consider(corner.next);
  }
  for (Loop& loop : loops) loop.clear();
  for (const Corner& corner : corners) {
    if (!corner.gone) loops[corner.loop].push_back(corner.at);
  }
}

bool crosses_any(std::span<const Loop> loops, Point from, Point to) {
  return std::any_of(loops.begin(), loops.end(), [&](const Loop& loop) {
    for (std::size_t k = 0; k < loop.size(); ++k) {
      const Point a = loop[k];
      const Point b = after(loop, k);
      if (a != from && a != to && b != from && b != to && segments_meet(a, b, from, to)) return true;
    }
    return false;
  });
}

/// Splices loop `other` into the first, from its corner `k` to a corner at `target`, if the way is clear.
bool bridge(std::vector<Loop>& loops, std::size_t other, std::size_t k, Point target) {
  Loop& whole = loops[0];
  Loop& part = loops[other];
  std::size_t end = 0;
  while (end < whole.size() && !(whole[end] == target && leaves_to_the_right(whole, end, part[k]))) ++end;
  if (end == whole.size() || !leaves_to_the_right(part, k, target) || crosses_any(loops, part[k], target))
    return false;
  std::rotate(part.begin(), part.begin() + static_cast<std::ptrdiff_t>(k), part.end());
  part.insert(part.end(), {part[0], target});
  whole.insert(whole.begin() + static_cast<std::ptrdiff_t>(end) + 1, part.begin(), part.end());
  part.clear();
  return true;
}

std::vector<Loop> simple_enough_loops(Mask& mask, int vertices) {
  for (int width = 4;; width *= 2) {
    std::vector<Loop> loops = trace(mask);
    const auto islands =
        std::count_if(loops.begin(), loops.end(), [](const Loop& loop) { return area_of(loop) > 0; });
    const auto corners = std::accumulate(loops.begin(), loops.end(), std::size_t{0},
                                         [](std::size_t sum, const Loop& loop) { return sum + loop.size(); });
    if ((islands <= 6 * vertices && corners <= kMostCorners) || width > 2 * mask.columns) return loops;
    close_gaps(mask, width);
  }
}

}  // namespace

Loop hull_of(const Mask& mask) {
  Loop ends;
  for (int j = 0; j < mask.rows; ++j) {
    const std::span row(mask.row(j), mask.columns);
    const auto first = static_cast<double>(std::find(row.begin(), row.end(), 1) - row.begin());
    if (first == mask.columns) continue;
    const auto end = static_cast<double>(row.rend() - std::find(row.rbegin(), row.rend(), 1));
    ends.insert(ends.end(), {{first, 1.0 * j}, {first, j + 1.0}, {end, 1.0 * j}, {end, j + 1.0}});
  }
  to_unit_square(ends, mask.columns);
  return convex_hull(ends);
}

// Prim's algorithm, over corners.
Loop joined(std::span<const Loop> parts, int vertices) {
  struct Link {
    std::size_t loop, corner;
    double distance = std::numeric_limits<double>::infinity();
    Point target{};
  };
  std::vector<Loop> loops(parts.begin(), parts.end());
  std::vector<Link> links;
  for (std::size_t n = 1; n < loops.size(); ++n) {
    for (std::size_t k = 0; k < loops[n].size(); ++k) links.push_back({n, k});
  }
  for (std::size_t added = 0; !links.empty();) {
    for (Link& link : links) {
      const Point from = parts[link.loop][link.corner];
      for (const Point target : parts[added]) {
        const double distance = dot(target - from, target - from);
        if (distance < link.distance) link = {link.loop, link.corner, distance, target};
      }
    }
    for (bool bridged = false; !bridged;) {
      Link& nearest = *std::min_element(links.begin(), links.end(),
                                        [](const Link& a, const Link& b) { return a.distance < b.distance; });
      if (std::isinf(nearest.distance)) return {};
      bridged = bridge(loops, nearest.loop, nearest.corner, nearest.target);
      nearest.distance = std::numeric_limits<double>::infinity();
      added = nearest.loop;
    }
    std::erase_if(links, [&](const Link& link) { return link.loop == added; });
  }
  fill_pockets({loops.data(), 1}, least_pocket(vertices));
  return loops[0];
}

Contours contours_of(Mask mask, int vertices) {
  std::vector<Loop> islands;
  std::vector<Loop> holes;
  for (Loop& loop : simple_enough_loops(mask, vertices)) {
    to_unit_square(loop, mask.columns);
    const double area = area_of(loop);
    // A hole takes three vertices at least, and the shape around it as many.
    if (area > 0 || (-area > 12 * least_pocket(vertices) && vertices >= 6))
      (area > 0 ? islands : holes).push_back(std::move(loop));
  }
  std::stable_sort(holes.begin(), holes.end(),
                   [](const Loop& a, const Loop& b) { return area_of(a) < area_of(b); });
  holes.resize(std::min<std::size_t>(holes.size(), vertices / 3 - 1));

  // Loops may share a corner but never a side.
  const auto holds = [](const Loop& outer, const Loop& loop) {
    return &outer != &loop && encloses(outer, (loop[0] + loop[1]) * 0.5);
  };
  const auto depth_of = [&](const Loop& loop) {
    return std::count_if(islands.begin(), islands.end(),
                         [&](const Loop& outer) { return holds(outer, loop); });
  };
  std::vector<std::vector<Loop>> groups(1);
  std::vector<std::ptrdiff_t> hole_depths;
  for (const Loop& hole : holes) {
    groups.push_back({hole});
    hole_depths.push_back(depth_of(hole));
  }
  for (const Loop& island : islands) {
    const std::ptrdiff_t depth = depth_of(island);
    if (depth == 0) groups[0].push_back(island);
    for (std::size_t k = 0; k < holes.size(); ++k) {
      if (hole_depths[k] == depth && holds(holes[k], island)) groups[k + 1].push_back(island);
    }
  }

  for (std::vector<Loop>& group : groups) fill_pockets(group, least_pocket(vertices));
  Contours contours{std::move(groups[0]), {}};
  for (std::size_t k = 1; k < groups.size(); ++k) {
    if (Loop hole = joined(groups[k], vertices); !hole.empty()) contours.holes.push_back(std::move(hole));
  }
  return contours;
}

}  // namespace placard::cutout
