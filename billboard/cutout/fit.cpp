// Each side of a smallest polygon touches the contour. Two sides that follow each other close off a pocket
// between themselves and the contour, and the polygon's area is the contour's plus its pockets. So the best k
// sides among a set of lines are a shortest cycle of k steps, as in Aggarwal, Chang and Yap's "Minimum area
// circumscribing polygons" (1985). Here the contour need not be convex, and the lines are surveyed coarsely
// and then refined around the best.

#include "billboard/cutout/fit.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <tuple>

namespace placard::cutout {
namespace {

constexpr float kNoWay = std::numeric_limits<float>::infinity();
constexpr double kSlack = 1e-9;
constexpr std::size_t kMostStarts = 48;
constexpr int kRefinements = 14;

std::optional<Point> meeting(const Line& from, const Line& to) {
  const double sine = cross(from.direction, to.direction);
  if (std::abs(sine) < kSlack) return std::nullopt;
  const Point apart = to.anchor - from.anchor;
  const double ahead = cross(apart, to.direction) / sine;
  const double behind = cross(from.direction, apart) / sine;
  if (ahead < -kSlack || ahead > from.ahead + kSlack || behind < -kSlack || behind > to.behind + kSlack)
    return std::nullopt;
  return from.anchor + from.direction * ahead;
}

/// Rules out most pairs of lines, in single precision and without branches, which compilers vectorize.
class Sieve {
 public:
  explicit Sieve(const std::vector<Line>& lines) : may_meet_(lines.size()) {
    for (const Line& line : lines) {
      const std::array values{line.anchor.u, line.anchor.v, line.direction.u, line.direction.v, line.ahead};
      for (std::size_t k = 0; k < values.size(); ++k) columns_[k].push_back(static_cast<float>(values[k]));
    }
  }

  /// For each line, whether it may run on to meet `to`.
  const std::vector<std::int32_t>& before(const Line& to) {
    constexpr float kMargin = 1e-5F;
    const auto [u, v, along_u, along_v, behind] = std::array{
        static_cast<float>(to.anchor.u), static_cast<float>(to.anchor.v), static_cast<float>(to.direction.u),
        static_cast<float>(to.direction.v), static_cast<float>(to.behind)};
    for (std::size_t i = 0; i < may_meet_.size(); ++i) {
      const float sine = columns_[2][i] * along_v - columns_[3][i] * along_u;
      const float ahead = (u - columns_[0][i]) * along_v - (v - columns_[1][i]) * along_u;
      const float back = columns_[2][i] * (v - columns_[1][i]) - columns_[3][i] * (u - columns_[0][i]);
      // Each distance, times the sine, must lie between 0 and its limit times the sine.
      const auto outside = [sine](float distance, float limit) {
        return std::abs(2 * distance - limit * sine) - std::abs(limit * sine);
      };
      may_meet_[i] = std::max(outside(ahead, columns_[4][i]), outside(back, behind)) < kMargin ? 1 : 0;
    }
    return may_meet_;
  }

 private:
  std::array<std::vector<float>, 5> columns_;
  std::vector<std::int32_t> may_meet_;
};

class Cycles {
 public:
  /// The lines are in their order along the contour.
  Cycles(const Loop& contour, std::vector<Line> lines, int most, double largest_pocket)
      : lines_(std::move(lines)), arrivals_(lines_.size()), width_(most + 1) {
    std::vector<double> swept{0};
    for (std::size_t k = 0; k < contour.size(); ++k)
      swept.push_back(swept.back() + cross(contour[k], after(contour, k)));
    Sieve sieve(lines_);
    for (std::size_t j = 0; j < lines_.size(); ++j) {
      const std::vector<std::int32_t>& may_meet = sieve.before(lines_[j]);
      for (std::size_t back = 1; back < lines_.size(); ++back) {
        const std::size_t i = back > j ? j + lines_.size() - back : j - back;
        const auto corner = may_meet[i] != 0 ? meeting(lines_[i], lines_[j]) : std::nullopt;
        if (!corner) continue;
        const std::size_t from = lines_[i].contact;
        const std::size_t to = lines_[j].contact;
        const double pocket = (cross(contour[from] - contour[to], *corner) -
                               (swept[to] - swept[from] + (i > j ? swept.back() : 0))) /
                              2;
        // A negative pocket means that the sides go round the other way.
        if (pocket > -kGrid && pocket <= largest_pocket)
          arrivals_[j].push_back(
              {static_cast<std::uint32_t>(back), static_cast<float>(std::max(pocket, 0.0))});
      }
    }
  }

  [[nodiscard]] const std::vector<Line>& lines() const { return lines_; }

  /// Finds the least waste for each number of sides, with one side on line `start`.
  void solve(std::size_t start) {
    start_ = start;
    waste_.assign((lines_.size() + 1) * width_, kNoWay);
    waste_[0] = 0;
    for (std::size_t place = 1; place <= lines_.size(); ++place) {
      float* to = &waste_[place * width_ + 1];
      for (const Arrival& arrival : arrivals_[line_at(place)]) {
        if (arrival.back > place) break;
        const float* from = &waste_[(place - arrival.back) * width_];
        for (std::size_t k = 0; k + 1 < width_; ++k) to[k] = std::min(to[k], from[k] + arrival.pocket);
      }
    }
  }

