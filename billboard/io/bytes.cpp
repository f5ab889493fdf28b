#include "billboard/io/bytes.h"

#include <cerrno>
#include <random>
#include <system_error>

#include "billboard/io/confinement.h"
#include "billboard/io/platform.h"
#include "placard/files.h"

namespace placard {
namespace io {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void throw_read_error() {
  throw InputError("cannot be read: " + std::generic_category().message(errno));
}

void write_whole(std::string_view bytes, const fs::path& path, const char* mode, const std::string& name) {
  const File file(std::fopen(path.c_str(), mode));
  if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() ||
      !commit_to_disk(file.get())) {
    throw_write_error(name);
  }
}

}  // namespace

File open_to_read(const fs::path& path) {
  File file(std::fopen(path_to_read(path).c_str(), "rb"));
  if (!file) throw_read_error();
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
  bytes.reserve(known_size);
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

fs::path real_path(const fs::path& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? path : (real / "").parent_path();
}

std::string draft_name() { return fmt::format(".placard-{:08x}.part", std::random_device()()); }

bool is_stream(const fs::path& path) {
  std::error_code ignored;
  const bool names_descriptor = path.parent_path() == "/dev" || path.parent_path() == "/dev/fd";
  return fs::is_other(path, ignored) || (names_descriptor && fs::is_symlink(path, ignored));
}

void check_not_among(const fs::path& output, std::span<const fs::path> sources, std::string_view cause) {
  const fs::path real = real_path(output);
  for (const fs::path& source : sources) {
    if (real_path(source) == real) billboard::refuse(output.string(), cause);
  }
}

void check_output_path(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) billboard::refuse(path.string(), "is a folder");
  if (path.has_parent_path() && !fs::is_directory(path.parent_path(), ignored)) {
    billboard::refuse(path.string(), fmt::format("there is no folder {}", path.parent_path().string()));
  }
}

void throw_write_error(const std::string& name) {
  const int code = errno;
  const std::string message =
      fmt::format("{}: cannot be written: {}", name, std::generic_category().message(code));
  if (code == ENOENT || code == EACCES || code == EPERM || code == ENAMETOOLONG || code == ELOOP)
    throw InputError(message);
  throw MachineError(message);
}

}  // namespace io

void save_file(std::string_view bytes, const std::filesystem::path& path) {
  namespace fs = std::filesystem;
  io::check_output_path(path);
  std::error_code error;
  const fs::file_status old = fs::status(path, error);
  if (io::is_stream(path)) return io::write_whole(bytes, path, "ab", path.string());

  const fs::path target = fs::exists(old) ? fs::canonical(path) : path;
  const fs::path draft = target.parent_path() / io::draft_name();
  try {
    io::write_whole(bytes, draft, "wbx", path.string());
    if (fs::exists(old)) fs::permissions(draft, old.permissions(), error);
    if (std::rename(draft.c_str(), target.c_str()) != 0) io::throw_write_error(path.string());
  } catch (...) {
    fs::remove(draft, error);
    throw;
  }
}

}  // namespace placard
