#pragma once

#include <string_view>

#include "placard/image.h"

namespace placard::io {

/// Takes the bytes of a PNG, JPEG, BMP or PSD, and keeps its rows as they are stored. Throws InputError with
/// the cause.
Image decode_image(std::string_view bytes);

}  // namespace placard::io
