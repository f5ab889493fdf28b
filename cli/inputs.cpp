#include "billboard/formats/scene/asset_file.h"
#include "cli/commands.h"

namespace placard::cli {

Scene open_scene(const std::string& path, const Limits& limits) {
  show_progress("reading " + path);
  Notices notices;
  Scene scene = load_scene(path, limits, &notices);
  for (const std::string& notice : notices) print_message(notice);
  return scene;
}

Asset open_asset(const AssetArguments& arguments, io::AssetReader& reader, bool verifies) {
  show_progress("reading " + arguments.path);
  Asset asset = reader.read_file(arguments.path);
  if (!arguments.grid.empty()) io::replace_images(asset, atlas_grid(arguments.grid[0], arguments.grid[1]));
  if (verifies) asset = reader.verified(std::move(asset), arguments.path);
  for (const std::string& notice : reader.notices) print_message(notice);
  return asset;
}

}  // namespace placard::cli
