#pragma once

#include <utility>

#include "base/vectors.h"
#include "placard/profile.h"

namespace placard::golden {

/// Replaces `linear_color` with the two colour spaces that it stands for.
inline void spell_out_linear_color(Conventions& conventions, Pipeline& pipeline) {
  if (std::exchange(conventions.linear_color, false))
    pipeline.filter_space = pipeline.blend_space = ColorSpace::kLinear;
}

/// A profile's conventions and pipeline as they hold for one scene. `linear_color` and the scene's `srgb`
/// have become the pipeline's colour spaces.
struct RenderState : Pipeline {
  RenderState() = default;
  RenderState(const Scene& scene, Conventions conventions, const Pipeline& pipeline)
      : Pipeline(pipeline),
        later_wins_ties(conventions.later_wins_ties),
        reversed_depth(conventions.reversed_depth),
        // A sample that alpha-to-coverage keeps is left with the fragment's alpha.
        ignore_alpha(conventions.ignore_alpha || pipeline.alpha_to_coverage) {
    conventions.linear_color = conventions.linear_color || scene.srgb;
    spell_out_linear_color(conventions, *this);
  }

  [[nodiscard]] bool filters_light() const { return filter_space == ColorSpace::kLinear; }
  [[nodiscard]] bool blends_light() const { return blend_space == ColorSpace::kLinear; }
  /// With one sample, the APIs ignore alpha-to-coverage.
  [[nodiscard]] bool covers_by_alpha(AlphaMode mode) const {
    return alpha_to_coverage && samples > 1 && mode == AlphaMode::kTest;
  }
  [[nodiscard]] bool blends(AlphaMode mode) const { return mode != AlphaMode::kTest || tested_also_blends; }
  [[nodiscard]] bool writes_depth(AlphaMode mode) const {
    return mode == AlphaMode::kTest || blended_writes_depth;
  }
  /// What blended billboards are drawn by, from the greatest. The point is in view space, with depth as z.
  [[nodiscard]] double sort_key(const Vec3& point) const {
    return sort == SortKey::kDepth ? point.z : sort == SortKey::kDistance ? length(point) : 0;
  }
  [[nodiscard]] Color background_of(Color color) const {
    return {color.r, color.g, color.b, ignore_alpha ? std::uint8_t{255} : color.a};
  }

  bool operator==(const RenderState&) const = default;

  bool later_wins_ties = false;
  bool reversed_depth = false;
  bool ignore_alpha = false;
};

}  // namespace placard::golden
