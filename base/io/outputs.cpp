#include "base/io/outputs.h"

#include <algorithm>

#include "base/io/folders.h"
#include "base/system/platform.h"
#include "placard/outputs.h"

namespace placard {
namespace io {

namespace fs = std::filesystem;
using base::refuse;

Outputs::Outputs(std::span<const fs::path> earlier_sources)
    : read_(earlier_sources.begin(), earlier_sources.end()) {}

void Outputs::protect(const fs::path& source) { read_.push_back(source); }

void Outputs::unprotect(const fs::path& source) {
  if (is_source(source)) sources_.erase(real_path(source).string());
}

bool Outputs::is_source(const fs::path& path) {
  for (; sorted_count_ < read_.size(); ++sorted_count_)
    sources_.insert(real_path(read_[sorted_count_]).string());
  return sources_.contains(real_path(path).string());
}

bool Outputs::is_subject(const fs::path& path) const {
  return !read_.empty() && real_path(read_[0]) == real_path(path);
}

void Outputs::claim_folder(const fs::path& folder) {
  std::error_code ignored;
  if (folder.empty() || !fs::is_directory(existing_folder_of(real_path(folder) / ""), ignored))
    refuse(folder.string(), "is not a folder");
  claimed_folders_.push_back(real_path(folder));
}

void Outputs::check_folder_of(const fs::path& path, const fs::path& real) {
  if (writable_folders_.contains(real.parent_path().string())) return;
  std::error_code ignored;
  const bool will_be_made = std::any_of(claimed_folders_.begin(), claimed_folders_.end(),
                                        [&](const fs::path& folder) { return lies_in(real, folder); });
  if (!fs::is_directory(will_be_made ? existing_folder_of(real) : real.parent_path(), ignored))
    refuse(path.string(), fmt::format("there is no folder {}", path.parent_path().string()));
  // Only trying tells whether a folder takes files.
  const Draft trial(path, real, "");
  writable_folders_.insert(real.parent_path().string());
}

void Outputs::claim(const fs::path& path, const FileKind& kind) {
  std::error_code error;
  const fs::file_status old = fs::status(path, error);
  if (fs::is_directory(old) || !path.has_filename()) refuse(path.string(), "is a folder, not a file's name");
  if (is_stream(path)) return;
  if (old.type() == fs::file_type::none) refuse(path.string(), "cannot be written: " + error.message());
  if (is_source(path)) refuse(path.string(), "is one of the job's own files, which it reads; name another");
  const fs::path real = real_path(path);
  if (!claimed_.insert(real.string()).second) refuse(path.string(), "is named for two outputs");
  check_folder_of(path, real);
  if (!fs::exists(old)) return;
  if (is_read_only(path)) refuse(path.string(), "is read-only, so it is not replaced");
  check_same_kind(path, kind);
}

void Outputs::write(const fs::path& path, const FileKind& kind, std::string_view bytes) {
  if (is_stream(path)) return void(streams_.emplace_back(path, bytes));
  const fs::path real = real_path(path);
  // Claiming again refuses a file that has been written or read since.
  if (!claimed_.contains(real.string()) || written_.contains(real.string()) || is_source(path))
    claim(path, kind);
  written_.insert(real.string());
  drafts_.emplace_back(path, real, bytes);
  draft_folders_.insert(real.parent_path());
  if (drafts_.size() > open_file_limit() / 2) drafts_.back().close();
}

void Outputs::commit() {
  for (const auto& [path, bytes] : std::exchange(streams_, {})) {
    const File file(std::fopen(path.c_str(), "ab"));
    if (!file) throw_write_error(path.string());
    write_whole(bytes, file.get(), path.string());
  }
  for (Draft& draft : drafts_) draft.close();
  for (const fs::path& folder : std::exchange(draft_folders_, {})) make_folder(folder);
  for (Draft& draft : drafts_) draft.publish();
  drafts_.clear();
}

}  // namespace io

void save_file(std::string_view bytes, const std::filesystem::path& path) {
  io::Outputs outputs;
  outputs.write(path, io::any_kind(), bytes);
  outputs.commit();
}

}  // namespace placard
