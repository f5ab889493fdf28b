#pragma once

#include "billboard/cutout/contours.h"

namespace placard::cutout {

Loop box_cover(const Loop& hull);

/// The smallest convex polygon of at most so many vertices that holds a convex loop and stays in the unit
/// square.
Loop convex_cover(const Loop& hull, int vertices);

/// Pieces and holes that do not touch, with at most so many vertices in all. Empty if none were found.
std::vector<Loop> general_cover(const Contours& contours, int vertices);

}  // namespace placard::cutout
