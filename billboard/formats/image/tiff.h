#pragma once

#include <filesystem>

#include "placard/image.h"

namespace placard::io {

/// The file's first image. Throws InputError with the cause.
Image read_tiff(const std::filesystem::path& path);

}  // namespace placard::io
