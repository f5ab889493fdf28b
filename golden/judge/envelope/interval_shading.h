#pragma once

#include "golden/judge/envelope/card_bounds.h"

namespace placard::envelope {

ColorRange lit(const ColorRange& color, const Range& lambert, const raster::Shading& shading);
ColorRange fogged(const ColorRange& color, const Range& nearness, bool perspective,
                  const raster::Shading& shading);
/// Takes a shaded colour from the space in which it was filtered.
ColorRange in_blend_space(const ColorRange& color, const golden::RenderState& state);

/// Light and fog on one billboard, over ranges of colours, normals and depths.
class IntervalShading {
 public:
  IntervalShading(const CardBounds& bounds, const ModelLayer& layer, const Model& model,
                  const Precision& precision);

  /// `normal` is a sample of the normal texture, and is read only if the layer has one.
  [[nodiscard]] ColorRange operator()(const ColorRange& color, const ColorRange& normal,
                                      const Range& nearness) const;

 private:
  [[nodiscard]] Range lambert(const ColorRange& normal) const;

  const ModelLayer& layer_;
  raster::Shading shading_;
  bool perspective_;
  std::array<Range, 3> light_{};  ///< The direction to it, along the card's right, up and front.
};

}  // namespace placard::envelope
