#include "billboard/io/asset_file.h"
#include "cli/commands.h"

namespace placard::cli {

Scene open_scene(const std::string& path, const Limits& limits, std::vector<std::filesystem::path>* sources) {
  show_progress("reading " + path);
  Notices notices;
  Scene scene = load_scene(path, limits, &notices, sources);
  for (const std::string& notice : notices) print_message(notice);
  return scene;
}

Asset open_asset(const AssetArguments& arguments, io::AssetReader& reader) {
  show_progress("reading " + arguments.path);
  Asset asset = reader.read_file(arguments.path);
  if (!arguments.grid.empty()) io::replace_images(asset, atlas_grid(arguments.grid[0], arguments.grid[1]));
  return asset;
}

}  // namespace placard::cli
