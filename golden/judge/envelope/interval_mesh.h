#pragma once

#include <vector>

#include "golden/judge/envelope/ranges.h"
#include "raster/texture/material.h"

namespace placard::envelope {

double twice_area(const raster::MeshTriangle& triangle);

/// A cutout's mesh, for asking about boxes of (u, v).
class IntervalMesh {
 public:
  explicit IntervalMesh(const raster::Mesh& mesh);

  /// Calls `near(k)` for each triangle k that the box may touch. Only the outline is in doubt: of two
  /// triangles that share a side, one must cover.
  template <class Near>
  [[nodiscard]] Chance covers(const Range& u, const Range& v, const Near& near) const {
    bool touches = false;
    bool is_inside_one = false;
    for (const Triangle& triangle : triangles_) {
      if (!triangle.u.overlaps(u) || !triangle.v.overlaps(v)) continue;
      const std::array sides{triangle.sides[0].over(u, v), triangle.sides[1].over(u, v),
                             triangle.sides[2].over(u, v)};
      if (std::min({sides[0].high, sides[1].high, sides[2].high}) < 0) continue;
      is_inside_one = is_inside_one || std::min({sides[0].low, sides[1].low, sides[2].low}) > 0;
      touches = true;
      near(triangle.index);
    }
    return !touches                                ? Chance::kNever
           : is_inside_one || is_well_inside(u, v) ? Chance::kCertain
                                                   : Chance::kMaybe;
  }

 private:
  /// An edge function, which is positive to the line's left.
  struct Line {
    Line(const raster::MeshPoint& from, const raster::MeshPoint& to);
    [[nodiscard]] Range over(const Range& u, const Range& v) const {
      return Range::around(per_u * u.middle() + per_v * v.middle() + constant,
                           (std::abs(per_u) * (u.high - u.low) + std::abs(per_v) * (v.high - v.low)) / 2);
    }

    double per_u, per_v, constant;
  };
  struct Triangle {
    Range u, v;
    std::array<Line, 3> sides;
    std::size_t index;
  };
  struct Edge {
    Range u, v;
    Line upward;
    int winding;
  };

  [[nodiscard]] bool is_well_inside(const Range& u, const Range& v) const;

  std::vector<Triangle> triangles_;
  std::vector<Edge> outline_;
};

}  // namespace placard::envelope
