#include <fmt/core.h>

#include "cli/commands.h"
#include "placard/json.h"
#include "placard/writers.h"

namespace placard::cli {

void convert(const ConvertArguments& arguments, bool json) {
  Outputs outputs;
  const AssetDocument input = open_asset(arguments.input, true);
  claim_asset(outputs, arguments.output, input.asset, input.images);
  const Notices notices = write_asset(outputs, arguments.output, input.asset, input.images);
  outputs.commit();
  for (const std::string& notice : notices) print_message(fmt::format("{}: {}", arguments.output, notice));
  if (json) print_result(to_text({{"path", arguments.output}, {"notices", notices}}));
}

}  // namespace placard::cli
