#include "golden/backends/webgl/browser.h"

#include <cstdlib>
#include <limits>

#include "base/io/bytes.h"
#include "base/io/folders.h"
#include "base/system/platform.h"

namespace placard::golden {
namespace {

constexpr std::chrono::minutes kPatience{15};

std::vector<std::string> browser_names() {
  if (const auto chosen = io::environment_value("PLACARD_CHROMIUM")) return {*chosen};
  return {"chromium", "chromium-browser", "google-chrome"};
}

std::string last_line(std::string_view text) {
  text = text.substr(0, text.find_last_not_of('\n') + 1);
  return std::string(text.substr(text.rfind('\n') + 1));
}

}  // namespace

std::string results_of_page(const std::filesystem::path& page) {
  const io::ScratchFolder folder;
  std::vector<std::string> command{"",
                                   "--headless",
                                   "--use-angle=swiftshader",
                                   "--enable-unsafe-swiftshader",
                                   "--disable-gpu-watchdog",
                                   "--disable-dev-shm-usage",
                                   "--no-first-run",
                                   "--disable-background-networking",
                                   "--disable-component-update",
                                   "--disable-sync",
                                   "--disable-quic",
                                   "--host-resolver-rules=MAP * ~NOTFOUND",
                                   "--user-data-dir=" + (folder / "profile").string(),
                                   "--dump-dom",
                                   std::filesystem::absolute(page).string()};
  // Chromium will not start as root with its sandbox.
  if (io::runs_as_root()) command.insert(command.begin() + 1, "--no-sandbox");
  for (const std::string& name : browser_names()) {
    command[0] = name;
    if (!io::run_program(command, folder / "page", folder / "log", kPatience)) continue;
    const auto text_of = [&](const char* file) {
      return io::read_file(folder / file, std::numeric_limits<std::size_t>::max());
    };
    const std::string dom = text_of("page");
    constexpr std::string_view kStart = R"(<pre id="results">)";
    const std::size_t start = dom.find(kStart);
    const std::size_t end = dom.find("</pre>", start);
    if (end == std::string::npos || end == start + kStart.size())
      throw MachineError(fmt::format("{} did not finish the page: {}", name, last_line(text_of("log"))));
    return dom.substr(start + kStart.size(), end - start - kStart.size());
  }
  throw MachineError(
      "Chromium was not found. On Debian, install chromium; or set PLACARD_CHROMIUM to Chromium's or "
      "Chrome's path");
}

}  // namespace placard::golden
