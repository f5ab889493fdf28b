#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace placard {

/// What an output is. It replaces only a file of its own kind, so that a slip in a name destroys nothing.
struct FileKind {
  std::string name;  ///< With its article, as in "an asset".
  /// Says whether a file that is not empty is of this kind. `start` is its first few kilobytes.
  std::function<bool(const std::filesystem::path& path, std::string_view start)> includes;
};

FileKind any_kind();
FileKind picture_kind();
FileKind array_kind();
/// JSON whose root has all the keys of any one of these lists.
FileKind json_kind(std::string name, std::vector<std::vector<std::string>> key_lists);
/// Text that has any one of these marks near its start.
FileKind marked_kind(std::string name, std::vector<std::string> marks);

/// The files that one job writes. Make it before the job reads anything: while it lasts, it protects every
/// file that Placard reads on its thread. Claim each output before the work, then write them, and commit.
class Outputs {
 public:
  /// `earlier_sources` are files that the job read before this was made.
  explicit Outputs(std::span<const std::filesystem::path> earlier_sources = {});
  ~Outputs();
  Outputs(const Outputs&) = delete;
  Outputs& operator=(const Outputs&) = delete;

  /// Protects a file that the job has yet to read.
  void protect(const std::filesystem::path& source);
  /// Lets the job rewrite a file that it has read.
  void unprotect(const std::filesystem::path& source);
  [[nodiscard]] bool is_source(const std::filesystem::path& path);
  /// Whether it is the first file that was read, which is the one that the job was given.
  [[nodiscard]] bool is_subject(const std::filesystem::path& path) const;

  /// Lets outputs lie in this folder and under it. Missing folders are made on committing.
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
  struct State;
  std::unique_ptr<State> state_;
};

/// Replaces a file of any kind, whole or not at all.
void save_file(std::string_view bytes, const std::filesystem::path& path);

/// The form in which paths are compared: absolute, with links followed, and no separator at the end.
std::filesystem::path real_path(const std::filesystem::path& path);

}  // namespace placard
