#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace placard::io {

/// Whether it is a plain file that may be read.
bool is_readable_file(const std::filesystem::path& path);

/// A file that another tool's file in `folder` refers to. Such tools write their artists' own folders, and in
/// any letter case. So after the path as written, this tries its name alone; its last parts from `folder` and
/// from the folder above; and its name in a `textures` folder in either.
std::optional<std::filesystem::path> find_referenced_file(const std::filesystem::path& folder,
                                                          const std::string& written);

}  // namespace placard::io
