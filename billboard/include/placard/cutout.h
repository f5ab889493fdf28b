#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "placard/asset.h"
#include "placard/progress.h"

namespace placard {

inline constexpr int kLeastCutoutVertices = 4;
inline constexpr int kMostCutoutVertices = 64;

/// How an asset will be drawn, which decides where it can show.
struct CutoutUse {
  std::optional<double> cutoff{};  ///< By default, the asset's.
  AlphaMode alpha = AlphaMode::kTest;
  /// The deepest mip level to cover. By default, the one at which image 0 is about 32 texels tall.
  std::optional<int> max_lod{};
};

enum class CutoutShape {
  kAny,  ///< Concave, with holes or in pieces, where that is smaller.
  kConvex,
  kBox,  ///< Upright, with four vertices.
};

struct CutoutOptions {
  int vertices = 8;  ///< The most that a mesh may have.
  CutoutShape shape = CutoutShape::kAny;
  bool per_image = false;
  CutoutUse use{};
  std::optional<int> threads{};
  Progress on_progress{};
};

struct Cutout {
  /// The asset with its new mesh, its `lossless` record, and the cutoff that the mesh was made for.
  Asset asset;
  /// The share of the quad that can show: no lossless mesh has less. For meshes per image, their mean.
  double needed_area = 0;
  std::vector<std::string> remarks{};
};

/// The smallest mesh found that covers every point of the asset's images that can show. It stays inside the
/// unit square, never overlaps itself, and is the same on every machine.
Cutout make_cutout(const Asset& asset, const CutoutOptions& options = {});

/// The share of the quad that an asset's triangles add up to, as the mean over its images.
double mesh_area(const Asset& asset);

struct CutTexel {
  int image = 0;
  int x = 0;  ///< In the texture's file, from its top left.
  int y = 0;
};

struct Audit {
  std::uint64_t visible_texels = 0;   ///< The texels of level 0 that can show, over all images.
  std::uint64_t cut_texels = 0;       ///< The visible texels whose centres the mesh leaves out.
  std::vector<CutTexel> first_cut{};  ///< The first 1000 of the cut texels.
  /// The deepest level, up to the use's, down to which the mesh covers all that filtering can show. None, if
  /// not even level 0.
  std::optional<int> lossless_to{};
  int max_lod = 0;
  Image picture{};  ///< The texture, faded, with the cut texels in red.
};

/// What the asset's own mesh cuts off.
Audit audit_cutout(const Asset& asset, const CutoutUse& use = {});

}  // namespace placard
