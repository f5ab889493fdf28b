#pragma once

#include "base/io/json_node.h"
#include "placard/documents.h"

namespace placard::io {

/// Paths in it are relative to `folder`.
SceneDocument read_scene(const JsonNode& root, const std::filesystem::path& folder, Supplies supplies = {});

}  // namespace placard::io
