#pragma once

#include <filesystem>
#include <functional>

#include "placard/mesh.h"

namespace placard::scenes {

/// A sheet over a grid of points, whose fronts face up if x grows with the column and z falls with the row.
/// Cells wholly below `sea_level` are left out.
MeshPart sheet_of(int columns, int rows,
                  const std::function<MeshVertex(double across, double along)>& vertex_at, double sea_level);

/// With its texture, if it has one, as a PNG file beside it.
void save_obj(const MeshPart& part, const std::filesystem::path& path);

}  // namespace placard::scenes
