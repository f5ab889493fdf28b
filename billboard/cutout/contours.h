#pragma once

#include "billboard/cutout/geometry.h"
#include "billboard/cutout/mask.h"

namespace placard::cutout {

/// Borders that hold all of a mask's marks, with no more detail than a mesh could use. They neither cross nor
/// touch the marks.
struct Contours {
  std::vector<Loop> islands;
  std::vector<Loop> holes;  ///< Each hole is bridged to the islands that lie in it.
};

Contours contours_of(Mask mask, int vertices);

/// The convex hull of the marks.
Loop hull_of(const Mask& mask);

/// One loop around several, by bridges with no width. Empty if some loop cannot be reached.
Loop joined(std::span<const Loop> parts, int vertices);

}  // namespace placard::cutout
