#include "billboard/io/asset_file.h"

#include <bit>
#include <utility>

#include "billboard/validate.h"
#include "placard/files.h"

namespace placard {
namespace io {
namespace {

void read_images(const JsonNode& node, Asset& asset) {
  node.forbid_together("images", {"grid"});
  if (const auto grid = node.find("grid")) {
    grid->require_list_of(2, "whole numbers: columns and rows");
    const int columns = grid->item(0).natural();
    const int rows = grid->item(1).natural();
    asset.images = node.within([&] { return atlas_grid(columns, rows); });
  }
  if (const auto images = node.find("images")) {
    asset.images.clear();
    for (std::size_t k = 0; k < images->size(); ++k) {
      const auto [x, y, z, w] = images->item(k).numbers<4>();
      asset.images.push_back({x, y, z, w});
    }
  }
}

CutoutMesh read_mesh(const JsonNode& node) {
  CutoutMesh mesh;
  if (const auto vertices = node.find("vertices")) {
    for (std::size_t k = 0; k < vertices->size(); ++k)
      mesh.vertices.push_back(vertices->item(k).numbers<2>());
  }
  if (const auto indices = node.find("indices")) {
    for (std::size_t k = 0; k < indices->size(); ++k) mesh.indices.push_back(indices->item(k).natural());
  }
  return mesh;
}

void read_cutout(const JsonNode& node, Asset& asset) {
  CutoutMesh shared = read_mesh(node);
  asset.vertices = std::move(shared.vertices);
  asset.indices = std::move(shared.indices);
  if (const auto meshes = node.find("meshes")) {
    for (std::size_t k = 0; k < meshes->size(); ++k) {
      meshes->item(k).allow_keys({"vertices", "indices"});
      asset.meshes.push_back(read_mesh(meshes->item(k)));
    }
  }
  if (const auto record = node.find("lossless")) {
    record->allow_keys({"cutoff", "alpha", "prepare", "max_lod"});
    Lossless lossless{asset.cutoff, AlphaMode::kTest, asset.prepare, (*record)["max_lod"].natural()};
    record->read("cutoff", lossless.cutoff);
    record->read("alpha", lossless.alpha, kAlphaModes);
    record->read("prepare", lossless.prepare, kPreparations);
    asset.lossless = lossless;
  }
}

}  // namespace

std::shared_ptr<const Image> AssetReader::image(const std::filesystem::path& path) {
  Loaded& loaded = images_[path.lexically_normal()];
  if (!loaded.image) loaded = {path, std::make_shared<Image>(load_image(path))};
  return loaded.image;
}

std::filesystem::path AssetReader::path_of(const Image& image) const {
  return std::find_if(images_.begin(), images_.end(),
                      [&](const auto& entry) { return *entry.second.image == image; })
      ->second.path;
}

Asset AssetReader::read_object(const JsonNode& node, const std::filesystem::path& folder) {
  check_version(node);
  node.allow_keys({"version", "texture", "normal_texture", "mips", "width", "height", "bottom", "images",
                   "grid", "vertices", "indices", "meshes", "lossless", "cutoff", "prepare"});
  Asset asset;
  node.read("width", asset.width);
  node.read("height", asset.height);
  node.read("bottom", asset.bottom);
  node.read("cutoff", asset.cutoff);
  node.read("prepare", asset.prepare, kPreparations);
  read_images(node, asset);
  read_cutout(node, asset);

  const auto image_at = [&](const JsonNode& name) {
    const std::filesystem::path path = name.path(folder);
    return name.following([&] { return image(path); });
  };
  asset.texture = image_at(node["texture"]);
  if (const auto normals = node.find("normal_texture")) asset.normal_texture = image_at(*normals);
  if (const auto mips = node.find("mips")) {
    if (std::cmp_greater(mips->size(), std::bit_width(unsigned{kMaxImageSide})))
      mips->refuse("has more levels than any texture can");
    for (std::size_t k = 0; k < mips->size(); ++k) asset.mips.push_back(*image_at(mips->item(k)));
    // The list may start with level 0 itself.
    if (!asset.mips.empty() && asset.mips.front() == *asset.texture) asset.mips.erase(asset.mips.begin());
  }
  node.within([&] { billboard::validate(asset); });
  return asset;
}

Asset AssetReader::read_file(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  if (extension == ".asset")
    billboard::refuse(path.string(),
                      "Unity assets are not supported; describe the billboard in a .json asset");
  if (extension == ".json") {
    return in_file(path, [&] { return read_object(JsonNode(read_json(path)), path.parent_path()); });
  }
  Asset asset;
  asset.texture = image(path);
  return asset;
}

std::shared_ptr<const Asset> AssetReader::read(const JsonNode& node, const std::filesystem::path& folder) {
  auto& asset = assets_[node.json().dump()];
  if (asset) return asset;
  if (node.json().is_string()) {
    const std::filesystem::path path = node.path(folder);
    asset = std::make_shared<Asset>(node.following([&] { return read_file(path); }));
  } else {
    asset = std::make_shared<Asset>(read_object(node, folder));
  }
  return asset;
}

}  // namespace io

Asset load_asset(const std::filesystem::path& path) { return io::AssetReader().read_file(path); }

}  // namespace placard
