#pragma once

#include "billboard/io/asset_file.h"
#include "placard/files.h"

namespace placard::io {

/// Throws InputError unless `save_asset` can write to this path.
void check_asset_path(const std::filesystem::path& path);

/// As `save_asset`, but a JSON asset refers to the images that `reader` loaded where they are.
Notices write_asset(const Asset& asset, const std::filesystem::path& path, const AssetReader& reader);

/// For a file that goes with an asset. The name is one that no file of the user's own is likely to have.
std::filesystem::path companion_path(const std::filesystem::path& asset_path, std::string_view ending);

}  // namespace placard::io
