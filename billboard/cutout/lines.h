#pragma once

#include <optional>

#include "billboard/cutout/geometry.h"

namespace placard::cutout {

/// A line on which a side of the polygon may lie. It passes through a corner of the contour, and has the
/// contour on its left.
struct Line {
  std::size_t contact;
  Point anchor;     ///< The side must hold this point.
  Point direction;  ///< It has unit length.
  double behind,
      ahead;         ///< How far from the anchor it can run without meeting the contour or leaving the cell.
  double chord = 0;  ///< For a line that starts at its contact, the length of which the anchor is the middle.
};

/// Finds the lines that touch a contour without crossing it.
class LineFinder {
 public:
  /// The polygon is to stay inside the convex `cell`. A survey has about `wanted` lines, and more if it is
  /// `thorough`.
  LineFinder(Loop contour, std::vector<HalfPlane> cell, std::size_t wanted, bool thorough);

  [[nodiscard]] const Loop& contour() const { return contour_; }
  [[nodiscard]] bool thorough() const { return thorough_; }

  /// Tangents in many directions, lines along long sides, and chords between inward corners.
  [[nodiscard]] std::vector<Line> survey() const;
  /// Roughly the angle between two neighbouring directions of the survey.
  [[nodiscard]] double angle_step() const { return 6.0 / directions_; }
  /// A polygon's lines, and others that differ from them by up to a few `step`s of angle.
  [[nodiscard]] std::vector<Line> around(const std::vector<Line>& polygon, double step) const;

 private:
  [[nodiscard]] double bend_at(std::size_t corner) const;
  [[nodiscard]] std::optional<Line> through(std::size_t contact, Point direction, double chord) const;
  void add_tangent(std::size_t corner, Point direction, std::vector<Line>& lines) const;
  void add_chord(std::size_t corner, Point towards, std::vector<Line>& lines) const;
  void add_rebounds(Line line, double way, std::vector<Line>& lines) const;
  void sort(std::vector<Line>& lines) const;

  Loop contour_;
  std::vector<HalfPlane> cell_;
  std::size_t wanted_;
  bool thorough_;
  int directions_;
};

}  // namespace placard::cutout
