#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace placard::raster {

/// The CPUs that this process may run on.
int default_thread_count();

/// The project's only door to threads.
class Workers {
 public:
  explicit Workers(int count);
  ~Workers();
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;

  [[nodiscard]] int count() const { return count_; }

  /// Calls `job(item, worker)` for each item below `items`, handing them out in order. No two calls with the
  /// same `worker` overlap, so it can index scratch memory. Calls must not nest.
  void for_each(std::size_t items, const std::function<void(std::size_t item, int worker)>& job) const;

 private:
  struct Arena;
  int count_;
  std::unique_ptr<Arena> arena_;
};

}  // namespace placard::raster
