#include "base/io/json_writer.h"
#include "billboard/formats/scene/asset_writer.h"
#include "cli/commands.h"

namespace placard::cli {

void convert(const ConvertArguments& arguments, bool json) {
  io::Outputs outputs;
  io::AssetReader reader;
  const Asset asset = open_asset(arguments.input, reader, true);
  io::claim_asset(outputs, arguments.output, asset, reader);
  const Notices notices = io::write_asset(outputs, arguments.output, asset, reader);
  outputs.commit();
  for (const std::string& notice : notices) print_message(fmt::format("{}: {}", arguments.output, notice));
  if (json) print_result(io::to_text({{"path", arguments.output}, {"notices", notices}}));
}

}  // namespace placard::cli
