#pragma once

#include "placard/isa.h"
#include "raster/setup/primitives.h"
#include "raster/texture/material.h"

namespace placard::raster {

/// A triangle's corner in its mesh's own space. Each member is one 16-byte load.
struct Corner {
  std::array<float, 4> position_s;  ///< s is in level 0's texels, and so is t.
  std::array<float, 4> normal_t;
  std::array<float, 4> color;  ///< Working values.
};

using Triangle = std::array<Corner, 3>;

/// For each of a triangle's three corners, its x, y and z.
using CornerColumns = std::array<std::array<Column<float>, 3>, 3>;

/// One instance of a mesh in one view.
struct Pose {
  /// These take a position, and 1, to its pixel position times w and to its depth.
  std::array<double, 4> x, y, depth;
  /// A normal times these is in a space that is only turned from the world's. The light is in that space.
  std::array<float, 3> normal_scale, toward_light;
  std::array<float, 3> color;  ///< The tint's working values.
  std::int32_t tint, order;    ///< These mean what they do in Paint.
  bool mirrored;
};

struct TriangleKernels {
  /// Returns a bit for each of a batch of triangles that may cover a pixel of the area.
  std::uint32_t (*cull)(const CornerColumns& corners, std::size_t count, const Pose& pose,
                        const Projection& projection, bool double_sided, const Box& area);
  /// Projects those of a mesh's triangles that `primitives.triangle` and `primitives.count` name.
  void (*set_up)(const Triangle* mesh, const Pose& pose, const Projection& projection,
                 const Material& material, Primitives& primitives);
};
TriangleKernels triangle_kernels_for(Isa isa);

}  // namespace placard::raster
