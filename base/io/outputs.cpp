#include "placard/outputs.h"

#include <algorithm>
#include <list>
#include <set>
#include <utility>

#include "base/io/draft.h"
#include "base/io/file_kinds.h"
#include "base/io/folders.h"
#include "base/io/read_log.h"
#include "base/system/platform.h"

namespace placard {

namespace fs = std::filesystem;

struct Outputs::State {
  void check_folder_of(const fs::path& path, const fs::path& real) {
    if (writable_folders.contains(real.parent_path().string())) return;
    std::error_code ignored;
    const bool will_be_made = std::any_of(claimed_folders.begin(), claimed_folders.end(),
                                          [&](const fs::path& folder) { return io::lies_in(real, folder); });
    if (!fs::is_directory(will_be_made ? io::existing_folder_of(real) : real.parent_path(), ignored))
      refuse_file(path, fmt::format("there is no folder {}", path.parent_path().string()));
    // Only trying tells whether a folder takes files.
    const io::Draft trial(path, real, "");
    writable_folders.insert(real.parent_path().string());
  }

  std::vector<fs::path> read;
  io::ReadLog log{&read};
  std::size_t sorted_count = 0;  ///< How many of `read` are in `sources`.
  /// These hold real paths, as text because a film may have millions.
  std::set<std::string> sources, claimed, written, writable_folders;
  std::vector<fs::path> claimed_folders;
  std::set<fs::path> draft_folders;
  std::list<io::Draft> drafts;
  std::vector<std::pair<fs::path, std::string>> streams;
};

fs::path real_path(const fs::path& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? path : (real / "").parent_path();
}

Outputs::Outputs(std::span<const fs::path> earlier_sources) : state_(std::make_unique<State>()) {
  state_->read.assign(earlier_sources.begin(), earlier_sources.end());
}

Outputs::~Outputs() = default;

void Outputs::protect(const fs::path& source) { state_->read.push_back(source); }

void Outputs::unprotect(const fs::path& source) {
  if (is_source(source)) state_->sources.erase(real_path(source).string());
}

bool Outputs::is_source(const fs::path& path) {
  for (; state_->sorted_count < state_->read.size(); ++state_->sorted_count)
    state_->sources.insert(real_path(state_->read[state_->sorted_count]).string());
  return state_->sources.contains(real_path(path).string());
}

bool Outputs::is_subject(const fs::path& path) const {
  return !state_->read.empty() && real_path(state_->read[0]) == real_path(path);
}

void Outputs::claim_folder(const fs::path& folder) {
  std::error_code ignored;
  if (folder.empty() || !fs::is_directory(io::existing_folder_of(real_path(folder) / ""), ignored))
    refuse_file(folder, "is not a folder");
  state_->claimed_folders.push_back(real_path(folder));
}

void Outputs::claim(const fs::path& path, const FileKind& kind) {
  std::error_code error;
  const fs::file_status old = fs::status(path, error);
  if (fs::is_directory(old) || !path.has_filename()) refuse_file(path, "is a folder, not a file's name");
  if (io::is_stream(path)) return;
  if (old.type() == fs::file_type::none) refuse_file(path, "cannot be written: " + error.message());
  if (is_source(path)) refuse_file(path, "is one of the job's own files, which it reads; name another");
  const fs::path real = real_path(path);
  if (!state_->claimed.insert(real.string()).second) refuse_file(path, "is named for two outputs");
  state_->check_folder_of(path, real);
  if (!fs::exists(old)) return;
  if (io::is_read_only(path)) refuse_file(path, "is read-only, so it is not replaced");
  io::check_same_kind(path, kind);
}

void Outputs::write(const fs::path& path, const FileKind& kind, std::string_view bytes) {
  if (io::is_stream(path)) return void(state_->streams.emplace_back(path, bytes));
  const fs::path real = real_path(path);
  // Claiming again refuses a file that has been written or read since.
  if (!state_->claimed.contains(real.string()) || state_->written.contains(real.string()) || is_source(path))
    claim(path, kind);
  state_->written.insert(real.string());
  state_->drafts.emplace_back(path, real, bytes);
  state_->draft_folders.insert(real.parent_path());
  if (state_->drafts.size() > io::open_file_limit() / 2) state_->drafts.back().close();
}

void Outputs::commit() {
  for (const auto& [path, bytes] : std::exchange(state_->streams, {})) {
    const io::File file(std::fopen(path.c_str(), "ab"));
    if (!file) io::throw_write_error(path.string());
    io::write_whole(bytes, file.get(), path.string());
  }
  for (io::Draft& draft : state_->drafts) draft.close();
  for (const fs::path& folder : std::exchange(state_->draft_folders, {})) io::make_folder(folder);
  for (io::Draft& draft : state_->drafts) draft.publish();
  state_->drafts.clear();
}

void save_file(std::string_view bytes, const std::filesystem::path& path) {
  Outputs outputs;
  outputs.write(path, any_kind(), bytes);
  outputs.commit();
}

}  // namespace placard
