#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace placard::billboard {

/// Orders by depth. At equal depth an earlier tested card is in front, and so is a later blended one. Adding
/// zero makes -0 and +0 one value.
inline std::uint64_t sort_key_of(float depth, std::int32_t order, bool blended) {
  const auto bits = std::bit_cast<std::int32_t>(depth + 0.0F);
  return std::uint64_t{static_cast<std::uint32_t>(bits ^ (bits >> 31 | INT32_MIN))} << 32 |
         static_cast<std::uint32_t>(blended ? ~order : order);
}

inline float depth_of(std::uint64_t sort_key) {
  const auto bits = static_cast<std::int32_t>(sort_key >> 32);
  return std::bit_cast<float>(bits ^ (~bits >> 31 | INT32_MIN));
}

inline std::int32_t order_of(std::uint64_t sort_key, bool blended) {
  return static_cast<std::int32_t>(blended ? ~sort_key : sort_key);
}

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

  /// Adds `make(lane)` for each bit of `lanes`. Their keys are at least `least_key`.
  template <class Make>
  void add(std::uint32_t lanes, std::uint64_t least_key, const Make& make) {
    if (lanes == 0) return;
    if (size_ + 32 > waiting_.size()) grow(size_ + 32);
    least_key_ = std::min(least_key_, least_key);
    WaitingInstance* next = &waiting_[size_];
    for (; lanes != 0; lanes &= lanes - 1) *next++ = make(static_cast<std::size_t>(std::countr_zero(lanes)));
    size_ = next - waiting_.data();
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
