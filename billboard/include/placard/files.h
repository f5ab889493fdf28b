#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "placard/scene.h"

// Readers throw InputError with the file, the place and the cause. Writers replace a file whole or not at
// all, and throw MachineError when the machine is at fault.

namespace placard {

/// Remarks about input that was read all the same, such as CSV columns that were passed over.
using Notices = std::vector<std::string>;

Scene load_scene(const std::filesystem::path& path, Notices* notices = nullptr);

/// An asset file, or a bare image.
Asset load_asset(const std::filesystem::path& path);

/// PNG or JPEG.
Image load_image(const std::filesystem::path& path);

/// PNG or JPEG, by the path's extension.
void save_image(const Image& image, const std::filesystem::path& path);

void save_file(std::string_view bytes, const std::filesystem::path& path);

}  // namespace placard
