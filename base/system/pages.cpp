#include "base/system/pages.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <memory>

namespace placard::base {
namespace {

void advise(void* start, std::size_t size, std::size_t page, int advice) {
  if (std::align(page, page, start, size) != nullptr) madvise(start, size / page * page, advice);
}

}  // namespace

void prefer_huge_pages(void* start, std::size_t size) { advise(start, size, kHugePageBytes, MADV_HUGEPAGE); }

void release_pages(std::span<std::byte> bytes) {
  advise(bytes.data(), bytes.size(), sysconf(_SC_PAGESIZE), MADV_DONTNEED);
}

void release_free_pages() { malloc_trim(0); }

}  // namespace placard::base
