#pragma once

namespace placard::raster {

/// Asks for the cache line that holds `address`.
inline void prefetch(const void* address) {
  __builtin_prefetch(address);
  // Without this, GCC finds that a function of prefetches alone has no effect, and drops its calls.
  asm volatile("");
}

}  // namespace placard::raster
