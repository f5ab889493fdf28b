#pragma once

#include "placard/files.h"

namespace placard::io {

/// Reads at most `limit` instances of an asset with `image_count` images from a CSV file.
std::vector<Instance> read_instance_table(const std::filesystem::path& path, std::size_t image_count,
                                          std::size_t limit, Notices& notices);

}  // namespace placard::io
