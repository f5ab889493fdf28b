#include "base/io/bytes.h"
#include "billboard/formats/image/companions.h"
#include "billboard/formats/scene/scene_writer.h"
#include "billboard/formats/unity/unity.h"
#include "billboard/scene/validate.h"
#include "placard/writers.h"

namespace placard {
namespace {

namespace fs = std::filesystem;

FileKind asset_kind() { return json_kind("an asset", {{"texture"}, {"from"}}); }

bool names_unity_asset(const fs::path& path) {
  if (io::extension_of(path) != ".json" && io::extension_of(path) != ".asset")
    refuse_file(path, "an asset's name must end in .json, or in .asset for Unity");
  return io::extension_of(path) == ".asset";
}

std::optional<fs::path> path_of(const Image& image, std::span<const ImageFile> known) {
  const auto file =
      std::find_if(known.begin(), known.end(), [&](const ImageFile& other) { return *other.image == image; });
  return file == known.end() ? std::nullopt : std::optional(file->path);
}

/// The asset as JSON. `save` is given each image that needs a file of its own.
Json json_with_images(Outputs& outputs, const fs::path& path, const Asset& asset,
                      std::span<const ImageFile> known,
                      const std::function<void(const fs::path&, const Image&)>& save) {
  // An asset that is rewritten in place may have its own pictures rewritten too.
  const bool in_place = outputs.is_subject(path);
  if (in_place) outputs.unprotect(path);
  int count = 0;
  return io::asset_to_json(asset, [&](const Image& image) {
    std::optional<fs::path> file = path_of(image, known);
    if (!file) {
      file = companion_path(
          path, &image == asset.normal_texture.get() ? "_normal.png" : fmt::format("_{}.png", count++));
      if (in_place) outputs.unprotect(*file);
      if (!io::was_read_from(outputs, *file, image)) save(*file, image);
    }
    return real_path(*file).lexically_relative(real_path(path).parent_path()).generic_string();
  });
}

}  // namespace

void claim_asset(Outputs& outputs, const fs::path& path, const Asset& asset,
                 std::span<const ImageFile> known) {
  if (names_unity_asset(path)) return unity::claim_billboard(outputs, path, asset);
  std::vector<fs::path> images;
  json_with_images(outputs, path, asset, known,
                   [&](const fs::path& file, const Image& /*image*/) { images.push_back(file); });
  outputs.claim(path, asset_kind());
  for (const fs::path& file : images) claim_image(outputs, file);
}

Notices write_asset(Outputs& outputs, const fs::path& path, const Asset& asset,
                    std::span<const ImageFile> known) {
  billboard::validate(asset);
  if (names_unity_asset(path)) return unity::write_billboard(outputs, path, asset);
  const Json json = json_with_images(
      outputs, path, asset, known,
      [&](const fs::path& file, const Image& image) { write_image(outputs, file, image.view()); });
  outputs.write(path, asset_kind(), to_text(json));
  return {};
}

Notices save_asset(const Asset& asset, const std::filesystem::path& path,
                   std::span<const std::filesystem::path> sources) {
  billboard::validate(asset);
  Outputs outputs(sources);
  claim_asset(outputs, path, asset);
  Notices notices = write_asset(outputs, path, asset);
  outputs.commit();
  return notices;
}

}  // namespace placard
