#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace placard::billboard {

struct WaitingInstance {
  std::uint64_t sort_key;
  std::uint32_t layer, index;
};

/// Instances that wait for their turn, which comes in order of their sort keys. They are sorted in bulk,
/// which costs a fraction of what a heap does.
class InstanceQueue {
 public:
  static constexpr std::uint64_t kAfterAll = std::numeric_limits<std::uint64_t>::max();

  [[nodiscard]] std::size_t size() const { return size_; }
  /// Whether an instance may have a key below this.
  [[nodiscard]] bool has_before(std::uint64_t key) const { return least_key_ < key; }
  void clear() {
    size_ = 0;
    least_key_ = kAfterAll;
  }

  /// Returns room for `count` instances, which the caller must fill with keys of at least `least_key`.
  WaitingInstance* add(std::size_t count, std::uint64_t least_key) {
    if (size_ + count > waiting_.size()) grow(size_ + count);
    least_key_ = std::min(least_key_, least_key);
    size_ += count;
    return &waiting_[size_ - count];
  }

  /// Removes the instances with keys below `key`, and returns them in order. They last until the next call.
  std::span<WaitingInstance> take_before(std::uint64_t key);

 private:
  void grow(std::size_t size);

  /// These only grow, and have one size.
  std::vector<WaitingInstance> waiting_, taken_;
  std::size_t size_ = 0;
  std::uint64_t least_key_ = kAfterAll;
};

}  // namespace placard::billboard
