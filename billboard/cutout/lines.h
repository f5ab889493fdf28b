#pragma once

#include <optional>

#include "billboard/cutout/geometry.h"

namespace placard::cutout {

/// A line on which a side of the polygon may lie. It passes through a corner of the contour, and has the
/// contour on its left.
struct Line {
  std::size_t contact;
  Point anchor;     ///< The side must hold this point.
  Point direction;  ///< Of unit length.
  double behind,
      ahead;         ///< How far from the anchor it can run without meeting the contour or leaving the cell.
  double chord = 0;  ///< For a line that starts at its contact, the length of which the anchor is the middle.
};

/// Finds the lines that touch a contour without crossing it.
class LineFinder {
 public:
  /// The polygon is to stay inside the convex `cell`.
  LineFinder(Loop contour, std::vector<HalfPlane> cell)
      : contour_(std::move(contour)), cell_(std::move(cell)) {}

  [[nodiscard]] const Loop& contour() const { return contour_; }

  /// Tangents in many directions, lines along long sides, and chords between inward corners: about `wanted`
  /// in all.
  [[nodiscard]] std::vector<Line> survey(std::size_t wanted) const;
  /// About the angle between the directions of that survey's tangents.
  [[nodiscard]] double angle_step(std::size_t wanted) const { return 6.0 / direction_count(wanted); }
  /// A polygon's lines, and others that differ from them by up to a few `step`s of angle.
  [[nodiscard]] std::vector<Line> around(const std::vector<Line>& polygon, double step) const;

 private:
  [[nodiscard]] int direction_count(std::size_t wanted) const;
  [[nodiscard]] double bend_at(std::size_t corner) const;
  [[nodiscard]] std::optional<Line> through(std::size_t contact, Point direction, double chord) const;
  void add_tangent(std::size_t corner, Point direction, std::vector<Line>& lines) const;
  void add_chord(std::size_t corner, Point towards, std::vector<Line>& lines) const;
  void sort(std::vector<Line>& lines) const;

  Loop contour_;
  std::vector<HalfPlane> cell_;
};

}  // namespace placard::cutout
