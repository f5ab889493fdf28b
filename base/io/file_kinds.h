#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace placard::io {

/// What an output is. It replaces only a file of its own kind, so that a slip in a name destroys nothing.
struct FileKind {
  std::string name;  ///< With its article, as in "an asset".
  /// Given a file that is not empty, and its first few kilobytes.
  std::function<bool(const std::filesystem::path& path, std::string_view start)> includes;
};

FileKind any_kind();
FileKind picture_kind();
FileKind array_kind();
/// JSON whose root has all the keys of any one of these lists.
FileKind json_kind(std::string name, std::vector<std::vector<std::string>> key_lists);
/// Text that has any one of these marks near its start.
FileKind marked_kind(std::string name, std::vector<std::string> marks);

/// Throws InputError if there is a file of another kind at `path`.
void check_same_kind(const std::filesystem::path& path, const FileKind& kind);

}  // namespace placard::io
