#pragma once

#include <functional>

#include "placard/files.h"
#include "placard/outputs.h"

namespace placard::unity {

using ImageLoader = std::function<std::shared_ptr<const Image>(const std::filesystem::path&)>;

/// A BillboardAsset, with its material and textures. Throws InputError with the file, the cause and the way
/// out.
Asset read_billboard(const std::filesystem::path& path, const ImageLoader& load);

/// Claims every file that `write_billboard` would write, and refuses a project that cannot draw the result.
void claim_billboard(Outputs& outputs, const std::filesystem::path& path, const Asset& asset);

/// Also writes a material, textures and .meta files beside it. Returns what a user of the export should know.
Notices write_billboard(Outputs& outputs, const std::filesystem::path& path, Asset asset);

}  // namespace placard::unity
