#pragma once

#include <map>

#include "billboard/io/json_node.h"
#include "billboard/io/names.h"
#include "placard/asset.h"

namespace placard::io {

/// Reads assets, each file and each inline spelling once, so that layers which name the same one share it.
class AssetReader {
 public:
  /// An inline asset, or the path of an asset file or an image.
  std::shared_ptr<const Asset> read(const JsonNode& node, const std::filesystem::path& folder);
  Asset read_file(const std::filesystem::path& path);

  /// Where one of the images that it has read came from.
  [[nodiscard]] std::filesystem::path path_of(const Image& image) const;

 private:
  struct Loaded {
    std::filesystem::path path;
    std::shared_ptr<const Image> image;
  };
  Asset read_object(const JsonNode& node, const std::filesystem::path& folder);
  std::shared_ptr<const Image> image(const std::filesystem::path& path);

  std::map<std::string, std::shared_ptr<const Asset>> assets_;
  std::map<std::filesystem::path, Loaded> images_;
};

}  // namespace placard::io
