#include "raster/workers.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <optional>

namespace placard::raster {

struct Workers::Arena {
  std::optional<tbb::global_control> raised_cap;
  tbb::task_arena arena;
};

int default_thread_count() { return tbb::info::default_concurrency(); }

Workers::Workers(int count) : count_(count) {
  if (count == 1) return;
  arena_ = std::make_unique<Arena>();
  if (count > default_thread_count()) {
    arena_->raised_cap.emplace(tbb::global_control::max_allowed_parallelism, count);
  }
  arena_->arena.initialize(count);
}

Workers::~Workers() = default;

void Workers::for_each(std::size_t items, const std::function<void(std::size_t, int)>& job) const {
  std::atomic<std::size_t> next = 0;
  const auto drain = [&](int worker) {
    for (std::size_t item = next++; item < items; item = next++) job(item, worker);
  };
  const int busy = static_cast<int>(std::min<std::size_t>(count_, items));
  if (busy <= 1) {
    drain(0);
    return;
  }
  arena_->arena.execute([&] { tbb::parallel_for(0, busy, drain, tbb::simple_partitioner()); });
}

}  // namespace placard::raster
