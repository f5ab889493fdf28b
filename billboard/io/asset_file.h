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

 private:
  Asset read_object(const JsonNode& node, const std::filesystem::path& folder);
  std::shared_ptr<const Image> image(const std::filesystem::path& path);

  std::map<std::string, std::shared_ptr<const Asset>> assets_;
  std::map<std::filesystem::path, std::shared_ptr<const Image>> images_;
};

}  // namespace placard::io
