#pragma once

#include <filesystem>

#include "placard/image.h"

namespace placard::io {

class Outputs;

/// The bytes of a PNG, JPEG, BMP or PSD, with its rows as they are stored. Throws InputError with the cause.
Image decode_image(std::string_view bytes);

/// As `load_image`, but a PNG must also be whole, with the right checksums.
Image load_intact_image(const std::filesystem::path& path);
bool is_jpeg(const std::filesystem::path& path);

/// Throws InputError unless `write_image` can write to this path.
void claim_image(Outputs& outputs, const std::filesystem::path& path);
/// PNG or JPEG, by the path's extension.
void write_image(Outputs& outputs, const std::filesystem::path& path, const PixelView<const Color>& picture);

}  // namespace placard::io
