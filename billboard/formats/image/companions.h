#pragma once

#include <filesystem>

#include "base/io/outputs.h"
#include "placard/image.h"

namespace placard::io {

/// For a file that goes with an asset. The name is one that no file of the user's own is likely to have.
std::filesystem::path companion_path(const std::filesystem::path& asset_path, std::string_view ending);

/// Whether the job read this very picture from that file, which then need not be written.
bool was_read_from(Outputs& outputs, const std::filesystem::path& file, const Image& image);

}  // namespace placard::io
