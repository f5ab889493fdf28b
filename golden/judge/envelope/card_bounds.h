#pragma once

#include "golden/judge/envelope/tolerances.h"
#include "golden/shared/cards.h"
#include "raster/setup/box.h"

namespace placard::envelope {

/// A linear function of a pixel's position, as (per x, per y, constant).
struct Plane : Vec3 {
  [[nodiscard]] double at(double column, double row) const { return x * column + y * row + z; }
  /// The most that it changes when both coordinates change by 1.
  [[nodiscard]] double slope() const { return std::abs(x) + std::abs(y); }
};

/// A card or a triangle on the screen, and how far from there a device may put it.
struct CardBounds {
  CardBounds(const golden::Card& card, const Instance& instance, const ModelLayer& layer,
             const Tolerances& tolerances);
  /// For the half of the card at its first corner. The errors are in world units: the first differs from
  /// corner to corner, and the second turns the whole.
  CardBounds(const golden::Card& card, double rounding_error, double turning_error,
             const Tolerances& tolerances);

  golden::Card card;
  bool is_triangle = false;
  /// A pixel sees the card's point (u / q, v / q), at which 1 / w is q / scale.
  Plane u{}, v{}, q{};
  double scale = 0;
  Plane nearness{};  ///< The depth buffer's value. It means nothing if `scale` is 0.

  double position_error = 0;  ///< The error in the instance's position, in world units.
  double corner_error = 0;    ///< The error in a corner, in world units.
  double pixel_error = 0;     ///< The error in a corner, in pixels along each axis.
  double jitter = 0;          ///< The part of `pixel_error` that differs from corner to corner.
  Vec3 toward_viewer;         ///< It has unit length.
  double viewer_error = 0;    ///< The error in that direction, in radians.
  double rotation_error = 0;  ///< The error in the card's right and up, in radians.
  bool may_vanish = false;    ///< A billboard sized in pixels that is level with the eye.

  double greatest_w = 0;  ///< The greatest |w| of any corner, or 0 under an orthographic camera.

  raster::Box box;             ///< No pixel outside it can be covered.
  double nearest = kInfinity;  ///< No fragment is nearer, but for the depth buffer's own error.

 private:
  void find_errors(const Instance& instance, const ModelLayer& layer, const billboard::View& view,
                   const Precision& precision);
  void snap(const raster::Projection& projection, const Precision& precision);
  void find_planes(const raster::Projection& projection);
  void find_box(const Tolerances& tolerances);

  double rounding_error_ = 0;
  double slide_ = 0;  ///< How far from `card` a device may snap it, along each axis, in pixels times w.
};

/// How far rounding may turn a direction's part that lies across an axis, given that part's length.
double direction_error_across(double direction_error, double across_length);

}  // namespace placard::envelope
