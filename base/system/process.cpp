#include "placard/process.h"

#include <fcntl.h>
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "base/system/pages.h"

namespace placard {
namespace {

/// Grows the heap by a block, and frees that. The advice stays with the pages, so the blocks that come next
/// get huge pages too, though each is too small to ask for one.
void start_heap_in_huge_pages(std::size_t size) {
  void* block = std::malloc(size);
  base::prefer_huge_pages(block, size);
  std::free(block);
}

}  // namespace

void tune_process_for_pictures() {
  constexpr int kLargestKept = 32 << 20;
  mallopt(M_MMAP_THRESHOLD, kLargestKept);
  mallopt(M_TRIM_THRESHOLD, 2 * kLargestKept);
  start_heap_in_huge_pages(kLargestKept - base::kHugePageBytes);

  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
  std::signal(SIGXFSZ, SIG_IGN);
}

bool is_terminal(std::FILE* file) { return isatty(fileno(file)) == 1; }

void deepen_pipe(std::FILE* file) { fcntl(fileno(file), F_SETPIPE_SZ, 1 << 20); }

}  // namespace placard
