#include <numbers>

#include "billboard/cutout/layout.h"
#include "tests/support/random_scene.h"

namespace placard::test {
namespace {

using cutout::Loop;
using cutout::Point;

/// Tries every choice of `sides` lines that touch the hull, from a set of normals, and keeps to the unit
/// square.
class BruteForce {
 public:
  BruteForce(const Loop& hull, std::vector<double> angles) {
    std::sort(angles.begin(), angles.end());
    for (const double angle : angles) {
      const Point normal{std::cos(angle), std::sin(angle)};
      double limit = -2;
      for (const Point point : hull) limit = std::max(limit, dot(point, normal));
      lines_.push_back({normal, limit});
    }
    for (const auto& a : lines_) {
      for (const auto& b : lines_) {
        const double sine = cross(a.normal, b.normal);
        const Point corner =
            Point{a.limit * b.normal.v - b.limit * a.normal.v, b.limit * a.normal.u - a.limit * b.normal.u} *
            (1 / sine);
        const bool inside =
            sine > 1e-6 && std::max(std::abs(corner.u - 0.5), std::abs(corner.v - 0.5)) <= 0.5 + 1e-9;
        // Twice the area between the origin, the corner, and the foot of each line.
        shares_.push_back(inside ? cross(a.normal * a.limit, corner) + cross(corner, b.normal * b.limit)
                                 : HUGE_VAL);
      }
    }
  }

  [[nodiscard]] double least_area(int sides) const {
    double least = HUGE_VAL;
    for (std::size_t first = 0; first < lines_.size(); ++first)
      least = std::min(least, complete(first, first, sides - 1));
    return least / 2;
  }

 private:
  // NOLINTNEXTLINE(misc-no-recursion)
  [[nodiscard]] double complete(std::size_t first, std::size_t last, int more) const {
    double least = shares_[last * lines_.size() + first];
    for (std::size_t next = last + 1; next < lines_.size() && more > 0; ++next) {
      const double share = shares_[last * lines_.size() + next];
      if (share < HUGE_VAL) least = std::min(least, share + complete(first, next, more - 1));
    }
    return least;
  }

  std::vector<cutout::HalfPlane> lines_;
  std::vector<double> shares_;
};

TEST(ConvexCutout, IsNoLargerThanBruteForceFinds) {
  for (int seed = 0; seed < scaled(12); ++seed) {
    Dice dice(seed);
    cutout::Mask mask{16, 16};
    const int margin = dice.pick({0, 3});
    for (int k = dice.whole(2, 12); k > 0; --k)
      mask.row(dice.whole(margin, 15 - margin))[dice.whole(margin, 15 - margin)] = 1;
    const Loop hull = cutout::hull_of(mask);
    for (const auto& [sides, steps] : {std::pair(4, 120), {5, 60}, {6, 32}}) {
      std::vector<double> angles(steps);
      for (int k = 0; k < steps; ++k) angles[k] = std::numbers::pi * (2.0 * k / steps - 1);
      for (std::size_t k = 0; k < hull.size(); ++k)
        angles.push_back(std::atan2(hull[k].u - after(hull, k).u, after(hull, k).v - hull[k].v));
      const double brute = BruteForce(hull, angles).least_area(sides);

      const Loop polygon = cutout::convex_cover(hull, sides);
      EXPECT_LE(std::ssize(polygon), sides);
      // Rounding vertices to their grid moves the area by less than this.
      EXPECT_LE(area_of(polygon), brute + 6e-5) << "seed " << seed << ", " << sides << " sides";
      // It may be smaller, since the search has only so many normals, but it must hold the hull.
      for (std::size_t k = 0; k < polygon.size(); ++k) {
        const Point along = unit(after(polygon, k) - polygon[k]);
        for (const Point point : hull) EXPECT_GE(cross(along, point - polygon[k]), -cutout::kGrid);
      }
    }
  }
}

TEST(ConvexCutout, AroundACircleIsRegular) {
  Loop circle;
  for (int k = 0; k < 2000; ++k)
    circle.push_back(Point{0.5, 0.5} +
                     Point{std::cos(k * std::numbers::pi / 1000), std::sin(k * std::numbers::pi / 1000)} *
                         0.25);
  for (const int sides : {4, 5, 7, 12, 31})
    EXPECT_NEAR(area_of(cutout::convex_cover(circle, sides)), sides * std::tan(std::numbers::pi / sides) / 16,
                1e-4)
        << sides;
}

}  // namespace
}  // namespace placard::test
