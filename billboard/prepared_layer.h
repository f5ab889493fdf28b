#pragma once

#include <memory>

#include "billboard/instance_tree.h"
#include "billboard/mesh/prepare.h"
#include "billboard/place.h"
#include "raster/canvas.h"
#include "raster/set_up.h"

namespace placard::billboard {

/// A layer's billboards or its mesh, with all the work done that needs no camera.
struct PreparedLayer {
  Shape shape;
  std::shared_ptr<raster::Material> material;  ///< The layer's own if it recolours, and otherwise shared.
  std::shared_ptr<const PreparedMesh> mesh;    ///< In place of the material.
  InstanceTree tree;
  std::size_t source;            ///< Which of the scene's layers it is.
  std::int32_t first_order = 0;  ///< The instances in the layers before that.

  [[nodiscard]] bool draws(bool blended) const {
    if (!mesh) return material->blended() == blended;
    return std::any_of(mesh->parts.begin(), mesh->parts.end(),
                       [&](const PreparedPart& part) { return part.material.blended() == blended; });
  }
};

/// The two stages from instances to quads, and the memory between them.
class Projector {
 public:
  explicit Projector(Isa isa) : place_(place_for(isa)), set_up_(raster::set_up_for(isa)) {}

  /// Each result lasts until the next call.
  const raster::Cards& cards(const InstanceBatch& batch, std::size_t count, const PreparedLayer& layer,
                             const View& view) {
    place_(batch, count, layer.first_order, layer.shape, view, cards_);
    return cards_;
  }
  const raster::Quads& quads(const InstanceBatch& batch, std::size_t count, const PreparedLayer& layer,
                             const View& view) {
    set_up_(cards(batch, count, layer, view), view.projection, *layer.material, quads_);
    return quads_;
  }

 private:
  raster::Cards cards_{};
  raster::Quads quads_{};
  Place place_;
  raster::SetUp set_up_;
};

}  // namespace placard::billboard
