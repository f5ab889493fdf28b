#pragma once

#include <filesystem>

namespace placard::io {

/// A new, empty folder, which is removed afterwards with all that is then in it.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path operator/(const std::filesystem::path& name) const {
    return path_ / name;
  }

 private:
  std::filesystem::path path_;
};

/// Makes a folder and its parents, where they are missing.
void make_folder(const std::filesystem::path& path);

}  // namespace placard::io
