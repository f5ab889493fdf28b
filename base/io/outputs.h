#pragma once

#include <list>
#include <set>
#include <span>

#include "base/io/draft.h"
#include "base/io/file_kinds.h"
#include "base/io/read_log.h"

namespace placard::io {

/// The files that one job writes. Make it before the job reads anything, since it protects every file that
/// its thread reads while it lasts. Claim each output before the work, write them, and commit.
class Outputs {
 public:
  /// `earlier_sources` are files that the job read before this was made.
  explicit Outputs(std::span<const std::filesystem::path> earlier_sources = {});

  /// For a file that the job has yet to read.
  void protect(const std::filesystem::path& source);
  /// For a source that the job is meant to rewrite.
  void unprotect(const std::filesystem::path& source);
  [[nodiscard]] bool is_source(const std::filesystem::path& path);
  /// Whether it is the first file that was read, which is the one that the job was given.
  [[nodiscard]] bool is_subject(const std::filesystem::path& path) const;

  /// Lets outputs lie in this folder and under it. What is missing of it is made as they are committed.
  void claim_folder(const std::filesystem::path& folder);
  /// Throws InputError if the file is a source, another output, read-only or of another kind, or cannot be
  /// made.
  void claim(const std::filesystem::path& path, const FileKind& kind);
  /// Claims the file if need be, and keeps its contents as a draft.
  void write(const std::filesystem::path& path, const FileKind& kind, std::string_view bytes);
  /// Puts all drafts in their places, in the order in which they were written. Until then no file has
  /// changed.
  void commit();

 private:
  void check_folder_of(const std::filesystem::path& path, const std::filesystem::path& real);

  std::vector<std::filesystem::path> read_;
  ReadLog log_{&read_};
  std::size_t sorted_count_ = 0;  ///< How many of `read_` are in `sources_`.
  /// These hold real paths, as text because a film may have millions.
  std::set<std::string> sources_, claimed_, written_, writable_folders_;
  std::vector<std::filesystem::path> claimed_folders_;
  std::set<std::filesystem::path> draft_folders_;
  std::list<Draft> drafts_;
  std::vector<std::pair<std::filesystem::path, std::string>> streams_;
};

}  // namespace placard::io
