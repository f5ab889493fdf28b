#include "billboard/io/platform.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>

namespace placard::io {

bool commit_to_disk(std::FILE* file) {
  // Devices and pipes have nothing to sync, and say so with EINVAL.
  return std::fflush(file) == 0 && (fdatasync(fileno(file)) == 0 || errno == EINVAL);
}

void survive_file_size_limit() { std::signal(SIGXFSZ, SIG_IGN); }

void deepen_pipe(std::FILE* file) { fcntl(fileno(file), F_SETPIPE_SZ, 1 << 20); }

void set_environment(const char* name, const char* value) { setenv(name, value, 1); }

}  // namespace placard::io
