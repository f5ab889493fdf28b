#include <fmt/core.h>

#include "billboard/io/bytes.h"
#include "billboard/io/platform.h"
#include "cli/commands.h"
#include "placard/files.h"

namespace placard::cli {

void print_message(std::string_view message) {
  show_progress("", 1);
  std::fputs(fmt::format("placard: {}\n", message).c_str(), stderr);
}

void show_progress(const std::string& step, double share_done) {
  if (!io::is_terminal(stderr)) return;
  constexpr int kBarLength = 12;
  const std::string bar(static_cast<int>(share_done * kBarLength), '#');
  const std::string line = share_done < 1 ? fmt::format("[{:<{}}] {:3.0f}% {}", bar, kBarLength,
                                                        100 * share_done, io::printable(step).substr(0, 58))
                                          : "";
  std::fputs(fmt::format("\r\x1b[K{}", line).c_str(), stderr);
}

void print_result(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size() || std::fflush(stdout) != 0)
    io::throw_write_error("standard output");
}

Scene open_scene(const std::string& path, const Limits& limits, std::vector<std::filesystem::path>* sources) {
  Notices notices;
  Scene scene = load_scene(path, limits, &notices, sources);
  for (const std::string& notice : notices) print_message(notice);
  return scene;
}

}  // namespace placard::cli
