#include <fmt/format.h>

#include "base/io/json_writer.h"
#include "base/workers.h"
#include "cli/commands.h"

namespace placard::cli {

void info(bool json) {
  std::vector<std::string_view> isas;
  for (const Isa isa : supported_isas()) isas.push_back(name_of(isa));
  const int threads = base::default_thread_count();
  if (json) {
    print_result(io::to_text({{"version", PLACARD_VERSION},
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
