#pragma once

#include "base/io/outputs.h"
#include "billboard/formats/image/companions.h"
#include "billboard/formats/scene/asset_file.h"
#include "placard/files.h"

// A JSON asset refers to the images that `reader` loaded where they are. Others are written beside it.

namespace placard::io {

/// Claims every file that `write_asset` would write for an asset with these images.
void claim_asset(Outputs& outputs, const std::filesystem::path& path, const Asset& asset,
                 const AssetReader& reader = {});
Notices write_asset(Outputs& outputs, const std::filesystem::path& path, const Asset& asset,
                    const AssetReader& reader = {});

}  // namespace placard::io
