#pragma once

#include <memory>

#include "billboard/prepare/instance_tree.h"
#include "billboard/prepare/prepared_mesh.h"
#include "raster/fill/canvas.h"

namespace placard::billboard {

/// A layer's billboards or its mesh, with all the work done that needs no camera.
struct PreparedLayer {
  Shape shape;
  std::shared_ptr<raster::Material> material;  ///< The layer's own if it recolours, and otherwise shared.
  std::shared_ptr<const PreparedMesh> mesh;    ///< For a mesh, this stands in place of the material.
  InstanceTree tree;
  std::size_t source;            ///< Which of the scene's layers it is.
  std::int32_t first_order = 0;  ///< How many instances the scene's earlier layers have.

  [[nodiscard]] bool draws(bool blended) const {
    if (!mesh) return material->blended() == blended;
    return std::any_of(mesh->parts.begin(), mesh->parts.end(),
                       [&](const PreparedPart& part) { return part.material.blended() == blended; });
  }
};

}  // namespace placard::billboard
