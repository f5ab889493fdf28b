#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "placard/image.h"

namespace placard::golden {

std::string to_base64(std::span<const std::byte> bytes);
/// Padding becomes zeros at the end.
std::vector<std::byte> from_base64(std::string_view text);

/// The SHA-256 of the RGBA bytes, rows from the top, in hexadecimal.
std::string pixel_hash(const Image& image);

}  // namespace placard::golden
