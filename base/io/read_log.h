#pragma once

#include <filesystem>
#include <vector>

namespace placard::io {

/// While it lasts, every file that this thread opens to read is added to a list. No reader has to report its
/// own files, so none can forget one.
class ReadLog {
 public:
  /// The list may be null.
  explicit ReadLog(std::vector<std::filesystem::path>* files);
  ~ReadLog();
  ReadLog(const ReadLog&) = delete;
  ReadLog& operator=(const ReadLog&) = delete;

  static void note(const std::filesystem::path& path);

 private:
  std::vector<std::filesystem::path>* files_;
  ReadLog* outer_;
};

}  // namespace placard::io
