#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>

namespace placard::base {

/// Moves the items that pass the test to the front, and returns how many they are. It is for tests that
/// follow no pattern, where std::partition mispredicts a branch on every other item. Here a block of items is
/// tested into a mask first (Edelkamp and Weiss, 2016).
template <class T, class Test>
std::size_t partition(std::span<T> items, const Test& test) {
  constexpr std::size_t kBlock = 64;
  std::size_t passed = 0;
  for (std::size_t first = 0; first < items.size(); first += kBlock) {
    std::uint64_t mask = 0;
    for (std::size_t k = std::min(first + kBlock, items.size()); k > first; --k)
      mask = 2 * mask + static_cast<std::uint64_t>(test(items[k - 1]));
    for (; mask != 0; mask &= mask - 1) std::swap(items[first + std::countr_zero(mask)], items[passed++]);
  }
  return passed;
}

}  // namespace placard::base
