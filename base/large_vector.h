#pragma once

#include <memory>
#include <vector>

#include "base/system/pages.h"

namespace placard::base {

template <class T>
struct LargeAllocator : std::allocator<T> {
  T* allocate(std::size_t count) {
    T* items = std::allocator<T>::allocate(count);
    prefer_huge_pages(items, count * sizeof(T));
    return items;
  }
  void construct(T* item) { new (item) T; }
};

/// A vector in huge pages. Resizing leaves plain values unset, so that the threads which fill them are also
/// the first to touch their pages.
template <class T>
using LargeVector = std::vector<T, LargeAllocator<T>>;

}  // namespace placard::base
