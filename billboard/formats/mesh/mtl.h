#pragma once

#include <map>
#include <set>

#include "placard/files.h"

namespace placard::io::wavefront {

/// A `map_` statement.
struct TextureMap {
  std::string file{};
  std::array<double, 2> scale{1, 1}, offset{0, 0};
  bool clamps = false;
};

struct Material {
  std::filesystem::path folder{};  ///< The folder of its library.
  std::array<double, 3> diffuse{1, 1, 1};
  std::optional<double> dissolve{}, transparency{};
  TextureMap color_map{}, alpha_map{};

  /// The one whose options say where vertices lie in the texture.
  [[nodiscard]] const TextureMap& main_map() const { return color_map.file.empty() ? alpha_map : color_map; }
};

/// The materials of one OBJ file's libraries.
class Materials {
 public:
  Materials(std::filesystem::path folder, Notices& notices) : folder_(std::move(folder)), notices_(notices) {}

  /// Reads the libraries that a `mtllib` statement names.
  void add_libraries(std::string_view names);
  /// Returns null, with a notice, if no library has the name.
  const Material* find(std::string_view name);
  /// Returns a part with the material's look, and no triangles yet.
  MeshPart part_of(const Material& material);

 private:
  struct Texture {
    std::shared_ptr<const Image> image;
    bool has_holes = false;
  };

  void add_library(const std::string& name);
  [[nodiscard]] std::filesystem::path locate(const Material& material, const TextureMap& map) const;

  std::filesystem::path folder_;
  Notices& notices_;
  std::set<std::string> libraries_;
  std::map<std::string, Material, std::less<>> materials_;
  std::map<std::array<std::filesystem::path, 2>, Texture> textures_;
  bool missed_a_name_ = false;
};

}  // namespace placard::io::wavefront
