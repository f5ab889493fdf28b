#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "raster/setup/box.h"

namespace placard::raster {

/// Primitives travel in columns of this many: a whole number of vectors on every instruction set.
inline constexpr std::size_t kBatch = 16;

template <class T>
struct alignas(64) Column : std::array<T, kBatch> {};

/// A Box for each lane.
struct BoxColumns {
  Column<std::int32_t> left, top, right, bottom;

  [[nodiscard]] Box box(std::size_t lane) const { return {left[lane], top[lane], right[lane], bottom[lane]}; }
};

/// Takes view space (x right, y up, depth forward) to pixels, with pixel centres at whole numbers.
struct Projection {
  int width = 0;
  int height = 0;
  bool perspective = true;
  double focal_x = 1;  ///< Pixels per unit; under perspective, at depth 1.
  double focal_y = 1;
  double center_x = 0;
  double center_y = 0;
  double near_depth = 0;
  double far_depth = 0;  ///< May be infinite.

  /// The depth buffer's value: it grows towards the eye and is linear in screen space.
  [[nodiscard]] float nearness(double depth) const {
    return static_cast<float>(perspective ? 1 / depth : -depth);
  }
};

struct ViewColumns {
  Column<double> x, y, depth;
};

/// What a primitive carries to its fragments besides its shape.
struct Paint {
  Column<std::int32_t> image;
  Column<std::int32_t> tint;   ///< A Color's bytes.
  Column<std::int32_t> order;  ///< Of two fragments at equal depth, the lower order wins.
};

/// For a cross-fade: the second nearest view, and its weight in 1/256.
struct Fade {
  Column<std::int32_t> image, weight;
};

/// Parallelograms in view space: the point (u, v) is at corner + u * across + v * upward.
struct Cards {
  std::size_t count = 0;
  ViewColumns corner, across, upward;
  Paint paint;
  Fade fade;
  std::array<double, 3> toward_light{};  ///< It has unit length.
};

/// A linear function of a pixel position.
template <class T>
struct Linear {
  T per_x, per_y, constant;
};

/// In place of a primitive's level of detail, where each pixel has its own.
inline constexpr std::int32_t kLodVaries = -1;
static_assert(kLodVaries < 0, "The fills tell it from a level by comparing");

/// The span of a primitive with a corner behind the near plane, or too far off the screen to snap.
inline constexpr float kNotWhole = 0x1p60F;

/// Where a batch is drawn, and with what. For sprites, this is all there is to know.
struct Placements : BoxColumns {
  std::size_t count = 0;
  Column<float> nearest;
  Paint paint;
};

/// Cards or triangles, projected and ready to fill. No pixel outside a primitive's box is covered, and its
/// planes take positions relative to the box's top left.
struct Primitives : Placements {
  /// The longer side of the box around the corners, or kNotWhole.
  Column<float> span;
  /// Positive inside. `per_x` is never zero.
  std::array<Linear<Column<double>>, 4> edges;
  /// A pixel reads the texture at (s / q, t / q), in level 0's texels, kept within its image's limits.
  Linear<Column<float>> s, t, q;
  Column<float> s_low, s_high, t_low, t_high;
  Linear<Column<float>> nearness;
  Column<float> farthest;
  /// The most that s / q and t / q can change when both x and y change by a pixel.
  Column<float> s_step, t_step;
  Column<std::int32_t> first_level;  ///< The texture's place in the atlas's levels.
  Column<std::int32_t> lod;  ///< The level of detail of every pixel, in 1/256 of a level, or kLodVaries.
  Column<std::int32_t> deepest_lod;  ///< No pixel's level of detail is greater.
  /// A bit for each primitive that covers all of its box, and for each of those whose corner or centre lies
  /// on the grid of half pixels.
  std::uint32_t fills_box = 0;
  std::uint32_t on_grid = 0;

  // The rest is filled only where the material needs it.
  Fade fade;
  /// With shading, this takes the place of the tint's colour. On a triangle it is a function of (u, v), and
  /// has alpha too; a card has only the constants.
  std::array<Linear<Column<float>>, 4> color;
  /// For a card, the direction to the light along its own right, up and front.
  std::array<Column<float>, 3> light;
  /// For a triangle: the weights of its second and third corners, times q; how squarely it faces the light,
  /// as a function of those weights; and its place in its mesh.
  Linear<Column<float>> u, v, lambert;
  Column<std::int32_t> triangle;
};

}  // namespace placard::raster
