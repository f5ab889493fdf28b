#pragma once

#include "placard/outputs.h"

namespace placard::io {

/// Throws InputError if there is a file of another kind at `path`.
void check_same_kind(const std::filesystem::path& path, const FileKind& kind);

}  // namespace placard::io
