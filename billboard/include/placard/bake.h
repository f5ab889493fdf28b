#pragma once

#include <optional>
#include <string>
#include <vector>

#include "placard/asset.h"
#include "placard/mesh.h"
#include "placard/progress.h"

namespace placard {

inline constexpr int kMostBakedViews = 256;

struct BakeOptions {
  int views = 8;        ///< Evenly around +Y, counter-clockwise from +X.
  int size = 512;       ///< The texels along a view's longer side.
  int supersample = 4;  ///< Samples along each side of a texel.
  int vertices = 8;     ///< The cutout's budget of vertices, or 0 for no cutout.
  std::optional<int> threads{};
  Progress on_progress{};
};

struct Baked {
  Asset asset;
  /// The point of the mesh that stands at an instance's position. It is the origin, unless the mesh is far
  /// from that.
  Vec3 pivot{};
  std::vector<std::string> remarks{};
};

/// A billboard of the mesh, with unlit colours and normals. It is the same on every machine.
Baked bake(const TriangleMesh& mesh, const BakeOptions& options = {});

/// For each view, the mesh with its billboard to the right of it, both lit.
Image contact_sheet(const TriangleMesh& mesh, const Baked& baked, std::optional<int> threads = {});

}  // namespace placard
