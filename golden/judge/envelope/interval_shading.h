#pragma once

#include "golden/judge/envelope/card_bounds.h"

namespace placard::envelope {

/// Light and fog on one billboard, over ranges of colours, normals and depths.
class IntervalShading {
 public:
  IntervalShading(const CardBounds& bounds, const ModelLayer& layer, const Model& model,
                  const Precision& precision);

  /// `normal` is a sample of the normal texture, and is read only if the layer has one.
  [[nodiscard]] ColorRange operator()(ColorRange color, const ColorRange& normal,
                                      const Range& nearness) const;

 private:
  [[nodiscard]] Range lambert(const ColorRange& normal) const;

  const ModelLayer& layer_;
  raster::Shading shading_;
  bool perspective_;
  std::array<Range, 3> light_{};  ///< The direction to it, along the card's right, up and front.
};

}  // namespace placard::envelope
