#include "billboard/io/asset_writer.h"
#include "billboard/io/json_writer.h"
#include "cli/commands.h"

namespace placard::cli {

void convert(const ConvertArguments& arguments, bool json) {
  io::check_asset_path(arguments.output);
  io::AssetReader reader;
  const Notices notices = io::write_asset(open_asset(arguments.input, reader), arguments.output, reader);
  for (const std::string& notice : notices) print_message(fmt::format("{}: {}", arguments.output, notice));
  if (json) print_result(io::to_text({{"path", arguments.output}, {"notices", notices}}));
}

}  // namespace placard::cli
