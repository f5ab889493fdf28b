#pragma once

#include <filesystem>

namespace placard::io {

/// Throws InputError unless `save_image` can write to this path.
void check_image_path(const std::filesystem::path& path);

}  // namespace placard::io
