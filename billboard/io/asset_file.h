#pragma once

#include <map>

#include "billboard/io/json_node.h"
#include "billboard/io/names.h"
#include "billboard/io/supplies.h"

namespace placard::io {

/// Also drops what went with each of the old images.
void replace_images(Asset& asset, std::vector<AtlasRect> images);

/// Reads assets, each path and each inline spelling once, so that layers which name the same one share it.
class AssetReader {
 public:
  /// An inline asset, or the path of an asset file or an image.
  std::shared_ptr<const Asset> read(const JsonNode& node, const std::filesystem::path& folder);
  Asset read_file(const std::filesystem::path& path);
  std::shared_ptr<const Image> image_at(const JsonNode& name, const std::filesystem::path& folder);

  /// Where an image came from, if it has read one like it.
  [[nodiscard]] std::optional<std::filesystem::path> path_of(const Image& image) const;

  Supplies supplies;
  /// The asset files and images read so far.
  std::vector<std::filesystem::path> sources;
  /// Those of them that another tool wrote, and that may hold more than an asset keeps.
  std::vector<std::filesystem::path> foreign_sources;

 private:
  struct Loaded {
    std::filesystem::path path;
    std::shared_ptr<const Image> image;
  };
  Asset read_json_file(const std::filesystem::path& path);
  Asset read_object(const JsonNode& node, const std::filesystem::path& folder);
  std::shared_ptr<const Image> image(const std::filesystem::path& path);

  std::map<std::string, std::shared_ptr<const Asset>> assets_;
  std::map<std::filesystem::path, Loaded> images_;
  int open_files_ = 0;
};

}  // namespace placard::io
