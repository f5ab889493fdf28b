#pragma once

#include "placard/scene.h"

namespace placard::billboard {

/// A tile's buffers for drawing and for counting. Every thread is charged at least this.
inline constexpr std::size_t kTileBytes = std::size_t{3} << 20;

/// A generous estimate of the bytes that a renderer and its frames take, beside the scene itself.
struct DrawingBytes {
  double shared = 0;
  double per_thread = 0;
};

DrawingBytes bytes_to_draw(const Scene& scene);

/// Estimates the bytes that testing an asset's cutout takes.
double bytes_to_audit(const Asset& asset);

}  // namespace placard::billboard
