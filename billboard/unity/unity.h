#pragma once

#include <functional>

#include "placard/files.h"

namespace placard::unity {

using ImageLoader = std::function<std::shared_ptr<const Image>(const std::filesystem::path&)>;

/// A BillboardAsset, with its material and textures. Throws InputError with the file, the cause and the way
/// out.
Asset read_billboard(const std::filesystem::path& path, const ImageLoader& load);

/// Also writes a material, textures and .meta files beside it. Returns what a user of the export should know.
Notices write_billboard(Asset asset, const std::filesystem::path& path);

}  // namespace placard::unity
