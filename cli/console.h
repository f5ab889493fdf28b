#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <thread>

namespace placard::cli {

/// Writes to standard error.
void print_message(std::string_view message);
/// Writes to standard output, and throws if that fails.
void print_result(std::string_view bytes);

/// Says what the program is doing now, and how far it has come if that is known. Any thread may call it.
void show_progress(const std::string& step, std::optional<double> share_done = {});

/// While it lasts, a slow command keeps its progress on one line of standard error, if that is a terminal.
class ProgressDisplay {
 public:
  /// With no thread of its own, the line moves only when progress is reported.
  explicit ProgressDisplay(bool may_start_thread);
  ~ProgressDisplay();
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;

 private:
  std::jthread ticker_;
};

/// Returns false, at once, if asked to stop.
bool sleep_for(double seconds, const std::stop_token& stop);

}  // namespace placard::cli
