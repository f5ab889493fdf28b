#include "cli/commands.h"

namespace placard::cli {

Scene open_scene(const std::string& path, const Limits& limits) {
  show_progress("reading " + path);
  Notices notices;
  Scene scene = load_scene(path, limits, &notices);
  for (const std::string& notice : notices) print_message(notice);
  return scene;
}

AssetDocument open_asset(const AssetArguments& arguments, bool tests_record) {
  show_progress("reading " + arguments.path);
  AssetReadOptions options{.tests_record = tests_record};
  if (!arguments.grid.empty()) options.images = atlas_grid(arguments.grid[0], arguments.grid[1]);
  AssetDocument document = load_asset_document(arguments.path, options);
  for (const std::string& notice : document.notices) print_message(notice);
  return document;
}

}  // namespace placard::cli
