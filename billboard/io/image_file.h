#pragma once

#include <filesystem>

#include "placard/image.h"

namespace placard::io {

/// The bytes of a PNG or a JPEG. Throws InputError with the cause.
Image decode_image(std::string_view bytes);

/// As `load_image`, but a PNG must also be whole, with the right checksums.
Image load_intact_image(const std::filesystem::path& path);
bool is_jpeg(const std::filesystem::path& path);

/// Throws InputError unless `save_image` can write to this path.
void check_image_path(const std::filesystem::path& path);

}  // namespace placard::io
