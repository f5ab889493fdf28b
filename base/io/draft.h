#pragma once

#include <filesystem>
#include <string_view>

#include "base/io/bytes.h"

namespace placard::io {

/// A file's new contents, on disk but not yet under its name. Where the file system allows, a draft has no
/// name at all, so that a process that is killed leaves nothing behind. Errors name `shown`.
class Draft {
 public:
  /// `target` has no links in it. Its folder need not exist yet.
  Draft(std::filesystem::path shown, std::filesystem::path target, std::string_view bytes);
  ~Draft();
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  /// Gives it a hidden name and closes it, which is the last step that a full disk can fail.
  void close();
  /// Puts a closed draft in its target's place.
  void publish();

 private:
  std::filesystem::path shown_, target_, folder_, hidden_;
  File unnamed_;
};

/// The nearest of the folders above a path that exists.
std::filesystem::path existing_folder_of(const std::filesystem::path& path);

}  // namespace placard::io
