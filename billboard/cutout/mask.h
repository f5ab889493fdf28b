#pragma once

#include "placard/cutout.h"
#include "raster/texture/byte_grid.h"
#include "raster/texture/material.h"

namespace placard::cutout {

/// Equal cells over the unit square, with rows from v = 0. Each is 0 or 1.
using Mask = raster::ByteGrid;

/// Where an asset's images can show.
class Visibility {
 public:
  Visibility(const Asset& asset, const CutoutUse& use, const base::Workers& workers);

  [[nodiscard]] const Lossless& record() const { return record_; }
  /// The deepest mip level that both the use asks for and the textures have.
  [[nodiscard]] int deepest_level() const;
  [[nodiscard]] Mask blank() const { return {side_, side_}; }

  /// Marks each cell in which the level's alpha may matter, under any filter.
  void mark_level(std::size_t image, int level, Mask& mask) const;
  /// Marks the cells of every level down to `deepest_level`.
  void mark(std::size_t image, Mask& mask) const;
  /// The deepest of the use's levels down to which the asset's mesh covers all the marks. None, if not even
  /// level 0.
  [[nodiscard]] std::optional<int> covered_level(const Asset& asset) const;

 private:
  Lossless record_;
  raster::Material filtered_, nearest_;
  int side_;
};

/// The cells that lie wholly inside a mesh.
Mask cells_inside(const raster::Mesh& mesh, int side);
bool is_within(const Mask& part, const Mask& whole);
double share_marked(const Mask& mask);

}  // namespace placard::cutout
