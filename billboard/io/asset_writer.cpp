#include "billboard/io/asset_writer.h"

#include "billboard/io/scene_writer.h"
#include "billboard/unity/unity.h"
#include "billboard/validate.h"

namespace placard {
namespace io {

namespace fs = std::filesystem;

void check_asset_path(const fs::path& path) {
  if (extension_of(path) != ".json" && extension_of(path) != ".asset")
    billboard::refuse(path.string(), "an asset's name must end in .json, or in .asset for Unity");
  check_output_path(path);
}

fs::path companion_path(const fs::path& asset_path, std::string_view ending) {
  return asset_path.parent_path() / fmt::format("{}_placard{}", asset_path.stem().string(), ending);
}

Notices write_asset(const Asset& asset, const fs::path& path, const AssetReader& reader) {
  check_asset_path(path);
  check_not_among(path, reader.foreign_sources,
                  "is the file that was read, and may hold more than an asset keeps; name a new file");
  billboard::validate(asset);
  if (extension_of(path) == ".asset") return unity::write_billboard(asset, path);
  int count = 0;
  const auto name = [&](const Image& image) {
    std::optional<fs::path> file = reader.path_of(image);
    if (!file) {
      file = companion_path(
          path, &image == asset.normal_texture.get() ? "_normal.png" : fmt::format("_{}.png", count++));
      save_image(image, *file);
    }
    return real_path(*file).lexically_relative(real_path(path).parent_path()).generic_string();
  };
  save_file(to_text(asset_to_json(asset, name)), path);
  return {};
}

}  // namespace io

Notices save_asset(const Asset& asset, const std::filesystem::path& path) {
  return io::write_asset(asset, path, io::AssetReader());
}

}  // namespace placard
