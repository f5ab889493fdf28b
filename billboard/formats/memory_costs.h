#pragma once

#include "placard/scene.h"

namespace placard::io {

/// A triangle takes this much for its vertices while their lists grow.
inline constexpr double kBytesPerTriangle = 600;
/// An instance takes this much while its list grows.
inline constexpr double kBytesPerInstance = 2 * (sizeof(Instance) + sizeof(std::int32_t));

}  // namespace placard::io
