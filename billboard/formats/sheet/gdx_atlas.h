#pragma once

#include <filesystem>

#include "billboard/formats/sheet/sheet.h"

// The text sheets of libGDX and Spine, in their older and newer forms.

namespace placard::io {

bool names_gdx_atlas(const std::filesystem::path& path);

/// Throws InputError with the line and the cause; call it inside `in_file`.
std::vector<PackedFrame> read_gdx_atlas(const std::filesystem::path& path, const PageLoader& load);

}  // namespace placard::io
