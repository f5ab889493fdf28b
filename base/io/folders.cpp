#include "base/io/folders.h"

#include <cerrno>
#include <vector>

#include "base/io/bytes.h"

namespace placard::io {

namespace fs = std::filesystem;

ScratchFolder::ScratchFolder() : path_(fs::temp_directory_path() / draft_name()) { make_folder(path_); }

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

void make_folder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error == std::errc::not_a_directory || error == std::errc::file_exists || path.empty())
    refuse_file(path, "is not a folder");
  errno = error.value();
  if (error) throw_write_error(path.string());
}

}  // namespace placard::io
