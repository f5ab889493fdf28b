#pragma once

#include <span>

#include "placard/scene.h"

// Longitudes that differ by a whole turn are one place, but Web Mercator puts them a world apart. These
// choose the turn. They move a place only where it would otherwise be lost, or be far from its neighbours.

namespace placard::billboard {

/// In Web Mercator's metres.
double world_width();

/// A range of x.
struct EastWest {
  double west = 0;
  double east = 0;

  /// How far to move this range so that it meets `other`: nothing if it does already, or would not anyway.
  [[nodiscard]] double shift_to_meet(const EastWest& other) const;
};

/// Brings the places that a map shows into its view.
void wrap_into(std::span<Layer* const> layers, const EastWest& view);

/// Brings places together, if that makes them take up much less width.
void wrap_together(std::span<Layer* const> layers);

}  // namespace placard::billboard
