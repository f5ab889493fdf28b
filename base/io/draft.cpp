#include "base/io/draft.h"

#include "base/system/platform.h"

namespace placard::io {

namespace fs = std::filesystem;

fs::path existing_folder_of(const fs::path& path) {
  std::error_code ignored;
  fs::path folder = path.parent_path();
  while (folder.has_relative_path() && !fs::exists(folder, ignored)) folder = folder.parent_path();
  return folder;
}

Draft::Draft(fs::path shown, fs::path target, std::string_view bytes)
    : shown_(std::move(shown)), target_(std::move(target)), folder_(existing_folder_of(target_)) {
  unnamed_.reset(create_unnamed_file(folder_));
  const fs::path hidden = unnamed_ ? fs::path() : folder_ / draft_name();
  const File named(unnamed_ ? nullptr : std::fopen(hidden.c_str(), "wbx"));
  std::FILE* file = unnamed_ ? unnamed_.get() : named.get();
  if (file == nullptr) throw_write_error(shown_.string());

  std::error_code ignored;
  if (const fs::file_status old = fs::status(target_, ignored); fs::exists(old))
    set_permissions(file, old.permissions());
  try {
    write_whole(bytes, file, shown_.string());
  } catch (...) {
    fs::remove(hidden, ignored);
    throw;
  }
  hidden_ = hidden;
}

Draft::~Draft() {
  std::error_code ignored;
  if (!hidden_.empty()) fs::remove(hidden_, ignored);
}

void Draft::close() {
  if (!unnamed_) return;
  const fs::path hidden = folder_ / draft_name();
  if (!name_file(unnamed_.get(), hidden)) throw_write_error(shown_.string());
  hidden_ = hidden;
  unnamed_.reset();
}

void Draft::publish() {
  if (std::rename(hidden_.c_str(), target_.c_str()) != 0) throw_write_error(shown_.string());
  hidden_.clear();
}

}  // namespace placard::io
