#pragma once

#include <filesystem>

#include "placard/image.h"
#include "placard/outputs.h"

namespace placard::io {

/// Whether the job read this very picture from that file, which then need not be written.
bool was_read_from(Outputs& outputs, const std::filesystem::path& file, const Image& image);

}  // namespace placard::io
