#include "base/system/platform.h"

#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <future>

namespace placard::io {

bool commit_to_disk(std::FILE* file) {
  // Devices and pipes have nothing to sync, and say so with EINVAL.
  return std::fflush(file) == 0 && (fdatasync(fileno(file)) == 0 || errno == EINVAL);
}

std::FILE* create_unnamed_file(const std::filesystem::path& folder) {
  // Naming it goes through /proc.
  if (access("/proc/self/fd", F_OK) != 0) return nullptr;
  const int descriptor = open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  return descriptor < 0 ? nullptr : fdopen(descriptor, "wb");
}

bool name_file(std::FILE* file, const std::filesystem::path& path) {
  const std::string link = "/proc/self/fd/" + std::to_string(fileno(file));
  return linkat(AT_FDCWD, link.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

void set_permissions(std::FILE* file, std::filesystem::perms permissions) {
  fchmod(fileno(file), static_cast<mode_t>(permissions));
}

bool is_read_only(const std::filesystem::path& path) {
  struct stat facts {};
  return access(path.c_str(), W_OK) != 0 || (stat(path.c_str(), &facts) == 0 && (facts.st_mode & 0222) == 0);
}

std::size_t open_file_limit() { return sysconf(_SC_OPEN_MAX); }

void call_in_forked_child(void (*function)()) { pthread_atfork(nullptr, nullptr, function); }

std::optional<std::string> environment_value(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

void set_environment(const char* name, const char* value) { setenv(name, value, 1); }

std::filesystem::path program_path() {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored);
}

std::string processor_name() {
  std::ifstream facts("/proc/cpuinfo");
  for (std::string line; std::getline(facts, line);) {
    if (line.starts_with("model name")) return line.substr(line.find_first_not_of(": ", line.find(':')));
  }
  return "an unnamed processor";
}

bool runs_as_root() { return geteuid() == 0; }

bool run_program(std::vector<std::string> command, const std::filesystem::path& output,
                 const std::filesystem::path& errors, std::chrono::seconds patience) {
  std::vector<char*> arguments(command.size() + 1);
  for (std::size_t k = 0; k < command.size(); ++k) arguments[k] = command[k].data();
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, output.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                   0600);
  posix_spawn_file_actions_addopen(&streams, STDERR_FILENO, errors.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                   0600);
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0], &streams, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  if (error != 0) return false;
  const auto ended = std::async(std::launch::async, [child] {
    while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) continue;
  });
  if (ended.wait_for(patience) == std::future_status::timeout) kill(child, SIGKILL);
  return true;
}

}  // namespace placard::io
