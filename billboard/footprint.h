#pragma once

#include "placard/scene.h"

namespace placard::billboard {

/// A generous estimate of the bytes that a renderer and its frames take, beside the scene itself.
double bytes_to_draw(const Scene& scene);

}  // namespace placard::billboard
