#pragma once

#include "billboard/io/asset_file.h"
#include "billboard/io/outputs.h"
#include "placard/files.h"

// A JSON asset refers to the images that `reader` loaded where they are. Others are written beside it.

namespace placard::io {

/// Claims every file that `write_asset` would write for an asset with these images.
void claim_asset(Outputs& outputs, const std::filesystem::path& path, const Asset& asset,
                 const AssetReader& reader = {});
Notices write_asset(Outputs& outputs, const std::filesystem::path& path, const Asset& asset,
                    const AssetReader& reader = {});

/// For a file that goes with an asset. The name is one that no file of the user's own is likely to have.
std::filesystem::path companion_path(const std::filesystem::path& asset_path, std::string_view ending);

/// Whether the job read this very picture from that file, which then need not be written.
bool was_read_from(Outputs& outputs, const std::filesystem::path& file, const Image& image);

}  // namespace placard::io
