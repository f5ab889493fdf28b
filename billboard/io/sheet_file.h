#pragma once

#include <functional>

#include "billboard/io/json_node.h"
#include "placard/asset.h"

namespace placard::io {

/// Whether a file is TexturePacker's or Aseprite's, and not an asset of ours.
bool is_sheet(const nlohmann::json& root);

/// An asset with each frame as it was before packing: upright, and with what was trimmed put back.
Asset read_sheet(const std::filesystem::path& path, const JsonNode& root,
                 const std::function<std::shared_ptr<const Image>(const JsonNode& name)>& image_at);

}  // namespace placard::io
