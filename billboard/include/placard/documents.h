#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "placard/files.h"

namespace placard {

// Scenes and assets in their file formats, from a file or from memory, with all that reading them found out.

/// Things in memory, which JSON names as it would their files.
struct Supplies {
  using Item =
      std::variant<std::shared_ptr<const Image>, std::shared_ptr<const Asset>, std::span<const Instance>>;
  std::map<std::string, Item> items;

  template <class T>
  [[nodiscard]] const T* find(const std::filesystem::path& path) const {
    const auto item = items.find(path.filename().string());
    return item == items.end() ? nullptr : std::get_if<T>(&item->second);
  }
};

struct SceneDocument {
  Scene scene;
  bool left_handed = false;  ///< How its numbers were given. Those of `scene` are always right-handed.
  Notices notices;
  std::vector<std::filesystem::path> sources;

  /// Takes instances from the document's handedness to the scene's, or back.
  void convert_handedness(std::span<Instance> instances) const;
};

SceneDocument load_scene_document(const std::filesystem::path& path, const Limits& limits = {});
/// Paths in it are relative to the working folder.
SceneDocument parse_scene(std::string_view json, Supplies supplies = {});

/// Reads values of the key `camera` for one scene, which must not change while this lasts.
class CameraParser {
 public:
  CameraParser(const Scene& scene, bool left_handed);
  ~CameraParser();
  CameraParser(const CameraParser&) = delete;
  CameraParser& operator=(const CameraParser&) = delete;

  /// Returns a camera for each frame.
  std::vector<Camera> parse(std::string_view json);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

struct ImageFile {
  std::filesystem::path path;
  std::shared_ptr<const Image> image;
};

struct AssetDocument {
  Asset asset;
  Notices notices;
  std::vector<std::filesystem::path> sources;
  std::vector<ImageFile> images;  ///< The pictures that were read.
};

struct AssetReadOptions {
  std::optional<std::vector<AtlasRect>> images{};  ///< In place of the asset's own.
  bool tests_record = true;  ///< If false, a `lossless` record stays as the file has it, true or not.
};

AssetDocument load_asset_document(const std::filesystem::path& path, const AssetReadOptions& options = {});
/// The JSON is as a layer's `asset`: an object, or a path.
AssetDocument parse_asset(std::string_view json, Supplies supplies = {});

}  // namespace placard
