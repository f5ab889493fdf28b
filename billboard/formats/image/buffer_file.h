#pragma once

#include <cstdint>
#include <filesystem>

#include "base/io/outputs.h"
#include "placard/image.h"

// Depth, instance numbers and overdraw. A NumPy .npy file holds the values, and a .png a picture of them.

namespace placard::io {

/// Throws InputError unless `write_buffer` can write to this path.
void claim_buffer(Outputs& outputs, const std::filesystem::path& path);

void write_buffer(Outputs& outputs, const std::filesystem::path& path, const PixelView<float>& depth);
void write_buffer(Outputs& outputs, const std::filesystem::path& path, const PixelView<std::int32_t>& ids);
void write_buffer(Outputs& outputs, const std::filesystem::path& path,
                  const PixelView<std::uint32_t>& overdraw);

}  // namespace placard::io
