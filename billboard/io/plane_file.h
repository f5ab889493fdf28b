#pragma once

#include <cstdint>
#include <filesystem>

#include "placard/image.h"

// Depth, instance numbers and overdraw. A NumPy .npy file holds the values, and a .png a picture of them.

namespace placard::io {

/// Throws InputError unless `save_plane` can write to this path.
void check_plane_path(const std::filesystem::path& path);

void save_plane(const PixelView<float>& depth, const std::filesystem::path& path);
void save_plane(const PixelView<std::int32_t>& ids, const std::filesystem::path& path);
void save_plane(const PixelView<std::uint32_t>& overdraw, const std::filesystem::path& path);

}  // namespace placard::io
