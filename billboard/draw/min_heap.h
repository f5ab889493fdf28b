#pragma once

#include <cstddef>
#include <vector>

namespace placard::billboard {

/// A binary heap of entries by their `sort_key`. It picks between children without a branch, which the
/// standard heap does not: with depths in no pattern, that branch is mispredicted at every other level.
template <class Entry>
class MinHeap {
 public:
  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] const Entry& top() const { return entries_.front(); }
  void clear() { entries_.clear(); }

  void push(const Entry& entry) {
    entries_.emplace_back();
    settle(entry, entries_.size() - 1);
  }

  Entry pop() {
    const Entry first = entries_.front();
    const Entry last = entries_.back();
    const std::size_t size = entries_.size() - 1;
    std::size_t hole = 0;
    for (std::size_t child = 1; child < size; child = 2 * hole + 1) {
      child += static_cast<std::size_t>(child + 1 < size) &
               static_cast<std::size_t>(entries_[child + 1].sort_key < entries_[child].sort_key);
      entries_[hole] = entries_[child];
      hole = child;
    }
    settle(last, hole);
    entries_.pop_back();
    return first;
  }

 private:
  void settle(const Entry& entry, std::size_t hole) {
    for (; hole > 0 && entry.sort_key < entries_[(hole - 1) / 2].sort_key; hole = (hole - 1) / 2)
      entries_[hole] = entries_[(hole - 1) / 2];
    entries_[hole] = entry;
  }

  std::vector<Entry> entries_;
};

}  // namespace placard::billboard
