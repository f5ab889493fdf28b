#pragma once

#include <cstddef>
#include <functional>
#include <stop_token>

#include "base/system/cpus.h"
#include "placard/error.h"

namespace placard::base {

inline void throw_if_stopped(const std::stop_token& stop) {
  if (stop.stop_requested()) throw Cancelled();
}

/// Runs jobs on the threads of one pool, which the whole process shares.
class Workers {
 public:
  explicit Workers(int count, std::stop_token stop = {}) : count_(count), stop_(std::move(stop)) {}

  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] const std::stop_token& stop() const { return stop_; }

  /// Calls `job(item, worker)` for each item below `items`, handing them out in order. No two calls with the
  /// same `worker` overlap, so it can index scratch memory. An exception ends the handing out, and is thrown
  /// here once no call is running.
  void for_each(std::size_t items, const std::function<void(std::size_t item, int worker)>& job) const;
  /// The same, but each worker starts on its own stretch of the items. So from one call to the next, most
  /// items meet the same core, and find their memory in its caches.
  void for_each_with_affinity(std::size_t items,
                              const std::function<void(std::size_t item, int worker)>& job) const;
  /// Divides the items into runs of `run`, and calls `job(first, end)` for each in the same way.
  void for_each_run(std::size_t items, std::size_t run,
                    const std::function<void(std::size_t first, std::size_t end)>& job) const;

 private:
  int count_;
  std::stop_token stop_;
};

}  // namespace placard::base
