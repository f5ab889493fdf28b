#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace placard::unity {

/// The guid in a file's .meta, if it has one.
std::optional<std::string> guid_of(const std::filesystem::path& file);

/// The file with this guid: under the folder of `start`, or else under a folder named Assets that holds it.
std::optional<std::filesystem::path> find_by_guid(const std::string& guid,
                                                  const std::filesystem::path& start);

}  // namespace placard::unity
