#pragma once

#include <string>
#include <string_view>

#include "placard/image.h"

namespace placard::io {

/// PNG or JPEG bytes, fewer than 2^31. Throws InputError with the cause.
Image decode(std::string_view bytes);

std::string encode_png(const Image& image);
/// JPEG has no alpha: it is dropped.
std::string encode_jpeg(const Image& image);

}  // namespace placard::io