  /// Returns the lines of the best cycle with this many sides, or none.
  [[nodiscard]] std::vector<std::size_t> cycle(std::size_t sides) const {
    std::vector<std::size_t> chosen;
    for (std::size_t place = lines_.size(); sides > 0 && waste_[place * width_ + sides] < kNoWay; --sides) {
      const std::vector<Arrival>& arrivals = arrivals_[line_at(place)];
      place -= std::find_if(arrivals.begin(), arrivals.end(), [&](const Arrival& arrival) {
                 return waste_[(place - arrival.back) * width_ + sides - 1] + arrival.pocket ==
                        waste_[place * width_ + sides];
               })->back;
      chosen.insert(chosen.begin(), line_at(place));
    }
    return chosen;
  }

  /// Replaces `best` if the cycle makes a smaller polygon that does not cross itself.
  void offer(const std::vector<std::size_t>& cycle, Fit& best) const {
    Fit fit;
    for (std::size_t k = 0; k < cycle.size(); ++k) {
      fit.lines.push_back(lines_[cycle[k]]);
      fit.polygon.push_back(snapped(*meeting(lines_[cycle[k]], lines_[cycle[(k + 1) % cycle.size()]])));
    }
    fit.area = area_of(fit.polygon);
    if (cycle.size() >= 3 && fit.area < best.area && is_simple(fit.polygon)) best = std::move(fit);
  }

  /// Finds a line by its contact and direction. There must be such a line.
  [[nodiscard]] std::size_t index_of(const Line& line) const {
    return std::find_if(lines_.begin(), lines_.end(),
                        [&](const Line& other) {
                          return other.contact == line.contact && other.direction == line.direction &&
                                 other.anchor == line.anchor;
                        }) -
           lines_.begin();
  }

 private:
  struct Arrival {
    std::uint32_t back;  ///< The previous side lies this many lines earlier in the list.
    float pocket;
  };

  [[nodiscard]] std::size_t line_at(std::size_t place) const { return (start_ + place) % lines_.size(); }

  std::vector<Line> lines_;
  std::vector<std::vector<Arrival>> arrivals_;
  std::size_t width_;
  std::size_t start_ = 0;
  std::vector<float> waste_;
};

/// Around a convex contour, the best cycle has a side between any two neighbouring sides of a good one. The
/// cell's walls can spoil that, so a thorough search tries every start.
std::vector<std::size_t> starts_to_try(const Cycles& cycles, const Fit& good, bool thorough) {
  const std::size_t count = cycles.lines().size();
  const std::size_t sides = good.lines.size();
  std::size_t first = 0;
  std::size_t gap = count - 1;
  for (std::size_t k = 0; k < sides && !thorough; ++k) {
    const std::size_t from = cycles.index_of(good.lines[k]);
    const std::size_t between = (cycles.index_of(good.lines[(k + 1) % sides]) + count - from) % count;
    if (between < gap) std::tie(first, gap) = std::pair(from, between);
  }
  std::vector<std::size_t> starts;
  for (std::size_t offset = 0; offset <= gap; offset += thorough ? 1 : gap / kMostStarts + 1)
    starts.push_back((first + offset) % count);
  return starts;
}

}  // namespace

std::vector<Fit> rough_fits(const LineFinder& finder, int most) {
  std::vector<Fit> fits(most + 1);
  Cycles cycles(finder.contour(), finder.survey(), most, 1);
  const std::vector<Line>& lines = cycles.lines();
  if (lines.empty()) return fits;
  const auto solve_from = [&](std::size_t start) {
    cycles.solve(start);
    for (int sides = 3; sides <= most; ++sides) cycles.offer(cycles.cycle(sides), fits[sides]);
  };
  // The lowest level line is on the bounding box, so some polygon always has it.
  const auto lowness = [](const Line& line) { return std::pair(line.direction.u, -line.anchor.v); };
  solve_from(std::max_element(lines.begin(), lines.end(),
                              [&](const Line& a, const Line& b) { return lowness(a) < lowness(b); }) -
             lines.begin());
  // A side far from the starting line hardly depends on that line, and so makes a better start.
  for (int sides = most; sides >= 3; sides = sides * 2 / 3) {
    if (!fits[sides].lines.empty()) solve_from(cycles.index_of(fits[sides].lines[sides / 2]));
  }
  for (std::size_t k = 1; k < 8 && fits[3].lines.empty(); ++k) solve_from(lines.size() * k / 8);
  return fits;
}

Fit best_fit(const LineFinder& finder, const Fit& rough) {
  const auto sides = static_cast<int>(rough.lines.size());
  const double waste = rough.area - area_of(finder.contour()) + kGrid;
  Fit best = rough;
  Cycles survey(finder.contour(), finder.survey(), sides, waste);
  for (const std::size_t start : starts_to_try(survey, rough, finder.thorough())) {
    survey.solve(start);
    survey.offer(survey.cycle(sides), best);
  }

  double step = finder.angle_step() / 2;
  for (int round = 0; round < kRefinements; ++round, step *= 0.6) {
    Cycles nearby(finder.contour(), finder.around(best.lines, step), sides, waste);
    for (const int side : {1, sides / 2}) {
      nearby.solve(nearby.index_of(best.lines[side]));
      nearby.offer(nearby.cycle(sides), best);
    }
  }
  return best;
}

}  // namespace placard::cutout
