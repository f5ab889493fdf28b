#pragma once

#include <algorithm>

#include "placard/scene.h"
#include "raster/setup/primitives.h"

namespace placard::billboard {

/// Before it is snapped, a corner is rounded to this share of a pixel, so that noise cannot decide a tie.
inline constexpr double kSnapStep = 1.0 / 256;
/// The farthest that `snap` moves a corner along either axis, in pixels.
inline constexpr double kSnapReach = 0.5 + kSnapStep / 2;

/// How a layer turns an instance into a card, with every default filled in.
struct Shape {
  Facing facing = Facing::kAxial;
  Vec3 axis;  ///< A unit vector: the layer's axis under the axial modes, and otherwise +Y.
  Units units = Units::kWorld;
  double width = 1;
  double height = 1;
  double bottom = 0;
  int image_count = 1;
  /// For a sprite sheet, each frame's width and height. Those above are then the greatest.
  std::vector<std::array<double, 2>> frame_sizes{};

  /// The point (u, v) that lies at the position, before `bottom` raises the card.
  std::array<double, 2> anchor{0.5, 0};
  bool cross_fades = false;
  /// Nearer to the eye than this, an instance is drawn as the layer's mesh. If it is unset, the distance is
  /// that at which `texel_size` covers one pixel.
  std::optional<double> mesh_within = 0;
  double texel_size = 0;
  /// For a sprite sheet that is anchored at its pivots, each frame's in place of `anchor`.
  std::vector<std::array<double, 2>> frame_anchors{};
  /// With `snap`, the side of a pixel in samples: cards' corners go to multiples of it. Otherwise it is 0.
  int snap_grid = 0;

  /// Describes the layer's billboards, in a frame with this many samples along a pixel's side.
  static Shape of(const Layer& layer, int samples = 1);
  /// Describes an upright card that covers the layer's mesh as that turns, for culling.
  static Shape around_mesh(const Layer& layer, int samples = 1);
  /// The distance within which an instance is drawn as a mesh. `scale` is the greater of its two.
  [[nodiscard]] double mesh_distance(const raster::Projection& projection, double scale) const;
  /// `offset` leads from the eye to the instance.
  [[nodiscard]] bool draws_as_mesh(const Instance& instance, const Vec3& offset,
                                   const raster::Projection& projection) const;
  [[nodiscard]] std::array<double, 2> anchor_of(int image) const {
    return frame_anchors.empty() ? anchor : frame_anchors[std::max(image, 0)];
  }
  [[nodiscard]] bool selects_by_view() const { return image_count > 1 && frame_sizes.empty(); }
  /// The width and height for an instance's `image`, which may be kImageByView.
  [[nodiscard]] std::array<double, 2> size_of(int image) const {
    return frame_sizes.empty() ? std::array{width, height} : frame_sizes[std::max(image, 0)];
  }
  [[nodiscard]] bool upright() const {
    return facing == Facing::kAxial || facing == Facing::kAxialPlane || facing == Facing::kFixed;
  }
};

}  // namespace placard::billboard
