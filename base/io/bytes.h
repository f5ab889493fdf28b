#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include "base/checks.h"
#include "base/text.h"

namespace placard::io {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

// These throw InputError with the cause alone; call them inside `in_file`.
File open_to_read(const std::filesystem::path& path);
/// Fills as much of `buffer` as the file has left, and returns how much.
std::size_t read_some(std::FILE* file, std::span<char> buffer);
std::string read_file(const std::filesystem::path& path, std::size_t limit);

/// Git leaves such a stub in place of a large file that has not been fetched.
void check_not_lfs_pointer(std::string_view bytes);

/// Returns the extension in lower case, with its dot.
inline std::string extension_of(const std::filesystem::path& path) {
  return lower_case(path.extension().string());
}

/// A hidden name, different each time, for what is not yet whole.
std::string draft_name();

/// Whether it can only be written to, and not replaced: a device, a pipe, or a name such as /dev/stdout.
bool is_stream(const std::filesystem::path& path);

/// Whether it is the folder or lies under it, going by the names alone.
bool lies_in(const std::filesystem::path& path, const std::filesystem::path& folder);

/// Writes through to the disk, or throws as `throw_write_error` does.
void write_whole(std::string_view bytes, std::FILE* file, const std::string& name);

/// Throws for errno after a failed write to `name`.
[[noreturn]] void throw_write_error(const std::string& name);

}  // namespace placard::io
