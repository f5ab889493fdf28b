#pragma once

#include <cstddef>
#include <span>

// Advice to the system about memory. Only the whole pages among the bytes are affected.

namespace placard::base {

/// For new memory that is about to be filled: taking it in small pages costs more than filling it.
void prefer_huge_pages(void* start, std::size_t size);

/// The bytes may then read as zeros.
void release_pages(std::span<std::byte> bytes);

}  // namespace placard::base
