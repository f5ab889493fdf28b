#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "placard/fill.h"
#include "placard/image.h"

namespace placard {

/// An image's place in its texture, with (0, 0) at the bottom left and (1, 1) at the top right.
/// Billboard (u, v) reads (x + z u, y + w v). Where w < 0 the image lies rotated, and it reads (x - z v, y -
/// w u).
struct AtlasRect {
  double x = 0;
  double y = 0;
  double z = 1;
  double w = 1;

  auto operator<=>(const AtlasRect&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// Equal cells, from left to right, starting with the top row.
std::vector<AtlasRect> atlas_grid(int columns, int rows);

enum class Prepare {
  kClean,  ///< No fringes, no bleeding between images, and foliage that keeps its coverage at a distance.
  kRaw,    ///< The texture as an engine would get it from the file.
};

/// What a cutout is known to lose nothing for. Anything else draws the quad.
struct Lossless {
  double cutoff = 0.5;
  AlphaMode alpha = AlphaMode::kTest;
  Prepare prepare = Prepare::kClean;
  int max_lod = 0;
  /// A hash of the texels, mesh and settings that it was made for, or 0. While that fits, loading need not
  /// test it.
  std::uint64_t checksum = 0;
};

/// Triangles, as three indices each, over points (u, v) of the unit square.
struct CutoutMesh {
  std::vector<std::array<double, 2>> vertices;
  std::vector<int> indices;

  auto operator<=>(const CutoutMesh&) const = default;  // NOLINT(modernize-use-nullptr)
};

struct Asset {
  std::shared_ptr<const Image> texture;
  /// An engine's own levels 1, 2, ... of the texture, for Prepare::kRaw.
  std::vector<Image> mips;
  /// Laid out as the texture is. Red is along the billboard's right, and green along its up.
  std::shared_ptr<const Image> normal_texture;
  std::vector<AtlasRect> images{AtlasRect{}};
  /// A name for each image makes the asset a sprite sheet. Then no image is selected by view, and each has
  /// its own default size.
  std::vector<std::string> frames;

  std::optional<double> width;   ///< By default, the height times image 0's aspect.
  std::optional<double> height;  ///< By default 1 or, under Units::kPixels, image 0's height in texels.
  double bottom = 0;

  /// The cutout mesh that all images share, as in CutoutMesh. With no indices, the quad.
  std::vector<std::array<double, 2>> vertices;
  std::vector<int> indices;
  std::vector<CutoutMesh> meshes;  ///< A mesh for each image, in place of the shared one.
  std::optional<Lossless> lossless;

  double cutoff = 0.5;
  Prepare prepare = Prepare::kClean;

  /// Multiplies the texture. Here 1 is full.
  std::array<double, 4> color{1, 1, 1, 1};
  /// Each instance leans towards this colour by up to its alpha, as its position decides.
  std::optional<std::array<double, 4>> hue_variation;
  /// For each of the `frames`, the point (u, v) that a layer may anchor it at. It may be empty.
  std::vector<std::array<double, 2>> pivots;
  /// Whether `prepare` was asked for. If not, an engine that is judged may load the texture file as it is.
  bool prepare_is_required = false;

  [[nodiscard]] bool recolors() const {
    return hue_variation || color[0] != 1 || color[1] != 1 || color[2] != 1;
  }
  [[nodiscard]] bool has_cutout() const { return !indices.empty() || !meshes.empty(); }
  /// The mesh that an image draws, which may be the quad.
  [[nodiscard]] CutoutMesh mesh_of(std::size_t image) const {
    if (!meshes.empty()) return meshes[image];
    return has_cutout() ? CutoutMesh{vertices, indices}
                        : CutoutMesh{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}, {0, 1, 2, 0, 2, 3}};
  }
};

}  // namespace placard
