#include "billboard/cutout/lines.h"

#include <algorithm>
#include <tuple>

namespace placard::cutout {
namespace {

/// Lines pass this far outside the contour and stop short of it, so that two can never meet through a bridge
/// or a pinch.
constexpr double kStandOff = 1e-7;
constexpr double kRounding = 1e-12;
constexpr double kMostDirections = 160;
constexpr int kRebounds = 3;
/// Along a wall that bends inward, a chord may skip this many corners.
constexpr std::size_t kLongestChord = 24;

}  // namespace

LineFinder::LineFinder(Loop contour, std::vector<HalfPlane> cell, std::size_t wanted, bool thorough)
    : contour_(std::move(contour)), cell_(std::move(cell)), wanted_(wanted), thorough_(thorough) {
  // A ragged contour turns round many times, and has that many tangents in each direction.
  double turns = 0;
  for (std::size_t k = 0; k < contour_.size(); ++k) {
    if (bend_at(k) > 0)
      turns += length(unit(after(contour_, k) - contour_[k]) - unit(contour_[k] - before(contour_, k))) / 6;
  }
  directions_ = 8 * static_cast<int>(std::clamp(static_cast<double>(wanted) / std::max(turns, 1.0) / 8, 3.0,
                                                (thorough ? 2 : 1) * kMostDirections / 8));
}

double LineFinder::bend_at(std::size_t corner) const {
  return turn(before(contour_, corner), contour_[corner], after(contour_, corner));
}

std::optional<Line> LineFinder::through(std::size_t contact, Point direction, double chord) const {
  const Point anchor =
      contour_[contact] + direction * (chord / 2) + Point{direction.v, -direction.u} * kStandOff;
  Line line{contact, anchor, direction, 2, 2, chord};
  const auto height = [&](Point point) { return cross(point - anchor, direction); };
  Point from = contour_.back();
  double from_height = height(from);
  for (const Point to : contour_) {
    const double to_height = height(to);
    if ((from_height > 0) != (to_height > 0)) {
      const double along =
          dot(from + (to - from) * (from_height / (from_height - to_height)) - anchor, direction);
      double& run = along > 0 ? line.ahead : line.behind;
      run = std::min(run, std::abs(along) - kStandOff / 16);
    }
    from = to;
    from_height = to_height;
  }
  if (line.behind < 0.49 * chord || line.ahead < 0) return std::nullopt;
  for (const HalfPlane& wall : cell_) {
    const double approach = dot(wall.normal, direction);
    double& run = approach > 0 ? line.ahead : line.behind;
    if (approach != 0)
      run = std::min(run, (wall.limit + 8 * kStandOff - dot(wall.normal, anchor)) / std::abs(approach));
  }
  return line;
}

void LineFinder::add_tangent(std::size_t corner, Point direction, std::vector<Line>& lines) const {
  const Point at = contour_[corner];
  if (cross(at - before(contour_, corner), direction) < -kRounding ||
      cross(direction, after(contour_, corner) - at) < -kRounding || bend_at(corner) <= 0)
    return;
  if (const auto line = through(corner, direction, 0)) lines.push_back(*line);
}

/// The chord's anchor is half way to `towards`, so that a side on it need not start at the corner.
void LineFinder::add_chord(std::size_t corner, Point towards, std::vector<Line>& lines) const {
  const Point at = contour_[corner];
  if (towards == at ||
      (towards != after(contour_, corner) && !leaves_to_the_right(contour_, corner, towards)))
    return;
  if (const auto line = through(corner, unit(towards - at), length(towards - at))) lines.push_back(*line);
}

/// Adds a chain of tangents, each from the point where the last leaves the cell. With `way` -1 it runs
/// backward.
void LineFinder::add_rebounds(Line line, double way, std::vector<Line>& lines) const {
  for (int count = 0; count < kRebounds; ++count) {
    const Point exit =
        line.anchor + line.direction * (way * ((way > 0 ? line.ahead : line.behind) - 4 * kStandOff));
    std::size_t corner = (line.contact + contour_.size() / 2) % contour_.size();
    for (std::size_t k = 0; k < contour_.size(); ++k)
      corner = way * turn(exit, contour_[corner], contour_[k]) < 0 ? k : corner;
    const std::size_t known = lines.size();
    if (length(contour_[corner] - exit) > kGrid)
      add_tangent(corner, unit(contour_[corner] - exit) * way, lines);
    if (lines.size() == known) return;
    line = lines.back();
  }
}

void LineFinder::sort(std::vector<Line>& lines) const {
  const auto key = [&](const Line& line) {
    return std::tuple(line.contact, line.chord,
                      dot(before(contour_, line.contact) - contour_[line.contact], line.direction),
                      line.direction.u, line.direction.v);
  };
  std::sort(lines.begin(), lines.end(), [&](const Line& a, const Line& b) { return key(a) < key(b); });
  lines.erase(
      std::unique(lines.begin(), lines.end(), [&](const Line& a, const Line& b) { return key(a) == key(b); }),
      lines.end());
}

std::vector<Line> LineFinder::survey() const {
  const std::vector<Point> rose = compass(directions_);
  std::vector<Line> lines;
  for (std::size_t k = 0; k < contour_.size(); ++k) {
    for (const Point direction : rose) add_tangent(k, direction, lines);
    if (length(after(contour_, k) - contour_[k]) > 1.0 / directions_) add_chord(k, after(contour_, k), lines);
    for (std::size_t skipped = 1; skipped < std::min(kLongestChord, contour_.size() - 1) && bend_at(k) < 0;
         ++skipped) {
      const std::size_t end = (k + skipped + 1) % contour_.size();
      if (bend_at(end) < 0) add_chord(k, contour_[end], lines);
    }
  }
  // Where a polygon barely fits the cell, its corners lie on the walls, and no direction of the compass need
  // be right.
  for (std::size_t k = 0, surveyed = lines.size(); k < surveyed && thorough_; ++k) {
    if (lines[k].chord == 0 || bend_at(lines[k].contact) < 0) continue;
    for (const double way : {1, -1}) add_rebounds(lines[k], way, lines);
  }
  // Tangents that are hemmed in matter least.
  const auto room = [](const Line& line) {
    return std::min(line.behind + line.ahead, 0.25) + std::min({line.behind, line.ahead, 0.25});
  };
  std::stable_sort(lines.begin(), lines.end(),
                   [&](const Line& a, const Line& b) { return room(a) > room(b); });
  lines.resize(std::min(lines.size(), 3 * wanted_));
  sort(lines);
  return lines;
}

std::vector<Line> LineFinder::around(const std::vector<Line>& polygon, double step) const {
  std::vector<Line> lines = polygon;
  for (std::size_t k = 0; k < polygon.size(); ++k) {
    const Line& line = polygon[k];
    const std::size_t first = polygon[(k + polygon.size() - 1) % polygon.size()].contact;
    const std::size_t span =
        (line.contact + contour_.size() - first) % contour_.size() +
        (polygon[(k + 1) % polygon.size()].contact + contour_.size() - line.contact) % contour_.size();
    for (int steps = -3; steps <= 3; ++steps) {
      const Point direction =
          unit(line.direction + Point{-line.direction.v, line.direction.u} * (steps * step));
      for (std::size_t offset = 0; offset <= span; ++offset)
        add_tangent((first + offset) % contour_.size(), direction, lines);
      if (line.chord > 0) add_chord(line.contact, contour_[line.contact] + direction * line.chord, lines);
    }
  }
  sort(lines);
  return lines;
}

}  // namespace placard::cutout
