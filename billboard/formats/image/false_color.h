#pragma once

#include <cstdint>

#include "placard/image.h"

// Pictures of values that are not colours.

namespace placard::billboard {

/// White at the least depth and dark grey at the greatest. Black where nothing was drawn.
Image picture_of_depth(const PixelView<float>& depth);
/// A colour of its own for each instance. Black where nothing was drawn.
Image picture_of_ids(const PixelView<std::int32_t>& ids);
/// Black for none, and then through purple and orange to pale yellow at `most`.
Image picture_of_overdraw(const PixelView<std::uint32_t>& overdraw, std::uint32_t most);
std::uint32_t most_overdraw(const PixelView<std::uint32_t>& overdraw);

}  // namespace placard::billboard
