#include "billboard/formats/scene/asset_file.h"

#include <bit>
#include <charconv>
#include <functional>
#include <utility>

#include "base/io/confinement.h"
#include "base/io/find_file.h"
#include "base/io/read_log.h"
#include "billboard/cutout/record.h"
#include "billboard/formats/mesh/readers.h"
#include "billboard/formats/sheet/gdx_atlas.h"
#include "billboard/formats/sheet/sheet_file.h"
#include "billboard/formats/unity/unity.h"
#include "billboard/prepare/memory_estimate.h"
#include "billboard/scene/validate.h"
#include "placard/files.h"
#include "placard/names.h"

namespace placard::io {
namespace {

constexpr int kLongestChain = 8;

void drop_cutout(Asset& asset) {
  asset.vertices.clear();
  asset.indices.clear();
  asset.meshes.clear();
  asset.lossless.reset();
}

/// A colour whose levels may have fractions, as Unity's do.
std::array<double, 4> read_fine_color(const JsonNode& node) {
  std::array<double, 4> levels{0, 0, 0, 255};
  if (node.json().is_array() && (node.size() == 3 || node.size() == 4)) {
    for (std::size_t k = 0; k < node.size(); ++k) levels[k] = node.item(k).number();
  } else {
    const auto [r, g, b, a] = node.color();
    levels = {1.0 * r, 1.0 * g, 1.0 * b, 1.0 * a};
  }
  return {levels[0] / 255, levels[1] / 255, levels[2] / 255, levels[3] / 255};
}

void read_images(const JsonNode& node, Asset& asset) {
  node.forbid_together("images", {"grid"});
  if (const auto grid = node.find("grid")) {
    grid->require_list_of(2, "whole numbers: columns and rows");
    const int columns = grid->item(0).natural();
    const int rows = grid->item(1).natural();
    replace_images(asset, node.within([&] { return atlas_grid(columns, rows); }));
  }
  if (const auto images = node.find("images")) {
    replace_images(asset, {});
    for (std::size_t k = 0; k < images->size(); ++k) {
      const auto [x, y, z, w] = images->item(k).numbers<4>();
      asset.images.push_back({x, y, z, w});
    }
  }
  if (const auto frames = node.find("frames")) {
    asset.frames.clear();
    for (std::size_t k = 0; k < frames->size(); ++k) asset.frames.push_back(frames->item(k).text());
  }
  if (const auto pivots = node.find("pivots")) {
    asset.pivots.clear();
    for (std::size_t k = 0; k < pivots->size(); ++k) asset.pivots.push_back(pivots->item(k).numbers<2>());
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
  if (node.find("vertices") || node.find("indices") || node.find("meshes")) {
    CutoutMesh shared = read_mesh(node);
    drop_cutout(asset);
    asset.vertices = std::move(shared.vertices);
    asset.indices = std::move(shared.indices);
  }
  if (const auto meshes = node.find("meshes")) {
    for (std::size_t k = 0; k < meshes->size(); ++k) {
      meshes->item(k).allow_keys({"vertices", "indices"});
      asset.meshes.push_back(read_mesh(meshes->item(k)));
    }
  }
  if (const auto record = node.find("lossless")) {
    record->allow_keys({"cutoff", "alpha", "prepare", "max_lod", "checksum"});
    Lossless lossless{asset.cutoff, AlphaMode::kTest, asset.prepare, (*record)["max_lod"].natural()};
    record->read("cutoff", lossless.cutoff);
    record->read("alpha", lossless.alpha, kAlphaModes);
    record->read("prepare", lossless.prepare, kPreparations);
    // One that cannot be read fits nothing, so the mesh is tested.
    const std::string checksum = record->find("checksum") ? (*record)["checksum"].text() : "";
    std::from_chars(checksum.data(), checksum.data() + checksum.size(), lossless.checksum, 16);
    asset.lossless = lossless;
  }
}

}  // namespace

void replace_images(Asset& asset, std::vector<AtlasRect> images) {
  asset.images = std::move(images);
  asset.frames.clear();
  asset.pivots.clear();
  asset.meshes.clear();
  if (asset.lossless) drop_cutout(asset);
}

std::shared_ptr<const Image> AssetReader::image(const std::filesystem::path& path) {
  if (const auto* given = supplies.find<std::shared_ptr<const Image>>(path)) return *given;
  ImageFile& loaded = images_[path.lexically_normal()];
  if (!loaded.image) loaded = {path, std::make_shared<Image>(load_image(path))};
  return loaded.image;
}

std::shared_ptr<const Image> AssetReader::page_of(const std::filesystem::path& sheet, const std::string& name,
                                                  bool is_only_page) {
  const std::filesystem::path folder = sheet.parent_path();
  if (const auto file = name.empty() ? std::nullopt : find_referenced_file(folder, name)) return image(*file);
  if (spare_page_ && is_only_page) return spare_page_;
  // A sheet and its picture are often renamed together, while the name inside stays.
  const std::filesystem::path twin = std::filesystem::path(sheet).replace_extension(".png");
  if (!name.empty() && !(is_only_page && is_readable_file(twin))) return image(folder / with_slashes(name));
  if (!name.empty())
    notices.push_back(fmt::format("{}: its picture {} is missing, so {} was read in its place",
                                  sheet.string(), excerpt(name), twin.string()));
  return image(twin);
}

Asset AssetReader::unpacked(std::vector<PackedFrame> frames) {
  Asset asset = unpack(frames);
  packings_[asset.texture.get()] = std::make_shared<Packing>(Packing{asset.texture, std::move(frames), {}});
  return asset;
}

std::shared_ptr<const Image> AssetReader::texture_at(const JsonNode& name,
                                                     const std::filesystem::path& folder, const Image* base) {
  auto picture = image_at(name, folder);
  if (!packings_.contains(base)) return picture;
  const std::shared_ptr<Packing> packing = packings_.at(base);
  const auto is_as_large = [&](const Image& other) {
    return other.width() == picture->width() && other.height() == picture->height();
  };
  const auto& page = packing->frames.front().page;
  const bool has_one_page = std::all_of(packing->frames.begin(), packing->frames.end(),
                                        [&](const PackedFrame& frame) { return frame.page == page; });
  if (!has_one_page || !is_as_large(*page)) {
    if (is_as_large(*base)) return picture;
    name.refuse(has_one_page ? fmt::format("must be {}x{}, like the picture of the sheet in \"from\"",
                                           page->width(), page->height())
                             : "cannot stand for the several pictures of the sheet in \"from\"");
  }
  auto& texture = packing->with_other_pages[picture.get()];
  if (!texture) {
    std::vector<PackedFrame> frames = packing->frames;
    for (PackedFrame& frame : frames) frame.page = picture;
    texture = unpack(frames).texture;
    packings_[texture.get()] = packing;
  }
  return texture;
}

Asset AssetReader::verified(Asset asset, const std::string& name) {
  // A record for other mip levels than the asset's is never acted on.
  if (!asset.lossless || !asset.has_cutout() || asset.lossless->prepare != asset.prepare) return asset;
  const std::uint64_t checksum = cutout::checksum_of(asset);
  if (checksum == asset.lossless->checksum) return asset;
  if (!proven_levels_.contains(checksum)) {
    spend(billboard::bytes_to_audit(asset), "testing its cutout");
    const std::optional<int> level = proven_levels_[checksum] = cutout::proven_level(asset);
    if (level != asset.lossless->max_lod)
      notices.push_back(
          fmt::format("{}: its cutout would clip the texture as that now is, so the quad is drawn{}; "
                      "make the cutout again with `placard cutout`",
                      name, level ? fmt::format(" below mip level {}", *level) : ""));
  }
  if (const std::optional<int> level = proven_levels_[checksum]) {
    asset.lossless->max_lod = *level;
    asset.lossless->checksum = cutout::checksum_of(asset);
  } else {
    drop_cutout(asset);
  }
  return asset;
}

std::shared_ptr<const Image> AssetReader::image_at(const JsonNode& name,
                                                   const std::filesystem::path& folder) {
  const std::filesystem::path path = name.path(folder);
  return name.following([&] { return image(path); });
}

std::vector<ImageFile> AssetReader::images_read() const {
  std::vector<ImageFile> files;
  for (const auto& [key, file] : images_) {
    if (file.image) files.push_back(file);
  }
  return files;
}

// NOLINTNEXTLINE(misc-no-recursion): `read_file` limits the depth
Asset AssetReader::read_object(const JsonNode& node, const std::filesystem::path& folder) {
  check_version(node);
  if (node.find("layers")) node.refuse("is a scene, not an asset");
  node.allow_keys({"version",  "from",   "texture", "normal_texture", "mips",          "width",   "height",
                   "bottom",   "images", "grid",    "frames",         "vertices",      "indices", "meshes",
                   "lossless", "cutoff", "prepare", "color",          "hue_variation", "pivots"});
  Asset asset;
  if (const auto base = node.find("from")) {
    const std::filesystem::path path = base->path(folder);
    const auto outer_page = spare_page_;
    if (node.find("texture")) spare_page_ = image_at(node["texture"], folder);
    asset = base->following(std::bind_front(&AssetReader::read_file, this, path));
    spare_page_ = outer_page;
    // A lossless mesh would not be so for other texels.
    if (asset.lossless && (node.find("texture") || node.find("mips") || node.find("color")))
      drop_cutout(asset);
    if (node.find("texture") || node.find("mips")) asset.mips.clear();
  }
  node.read("width", asset.width);
  node.read("height", asset.height);
  node.read("bottom", asset.bottom);
  node.read("cutoff", asset.cutoff);
  node.read("prepare", asset.prepare, kPreparations);
  if (node.find("prepare")) asset.prepare_is_required = true;
  if (const auto color = node.find("color")) asset.color = read_fine_color(*color);
  if (const auto color = node.find("hue_variation")) asset.hue_variation = read_fine_color(*color);
  read_images(node, asset);
  spend(2.0 * sizeof(AtlasRect) * static_cast<double>(asset.images.size()), "the images");
  read_cutout(node, asset);

  // Images of the asset's own are places in the picture as it is.
  const Image* sheet = node.find("images") || node.find("grid") ? nullptr : asset.texture.get();
  if (node.find("texture") || !asset.texture) asset.texture = texture_at(node["texture"], folder, sheet);
  if (const auto normals = node.find("normal_texture"))
    asset.normal_texture = texture_at(*normals, folder, sheet);
  if (const auto mips = node.find("mips")) {
    if (std::cmp_greater(mips->size(), std::bit_width(unsigned{kMaxImageSide})))
      mips->refuse("has more levels than any texture can");
    for (std::size_t k = 0; k < mips->size(); ++k) {
      const auto level = image_at(mips->item(k), folder);
      spend(static_cast<double>(level->pixels().size_bytes()), "the mip levels");
      asset.mips.push_back(*level);
    }
    // The list may start with level 0 itself.
    if (!asset.mips.empty() && asset.mips.front() == *asset.texture) asset.mips.erase(asset.mips.begin());
  }
  node.within([&] { billboard::validate(asset); });
  return asset;
}

// NOLINTNEXTLINE(misc-no-recursion)
Asset AssetReader::read_json_file(const std::filesystem::path& path) {
  if (++open_files_ > kLongestChain)
    throw InputError(
        fmt::format(R"("from" goes round in a circle, or through more than {} files)", kLongestChain));
  std::vector<std::string> repeated;
  const nlohmann::json json = read_json(path, &repeated);
  const JsonNode root(json);
  for (const std::string& place : repeated) {
    // Some packers repeat a key in their notes.
    if (!is_sheet(json) || !place.starts_with("meta.") || place == "meta.image") refuse_repeated_key(place);
  }
  Asset asset = is_sheet(json)
                    ? unpacked(read_sheet(path, root, std::bind_front(&AssetReader::page_of, this, path)))
                    : read_object(root, path.parent_path());
  --open_files_;
  return asset;
}

// NOLINTNEXTLINE(misc-no-recursion)
Asset AssetReader::read_file(const std::filesystem::path& path) {
  if (const auto* given = supplies.find<std::shared_ptr<const Asset>>(path)) return **given;
  const std::filesystem::path key = path.lexically_normal();
  if (!files_.contains(key)) files_.emplace(key, read_new_file(path));
  const Asset& asset = files_.at(key);
  double bytes = 0;
  for (const Image& level : asset.mips) bytes += static_cast<double>(level.pixels().size_bytes());
  spend(bytes, "the mip levels");
  return asset;
}

// NOLINTNEXTLINE(misc-no-recursion)
Asset AssetReader::read_new_file(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  if (extension == ".asset") return unity::read_billboard(path, std::bind_front(&AssetReader::image, this));
  if (names_gdx_atlas(path))
    return in_file(path, [&] {
      return unpacked(read_gdx_atlas(path, std::bind_front(&AssetReader::page_of, this, path)));
    });
  if (is_mesh_extension(extension))
    refuse_file(path,
                R"(is a mesh: give it as a layer's "mesh", or make a billboard of it with `placard bake`)");
  if (extension == ".json") return in_file(path, std::bind_front(&AssetReader::read_json_file, this, path));
  Asset asset;
  asset.texture = image(path);
  return asset;
}

std::shared_ptr<const Asset> AssetReader::read(const JsonNode& node, const std::filesystem::path& folder) {
  auto& asset = assets_[node.json().dump()];
  if (asset) return asset;
  if (node.json().is_string()) {
    const std::filesystem::path path = node.path(folder);
    asset = std::make_shared<Asset>(node.following([&] { return verified(read_file(path), path.string()); }));
  } else {
    asset = std::make_shared<Asset>(
        verified(read_object(node, folder), node.place().empty() ? "the asset" : node.place()));
  }
  return asset;
}

}  // namespace placard::io
