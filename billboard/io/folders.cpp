#include "billboard/io/folders.h"

#include <cerrno>
#include <vector>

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
  const bool exists = fs::exists(fs::symlink_status(path, error));
  if (path.empty() || (exists && !(fs::is_directory(path, error) && fs::is_empty(path, error))))
    billboard::refuse(path.string(), "already exists; name a new or empty folder");
  const fs::path target = real_path(path);
  const ScratchFolder draft(exists ? target : target.parent_path());
  fill(draft.path());
  const auto move = [&](const fs::path& from, const fs::path& to) {
    if (std::rename(from.c_str(), to.c_str()) != 0) throw_write_error(path.string());
  };
  if (!exists) return move(draft.path(), target);
  // A folder that is there may be someone's working one, or have permissions of its own, so it is not
  // replaced.
  for (const fs::path& part : std::vector<fs::path>(fs::directory_iterator(draft.path()), {}))
    move(part, target / part.filename());
}

}  // namespace placard::io
