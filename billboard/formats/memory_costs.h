#pragma once

#include "placard/scene.h"

namespace placard::io {

/// A triangle's vertices as read, while their lists grow.
inline constexpr double kBytesPerTriangle = 600;
/// An instance as read, while its list grows.
inline constexpr double kBytesPerInstance = 2 * (sizeof(Instance) + sizeof(std::int32_t));

}  // namespace placard::io
