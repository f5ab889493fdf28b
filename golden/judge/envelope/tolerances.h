#pragma once

#include "golden/judge/envelope/model.h"
#include "golden/judge/envelope/sample_pattern.h"

namespace placard::envelope {

/// What the primitives of one frame share.
struct Tolerances {
  Tolerances(const Model& model, const Precision& precision);

  /// Sets `depth_error`, given that nothing in view lies deeper.
  void fit_depth_range(double deepest);

  const Model& model;
  Precision precision;
  SamplePattern pattern;
  std::vector<TexelBounds> layer_texels, part_texels;
  Range clip;              ///< The nearness of the far and near planes.
  double depth_error = 0;  ///< The depth buffer's error, in nearness.
};

}  // namespace placard::envelope
