#include "billboard/draw/instance_queue.h"

#include <array>
#include <bit>
#include <numeric>
#include <utility>

namespace placard::billboard {
namespace {

/// Sorts by the two highest digits in which keys differ, and returns how many bits lie below those. Digits
/// are so wide that few instances share both.
int sort_by_high_digits(std::span<WaitingInstance> instances, WaitingInstance* spare, std::uint64_t& least) {
  constexpr int kWidestDigit = 11;
  least = InstanceQueue::kAfterAll;
  std::uint64_t most = 0;
  for (const WaitingInstance& instance : instances) {
    least = std::min(least, instance.sort_key);
    most = std::max(most, instance.sort_key);
  }
  const auto range_bits = static_cast<int>(std::bit_width(most - least));
  const int bits =
      std::min({static_cast<int>(std::bit_width(instances.size())), kWidestDigit, (range_bits + 1) / 2});
  const int low_shift = std::max(range_bits - 2 * bits, 0);
  const int high_shift = low_shift + bits;
  const std::size_t buckets = std::size_t{1} << bits;
  const auto digit = [least, buckets](const WaitingInstance& instance, int shift) {
    return (instance.sort_key - least) >> shift & (buckets - 1);
  };

  std::array<std::uint32_t, 1 << kWidestDigit> low_starts;
  std::array<std::uint32_t, 1 << kWidestDigit> high_starts;
  std::fill_n(low_starts.begin(), buckets, 0);
  std::fill_n(high_starts.begin(), buckets, 0);
  for (const WaitingInstance& instance : instances) {
    ++low_starts[digit(instance, low_shift)];
    ++high_starts[digit(instance, high_shift)];
  }
  std::exclusive_scan(low_starts.begin(), low_starts.begin() + buckets, low_starts.begin(), 0U);
  std::exclusive_scan(high_starts.begin(), high_starts.begin() + buckets, high_starts.begin(), 0U);
  for (const WaitingInstance& instance : instances)
    spare[low_starts[digit(instance, low_shift)]++] = instance;
  for (const WaitingInstance& instance : std::span(spare, instances.size()))
    instances[high_starts[digit(instance, high_shift)]++] = instance;
  return low_shift;
}

/// A radix sort, since comparisons of depths in no pattern are mispredicted half of the time.
// NOLINTNEXTLINE(misc-no-recursion): each level settles at least eight bits of the keys
void sort_by_key(std::span<WaitingInstance> instances, WaitingInstance* spare) {
  constexpr std::size_t kFew = 8;
  if (instances.size() < kFew) return void(std::ranges::sort(instances, {}, &WaitingInstance::sort_key));
  std::uint64_t least = 0;
  const int unsorted_bits = sort_by_high_digits(instances, spare, least);
  if (unsorted_bits == 0) return;
  const auto digits = [&](std::size_t k) { return (instances[k].sort_key - least) >> unsorted_bits; };
  for (std::size_t first = 0, end = 1; end < instances.size(); first = end++) {
    while (end < instances.size() && digits(end) == digits(first)) ++end;
    if (end - first > 1) sort_by_key(instances.subspan(first, end - first), spare);
  }
}

}  // namespace

void InstanceQueue::grow(std::size_t size) {
  // One list is given up first, so that three are never held.
  taken_ = std::vector<WaitingInstance>();
  waiting_.reserve(size + size / 8 + 256);
  waiting_.resize(waiting_.capacity());
  taken_.resize(waiting_.size());
}

std::span<WaitingInstance> InstanceQueue::take_before(std::uint64_t key) {
  std::size_t taken = 0;
  std::size_t kept = 0;

  if (key == kAfterAll) {
    std::swap(waiting_, taken_);
    taken = size_;
  } else {
    WaitingInstance* const waiting = waiting_.data();
    WaitingInstance* const due = taken_.data();
    for (const WaitingInstance instance : std::span(waiting, size_)) {
      const bool is_due = instance.sort_key < key;
      due[taken] = waiting[kept] = instance;
      taken += static_cast<std::size_t>(is_due);
      kept += static_cast<std::size_t>(!is_due);
    }
  }
  size_ = kept;
  least_key_ = kept > 0 ? std::max(key, least_key_) : kAfterAll;
  const std::span<WaitingInstance> sorted(taken_.data(), taken);
  // The places that they left are just enough to sort them in.
  sort_by_key(sorted, waiting_.data() + kept);
  return sorted;
}

}  // namespace placard::billboard
