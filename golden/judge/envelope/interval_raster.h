#pragma once

#include <optional>

#include "golden/judge/envelope/card_bounds.h"
#include "golden/judge/envelope/fragment.h"
#include "golden/judge/envelope/texel_range.h"

namespace placard::envelope {

/// How much the errors of a triangle's corners may change its gradients, along x and y, as a share of them.
using Skew = std::array<double, 2>;

inline Skew greater(const Skew& a, const Skew& b) { return {std::max(a[0], b[0]), std::max(a[1], b[1])}; }

/// A primitive's texture coordinates, in level 0's texels.
struct TexturePlanes {
  Plane s, t;                  ///< Each is the coordinate times q.
  std::array<double, 2> span;  ///< How far each runs over the primitive.
};

/// Coverage, interpolation and derivatives for one card or triangle, as any device of some precision may find
/// them. It stands at one pixel at a time.
class IntervalRaster {
 public:
  IntervalRaster(const CardBounds& bounds, const Tolerances& tolerances);

  void move_to(int x, int y) {
    x_ = x;
    y_ = y;
    skew_ = own_skew_;
  }
  /// Moves to a pixel. Returns nothing if the primitive cannot cover any of its samples.
  [[nodiscard]] std::optional<Fragment> cover(int x, int y);

  /// The ranges of two planes over q, within `reach` of a point. That is an offset from the pixel's centre.
  [[nodiscard]] std::array<Range, 2> ranges_near(const Plane& first, const Plane& second,
                                                 const std::array<double, 2>& point, double reach) const;
  /// The same where the pixel is shaded.
  [[nodiscard]] std::array<Range, 2> interpolated(const Plane& first, const Plane& second) const;
  /// The plane for a value that is `at_corner` there, and changes by the others along the two sides.
  [[nodiscard]] Plane plane_of(double at_corner, double across, double upward) const {
    return {bounds_.q * at_corner + bounds_.u * across + bounds_.v * upward};
  }

  /// The level of detail, before it is clamped. Under anisotropy it also sets the lookup's taps.
  [[nodiscard]] Range level_of(const TexturePlanes& planes, const raster::Material& fill,
                               Lookup& lookup) const;
  /// Sets all of a lookup that has its texels and wrap modes.
  void aim(const TexturePlanes& planes, const raster::Material& fill, Lookup& lookup) const;

  [[nodiscard]] Skew skew_of(const raster::MeshTriangle& triangle) const;
  /// Notes that the pixel may lie in a triangle with this skew.
  void allow_skew(const Skew& skew) { skew_ = greater(skew_, skew); }
  [[nodiscard]] bool may_fold() const { return skew_[0] + skew_[1] >= 1; }

 private:
  /// The derivatives of (s, t) along x and y, as columns, and how far off each entry may be.
  struct Jacobian {
    Eigen::Matrix2d exact;
    Eigen::Array22d least, most;  ///< The entries' magnitudes.
  };

  [[nodiscard]] std::optional<Jacobian> jacobian_of(const TexturePlanes& planes) const;
  [[nodiscard]] Range isotropic_level(const Jacobian& jacobian) const;
  /// Returns the finest level that an anisotropic filter may read.
  double add_taps(const Jacobian& jacobian, Lookup& lookup) const;

  const CardBounds& bounds_;
  const Tolerances& tolerances_;
  std::array<Plane, 4> sides_;
  Skew own_skew_{}, skew_{};
  int x_ = 0;
  int y_ = 0;
};

}  // namespace placard::envelope
