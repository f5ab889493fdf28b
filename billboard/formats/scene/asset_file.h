#pragma once

#include <map>

#include "base/io/json_node.h"
#include "billboard/formats/sheet/sheet.h"
#include "placard/documents.h"
#include "placard/files.h"
#include "placard/names.h"

namespace placard::io {

/// Also drops what went with each of the old images.
void replace_images(Asset& asset, std::vector<AtlasRect> images);

/// Reads assets, each path and each inline spelling once, so that layers which name the same one share it.
class AssetReader {
 public:
  /// An inline asset, or the path of an asset file or an image.
  std::shared_ptr<const Asset> read(const JsonNode& node, const std::filesystem::path& folder);
  /// Its `lossless` record is as the file has it, true or not.
  Asset read_file(const std::filesystem::path& path);
  /// Cuts an asset's `lossless` record back to what is so, with a notice that calls it by `name`.
  Asset verified(Asset asset, const std::string& name);
  std::shared_ptr<const Image> image_at(const JsonNode& name, const std::filesystem::path& folder);

  [[nodiscard]] std::vector<ImageFile> images_read() const;

  Supplies supplies;
  Notices notices;

 private:
  Asset read_json_file(const std::filesystem::path& path);
  Asset read_object(const JsonNode& node, const std::filesystem::path& folder);
  Asset read_new_file(const std::filesystem::path& path);
  std::shared_ptr<const Image> image(const std::filesystem::path& path);
  std::shared_ptr<const Image> page_of(const std::filesystem::path& sheet, const std::string& name,
                                       bool is_only_page);

  Asset unpacked(std::vector<PackedFrame> frames);
  /// The picture that `name` gives. If `base` was unpacked from a sheet, it stands for that sheet's page.
  std::shared_ptr<const Image> texture_at(const JsonNode& name, const std::filesystem::path& folder,
                                          const Image* base);

  struct Packing {
    std::shared_ptr<const Image> texture;
    std::vector<PackedFrame> frames;
    std::map<const Image*, std::shared_ptr<const Image>> with_other_pages;
  };
  std::map<const Image*, std::shared_ptr<Packing>> packings_;  ///< The key is a texture that was unpacked.
  /// The `texture` of the asset being read, for a sheet in its `from` that has lost its picture.
  std::shared_ptr<const Image> spare_page_;
  std::map<std::string, std::shared_ptr<const Asset>> assets_;
  std::map<std::filesystem::path, ImageFile> images_;
  std::map<std::filesystem::path, Asset> files_;
  std::map<std::uint64_t, std::optional<int>> proven_levels_;  ///< The key is the asset's checksum.
  int open_files_ = 0;
};

}  // namespace placard::io
