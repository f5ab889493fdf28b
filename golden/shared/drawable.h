#pragma once

#include "base/checks.h"
#include "placard/scene.h"

namespace placard::golden {

/// Refuses the keys for maps and markers, which the back ends and the envelope do not model.
inline void check_back_ends_can_draw(const Scene& scene) {
  constexpr std::string_view kCause = "only Placard itself draws this; to judge or time a GPU, leave it out";
  if (scene.background_image) refuse("background_image", kCause);
  for (std::size_t k = 0; k < scene.layers.size(); ++k) {
    if (scene.layers[k].anchor || scene.layers[k].anchors_at_pivots)
      refuse(fmt::format("layers[{}].anchor", k), kCause);
    if (scene.layers[k].on_top) refuse(fmt::format("layers[{}].on_top", k), kCause);
  }
}

}  // namespace placard::golden
