#pragma once

#include <cstddef>
#include <span>

// Advice to the system about memory. Only the whole pages among the bytes are affected.

namespace placard::base {

/// Call it on new memory that is about to be filled. Taking that in small pages costs more than filling it.
void prefer_huge_pages(void* start, std::size_t size);

/// Gives the memory back to the system. The bytes may then read as zeros.
void release_pages(std::span<std::byte> bytes);

}  // namespace placard::base
