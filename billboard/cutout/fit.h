#pragma once

#include <limits>

#include "billboard/cutout/lines.h"

namespace placard::cutout {

/// A simple polygon that holds a contour or, for a hole, lies within it.
struct Fit {
  double area = std::numeric_limits<double>::infinity();  ///< The area is negative for a hole, and infinite
                                                          ///< if there is no polygon.
  Loop polygon{};
  std::vector<Line> lines{};
};

/// A quick fit for each number of vertices up to `most`.
std::vector<Fit> rough_fits(const LineFinder& finder, int most);

/// The best fit found with as many vertices as `rough`, which it is never worse than.
Fit best_fit(const LineFinder& finder, const Fit& rough);

}  // namespace placard::cutout
