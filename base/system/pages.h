#pragma once

#include <cstddef>
#include <span>

// Advice to the system about memory. Only the whole pages among the bytes are affected.

namespace placard::base {

inline constexpr std::size_t kHugePageBytes = std::size_t{2} << 20;

/// Call it on new memory that is about to be filled. Taking that in small pages costs more than filling it.
void prefer_huge_pages(void* start, std::size_t size);

/// Makes room in an empty vector or string that is about to be filled.
template <class List>
void reserve_huge_pages(List& list, std::size_t count) {
  list.reserve(count);
  prefer_huge_pages(list.data(), count * sizeof(*list.data()));
}

/// Gives the memory back to the system. The bytes may then read as zeros.
void release_pages(std::span<std::byte> bytes);

/// Gives back the pages that the allocator has kept from freed blocks.
void release_free_pages();

}  // namespace placard::base
