#pragma once

#include "placard/scene.h"

namespace placard::billboard {

/// A generous estimate of the bytes that a renderer and its frames take, beside the scene itself.
struct DrawingBytes {
  double shared = 0;
  double per_thread = 0;
};

DrawingBytes bytes_to_draw(const Scene& scene);

/// Estimates the bytes that testing an asset's cutout takes.
double bytes_to_audit(const Asset& asset);

}  // namespace placard::billboard
