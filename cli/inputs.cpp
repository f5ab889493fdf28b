#include <map>

#include "cli/commands.h"
#include "placard/compare.h"
#include "placard/error.h"
#include "placard/text.h"

namespace placard::cli {

Scene open_scene(const std::string& path, const Limits& limits) {
  show_progress("reading " + path);
  Notices notices;
  Scene scene = load_scene(path, limits, &notices);
  for (const std::string& notice : notices) print_message(notice);
  return scene;
}

Suite open_suite(const SuiteArguments& arguments) {
  show_progress("reading the suite");
  return load_suite(arguments.folder ? std::filesystem::path(*arguments.folder) : installed_suite(),
                    arguments.only);
}

std::function<std::optional<Image>(const SuiteScene&)> pictures_in(const std::filesystem::path& folder) {
  std::error_code error;
  std::multimap<std::string, std::filesystem::path> files;
  for (const auto& file : std::filesystem::directory_iterator(folder, error))
    files.emplace(lower_case(file.path().filename().string()), file.path());
  if (error) refuse_file(folder, "cannot be read as a folder: " + error.message());
  return [files](const SuiteScene& entry) -> std::optional<Image> {
    const std::string name = lower_case(entry.name) + ".png";
    if (!files.contains(name)) return std::nullopt;
    const std::filesystem::path& path = files.find(name)->second;
    if (files.count(name) > 1) refuse_file(path, "is there twice, in different letter case");
    Image picture = load_intact_image(path);
    in_file(path, [&] { check_picture_size(entry.scene, picture); });
    return picture;
  };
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
