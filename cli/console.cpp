#include "cli/console.h"

#include <fmt/core.h>

#include <condition_variable>
#include <mutex>
#include <utility>

#include "billboard/io/bytes.h"
#include "billboard/io/platform.h"

namespace placard::cli {
namespace {

struct ProgressLine {
  std::mutex mutex;
  std::string step;
  std::optional<double> share_done;
  bool shown = false;

  void draw(int tick, double seconds) {
    constexpr int kBarLength = 12;
    // With no share to show, one mark moves along the bar.
    const std::string bar = share_done ? std::string(static_cast<int>(*share_done * kBarLength), '#')
                                       : std::string(tick % kBarLength, ' ') + '#';
    const std::string line =
        fmt::format("\r\x1b[K[{:<{}}] {:3.0f} s  {:.56}", bar, kBarLength, seconds, io::printable(step));
    std::fputs(line.c_str(), stderr);
    shown = true;
  }

  void erase() {
    if (std::exchange(shown, false)) std::fputs("\r\x1b[K", stderr);
  }
} progress_line;

}  // namespace

void print_message(std::string_view message) {
  const std::scoped_lock lock(progress_line.mutex);
  progress_line.erase();
  std::fputs(fmt::format("placard: {}\n", message).c_str(), stderr);
}

void print_result(std::string_view bytes) {
  // A pipe may block, and must not hold up the threads that report progress.
  std::unique_lock lock(progress_line.mutex, std::defer_lock);
  if (io::is_terminal(stdout)) {
    lock.lock();
    progress_line.erase();
  }
  if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size() || std::fflush(stdout) != 0)
    io::throw_write_error("standard output");
}

void show_progress(const std::string& step, std::optional<double> share_done) {
  const std::scoped_lock lock(progress_line.mutex);
  progress_line.step = step;
  progress_line.share_done = share_done;
}

std::jthread start_progress_line() {
  if (!io::is_terminal(stderr)) return {};
  return std::jthread([](const std::stop_token& done) {
    constexpr double kTickSeconds = 0.1;
    constexpr int kQuietTicks = 4;
    for (int tick = 1; sleep_for(kTickSeconds, done); ++tick) {
      const std::scoped_lock lock(progress_line.mutex);
      if (tick > kQuietTicks) progress_line.draw(tick, tick * kTickSeconds);
    }
    const std::scoped_lock lock(progress_line.mutex);
    progress_line.erase();
  });
}

bool sleep_for(double seconds, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, std::chrono::duration<double>(seconds),
                                         [] { return false; });
  return !stop.stop_requested();
}

}  // namespace placard::cli
