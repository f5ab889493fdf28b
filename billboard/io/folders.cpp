#include "billboard/io/folders.h"

#include <cerrno>

#include "billboard/io/bytes.h"

namespace placard::io {

namespace fs = std::filesystem;

ScratchFolder::ScratchFolder(const fs::path& parent) : path_(parent / draft_name()) { make_folder(path_); }

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

void make_folder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error == std::errc::not_a_directory || error == std::errc::file_exists || path.empty())
    billboard::refuse(path.string(), "is not a folder");
  errno = error.value();
  if (error) throw_write_error(path.string());
}

void save_folder(const fs::path& path, const std::function<void(const fs::path&)>& fill) {
  std::error_code error;
  if (path.empty() ||
      (fs::exists(path, error) && !(fs::is_directory(path, error) && fs::is_empty(path, error))))
    billboard::refuse(path.string(), "already exists; name a new or empty folder");
  const fs::path target = (fs::weakly_canonical(fs::absolute(path)) / "").parent_path();
  const ScratchFolder draft(target.parent_path());
  fill(draft.path());
  if (std::rename(draft.path().c_str(), target.c_str()) != 0) throw_write_error(path.string());
}

}  // namespace placard::io
