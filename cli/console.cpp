#include "cli/console.h"

#include <fmt/core.h>

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <utility>

#include "placard/process.h"
#include "placard/text.h"

namespace placard::cli {
namespace {

constexpr double kTickSeconds = 0.1;

struct ProgressLine {
  std::mutex mutex;
  std::string step;
  std::optional<double> share_done;
  bool shown = false;
  std::optional<std::chrono::steady_clock::time_point> start;  ///< Nothing while there is no display.
  int tick = 0;

  void draw_if_due() {
    constexpr int kQuietTicks = 4;
    if (!start) return;
    const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - *start).count();
    const int last = std::exchange(tick, static_cast<int>(seconds / kTickSeconds));
    if (tick > last && tick > kQuietTicks) draw(seconds);
  }

  void draw(double seconds) {
    constexpr int kBarLength = 12;
    // With no share to show, one mark moves along the bar.
    const std::string bar = share_done ? std::string(static_cast<int>(*share_done * kBarLength), '#')
                                       : std::string(tick % kBarLength, ' ') + '#';
    const std::string line =
        fmt::format("\r\x1b[K[{:<{}}] {:3.0f} s  {:.56}", bar, kBarLength, seconds, printable(step));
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
  if (is_terminal(stdout)) {
    lock.lock();
    progress_line.erase();
  }
  write_stream(bytes, stdout, "standard output");
}

void show_progress(const std::string& step, std::optional<double> share_done) {
  const std::scoped_lock lock(progress_line.mutex);
  progress_line.step = step;
  progress_line.share_done = share_done;
  progress_line.draw_if_due();
}

ProgressDisplay::ProgressDisplay(bool may_start_thread) {
  if (!is_terminal(stderr)) return;
  progress_line.start = std::chrono::steady_clock::now();
  if (!may_start_thread) return;
  ticker_ = std::jthread([](const std::stop_token& done) {
    while (sleep_for(kTickSeconds, done)) {
      const std::scoped_lock lock(progress_line.mutex);
      progress_line.draw_if_due();
    }
  });
}

ProgressDisplay::~ProgressDisplay() {
  const std::scoped_lock lock(progress_line.mutex);
  progress_line.start.reset();
  progress_line.erase();
}

bool sleep_for(double seconds, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, std::chrono::duration<double>(seconds),
                                         [] { return false; });
  return !stop.stop_requested();
}

}  // namespace placard::cli
