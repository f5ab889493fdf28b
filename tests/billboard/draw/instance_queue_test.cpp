#include "billboard/draw/instance_queue.h"

#include <algorithm>

#include "tests/support/random_scene.h"

namespace placard::test {
namespace {

TEST(InstanceQueue, GivesWhatSortingWould) {
  for (int seed = 0; seed < scaled(60); ++seed) {
    Dice dice(seed);
    // Depths may be all alike, few and far apart, or all different.
    const int depths = dice.pick({1, 3, 1 << 20});
    const int depth_step = dice.pick({1, 1000});
    billboard::InstanceQueue queue;
    std::vector<std::pair<std::uint64_t, std::uint32_t>> waiting;
    std::uint32_t count = 0;
    for (int round = 0; round < 4; ++round) {
      for (int k = dice.pick({0, 5, 40, 3000}); k > 0; --k, ++count) {
        const std::uint64_t depth = static_cast<std::uint64_t>(dice.whole(0, depths - 1)) * depth_step;
        const std::uint64_t key = depth << 32 | std::uint32_t{count * 2654435761U} >> 8;
        queue.add(1, key, [&](std::size_t /*lane*/) { return billboard::WaitingInstance{key, 0, count}; });
        waiting.emplace_back(key, count);
      }
      std::ranges::sort(waiting);
      const std::size_t due = round == 3 ? waiting.size() : dice.whole(0, static_cast<int>(waiting.size()));
      const std::uint64_t limit =
          due == waiting.size() ? billboard::InstanceQueue::kAfterAll : waiting[due].first;
      EXPECT_TRUE(due == 0 || queue.has_before(limit));
      std::vector<std::pair<std::uint64_t, std::uint32_t>> taken;
      for (const auto& instance : queue.take_before(limit))
        taken.emplace_back(instance.sort_key, instance.index);
      ASSERT_TRUE(std::ranges::equal(taken, std::span(waiting).first(due))) << "seed " << seed;
      waiting.erase(waiting.begin(), waiting.begin() + static_cast<std::ptrdiff_t>(due));
      ASSERT_EQ(queue.size(), waiting.size());
    }
  }
}

}  // namespace
}  // namespace placard::test
