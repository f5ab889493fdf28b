#pragma once

#include "billboard/io/frame_index.h"
#include "placard/files.h"

namespace placard::io {

/// Reads at most `limit` instances of an asset with `image_count` images from a CSV file.
std::vector<Instance> read_instance_table(const std::filesystem::path& path, const FrameIndex& frames,
                                          std::size_t limit, Notices& notices);

}  // namespace placard::io
