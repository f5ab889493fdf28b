#pragma once

#include "base/io/json_node.h"
#include "billboard/formats/sheet/sheet.h"

// Sprite sheets in JSON: those of TexturePacker and Aseprite, and Mapbox's.

namespace placard::io {

/// Whether a file is one of those, and not an asset of ours.
bool is_sheet(const nlohmann::json& root);

std::vector<PackedFrame> read_sheet(const std::filesystem::path& path, const JsonNode& root,
                                    const PageLoader& load);

}  // namespace placard::io
