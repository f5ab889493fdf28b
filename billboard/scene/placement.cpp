#include "billboard/scene/placement.h"

#include <cmath>

namespace placard::billboard {

namespace {

/// Converts a coordinate to texels. Rounding puts a rectangle that was stored in single precision back on its
/// texel borders.
double to_texels(double coordinate, int side) { return std::round(coordinate * side * 256) / 256; }

}  // namespace

raster::Placement placement_of(const AtlasRect& rect, const Image& texture) {
  const bool rotated = rect.w < 0;
  const double s = to_texels(rect.x, texture.width());
  const double t = to_texels(rect.y, texture.height());
  const double s_extent = to_texels(rotated ? rect.x - rect.z : rect.x + rect.z, texture.width()) - s;
  const double t_extent = to_texels(rect.y + std::abs(rect.w), texture.height()) - t;
  const double s_sign = s_extent < 0 ? -1 : 1;
  if (rotated) return {0, t_extent, std::abs(s_extent), {s, 0, s_sign}, {t, 1, 0}};
  return {0, std::abs(s_extent), t_extent, {s, s_sign, 0}, {t, 0, 1}};
}

}  // namespace placard::billboard
