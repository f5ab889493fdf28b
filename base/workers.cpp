// A pool of our own, because those of oneTBB and OpenMP do not come back after fork, and hide their locks
// from ThreadSanitizer.

#include "base/workers.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <numeric>
#include <system_error>
#include <thread>
#include <vector>

#include "base/system/platform.h"

namespace placard::base {
namespace {

/// Waking a thread takes as long as a small frame does, so a thread stays awake for a moment first.
template <class Condition>
void spin_until(const Condition& condition) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(100);
  while (!condition() && std::chrono::steady_clock::now() < end) std::this_thread::yield();
}

/// It is never destroyed, so that a process can end while its threads wait.
class Pool {
 public:
  static Pool& shared() {
    static Pool* pool = [] {
      // A child has none of the threads, and their lock may be held.
      io::call_in_forked_child([] { new (pool) Pool; });
      return new Pool;
    }();
    return *pool;
  }

  /// Runs `work(0)` here, and `work(1)` to `work(helpers)` on such threads as are free before that ends.
  void run(int helpers, const std::function<void(int)>& work) {
    Task task{&work, std::vector<int>(helpers)};
    std::iota(task.seats.begin(), task.seats.end(), 1);
    std::unique_lock lock(mutex_);
    grow_to(helpers);
    open_.push_back(&task);
    lock.unlock();
    ++offers_;
    for (int k = 0; k < helpers; ++k) offered_.notify_one();
    work(0);
    lock.lock();
    std::erase(open_, &task);
    lock.unlock();
    spin_until([&] { return task.running == 0; });
    lock.lock();
    finished_.wait(lock, [&] { return task.running == 0; });
  }

 private:
  struct Task {
    const std::function<void(int)>* work;
    std::vector<int> seats;  ///< The workers' numbers that no thread has taken.
    std::atomic<int> running = 0;
  };

  void grow_to(int threads) try {
    for (; threads_ < threads; ++threads_)
      std::thread([this, number = threads_ + 1] { serve(number); }).detach();
  } catch (const std::system_error&) {
    // Where a container allows no more threads, those that there are do the work.
  }

  /// A thread takes the seat of its own number where it can, since that worker's memory is in its caches.
  [[noreturn]] void serve(int number) {
    std::unique_lock lock(mutex_);
    while (true) {
      offered_.wait(lock, [this] { return !open_.empty(); });
      Task& task = *open_.front();
      const auto seat = std::find(task.seats.begin(), task.seats.end() - 1, number);
      const int worker = *seat;
      task.seats.erase(seat);
      if (task.seats.empty()) open_.erase(open_.begin());
      ++task.running;
      lock.unlock();
      (*task.work)(worker);
      lock.lock();
      if (--task.running == 0) finished_.notify_all();
      if (!open_.empty()) continue;
      const unsigned offers = offers_;
      lock.unlock();
      spin_until([&] { return offers_ != offers; });
      lock.lock();
    }
  }

  std::mutex mutex_;
  std::condition_variable offered_, finished_;
  std::vector<Task*> open_;
  std::atomic<unsigned> offers_ = 0;
  int threads_ = 0;
};

}  // namespace

void Workers::for_each(std::size_t items, const std::function<void(std::size_t, int)>& job) const {
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  const auto drain = [&](int worker) {
    try {
      for (std::size_t item = next++; item < items && !failed; item = next++) {
        throw_if_stopped(stop_);
        job(item, worker);
      }
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  };
  const int helpers = static_cast<int>(std::min<std::size_t>(count_, items)) - 1;
  helpers > 0 ? Pool::shared().run(helpers, drain) : drain(0);
  if (failure) std::rethrow_exception(failure);
}

void Workers::for_each_with_affinity(std::size_t items,
                                     const std::function<void(std::size_t, int)>& job) const {
  // Its owner takes from the front of a stretch, and others from the back.
  struct alignas(64) Stretch {
    std::atomic<std::size_t> claims = 0, stolen = 0;
    std::size_t owned = 0;
  };
  const std::size_t count = std::min<std::size_t>(count_, items);
  std::vector<Stretch> stretches(count);
  for_each(items, [&](std::size_t /*item*/, int worker) {
    const auto own = static_cast<std::size_t>(worker);
    // There is an item for every call, so some stretch still has one.
    for (std::size_t k = own;; k = (k + 1) % count) {
      Stretch& stretch = stretches[k];
      const std::size_t first = items * k / count;
      const std::size_t end = items * (k + 1) / count;
      if (stretch.claims < end - first && stretch.claims++ < end - first)
        return job(k == own ? first + stretch.owned++ : end - ++stretch.stolen, worker);
    }
  });
}

void Workers::for_each_run(std::size_t items, std::size_t run,
                           const std::function<void(std::size_t, std::size_t)>& job) const {
  for_each((items + run - 1) / run,
           [&](std::size_t k, int /*worker*/) { job(k * run, std::min(items, (k + 1) * run)); });
}

}  // namespace placard::base
