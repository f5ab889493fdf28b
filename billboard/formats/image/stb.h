#pragma once

#include <string_view>

#include "placard/image.h"

namespace placard::io {

/// PNG, JPEG, TGA, BMP or PSD bytes, fewer than 2^31. Throws InputError with the cause.
Image decode(std::string_view bytes);

}  // namespace placard::io
