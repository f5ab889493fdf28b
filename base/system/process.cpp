#include "placard/process.h"

#include <fcntl.h>
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

namespace placard {

void tune_process_for_pictures() {
  constexpr int kLargestKept = 32 << 20;
  mallopt(M_MMAP_THRESHOLD, kLargestKept);
  mallopt(M_TRIM_THRESHOLD, 2 * kLargestKept);

  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
  std::signal(SIGXFSZ, SIG_IGN);
}

bool is_terminal(std::FILE* file) { return isatty(fileno(file)) == 1; }

void deepen_pipe(std::FILE* file) { fcntl(fileno(file), F_SETPIPE_SZ, 1 << 20); }

}  // namespace placard
