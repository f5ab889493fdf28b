#include "base/io/bytes.h"

#include <algorithm>
#include <cerrno>
#include <random>
#include <system_error>

#include "base/io/confinement.h"
#include "base/io/read_log.h"
#include "base/system/pages.h"
#include "base/system/platform.h"
#include "placard/process.h"

namespace placard::io {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void throw_read_error() {
  throw InputError("cannot be read: " + std::generic_category().message(errno));
}

}  // namespace

File open_to_read(const fs::path& path) {
  File file(std::fopen(path_to_read(path).c_str(), "rb"));
  if (!file) throw_read_error();
  ReadLog::note(path);
  return file;
}

std::size_t read_some(std::FILE* file, std::span<char> buffer) {
  const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), file);
  if (std::ferror(file) != 0) throw_read_error();
  return count;
}

std::string read_file(const fs::path& path, std::size_t limit) {
  const auto check_size = [&](std::uintmax_t size) {
    if (size > limit) throw InputError(fmt::format("is larger than the limit of {} MiB", limit >> 20));
  };
  const File file = open_to_read(path);
  const std::size_t known_size = fs::is_regular_file(path) ? fs::file_size(path) : 0;
  check_size(known_size);
  // Its reader may keep a copy.
  spend(2.0 * static_cast<double>(known_size), "the file");
  std::string bytes;
  base::reserve_huge_pages(bytes, known_size);
  std::string chunk(std::size_t{1} << 16, '\0');
  while (const std::size_t count = read_some(file.get(), chunk)) {
    check_size(bytes.size() + count);
    bytes.append(chunk, 0, count);
  }
  return bytes;
}

void check_not_lfs_pointer(std::string_view bytes) {
  if (bytes.starts_with("version https://git-lfs"))
    throw InputError("is a Git LFS pointer, not the file itself; run `git lfs pull` in the project");
}

std::string draft_name() { return fmt::format(".placard-{:08x}.part", std::random_device()()); }

bool is_stream(const fs::path& path) {
  std::error_code ignored;
  const bool names_descriptor = path.parent_path() == "/dev" || path.parent_path() == "/dev/fd";
  return fs::is_other(path, ignored) || (names_descriptor && fs::is_symlink(path, ignored));
}

bool lies_in(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

void write_whole(std::string_view bytes, std::FILE* file, const std::string& name) {
  if (bytes.empty()) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), file) != bytes.size() || !commit_to_disk(file))
    throw_write_error(name);
}

void throw_write_error(const std::string& name) {
  const int code = errno;
  const std::string cause = "cannot be written: " + std::generic_category().message(code);
  if (code == ENOENT || code == EACCES || code == EPERM || code == ENAMETOOLONG || code == ELOOP ||
      code == EROFS)
    refuse_file(name, cause);
  throw MachineError({.file = name}, cause);
}

}  // namespace placard::io

void placard::write_stream(std::string_view bytes, std::FILE* stream, const std::string& name) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stream) != bytes.size() || std::fflush(stream) != 0)
    io::throw_write_error(name);
}
