#pragma once

#include <filesystem>
#include <functional>

namespace placard::io {

/// A new, empty folder, which is removed afterwards with all that is then in it.
class ScratchFolder {
 public:
  explicit ScratchFolder(const std::filesystem::path& parent = std::filesystem::temp_directory_path());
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

/// Has `fill` write a folder that appears at `path` whole or not at all. Refuses one that has anything in it.
/// An empty one that is there receives the finished parts one by one.
void save_folder(const std::filesystem::path& path,
                 const std::function<void(const std::filesystem::path&)>& fill);

}  // namespace placard::io
