#include <fmt/format.h>

#include "cli/commands.h"
#include "placard/json.h"
#include "placard/process.h"

namespace placard::cli {

void info(bool json) {
  std::vector<std::string_view> isas;
  for (const Isa isa : supported_isas()) isas.push_back(name_of(isa));
  const int threads = default_thread_count();
  if (json) {
    print_result(to_text({{"version", PLACARD_VERSION},
                          {"isas", isas},
                          {"threads", threads},
                          {"limits", {{"image_side", kMaxImageSide}, {"instances", kMaxInstances}}}}));
  } else {
    print_result(
        fmt::format("Placard {}\ninstruction sets: {}\nthreads: {}\nlimits: {} pixels a side, {} instances\n",
                    PLACARD_VERSION, fmt::join(isas, ", "), threads, kMaxImageSide, kMaxInstances));
  }
}

}  // namespace placard::cli
