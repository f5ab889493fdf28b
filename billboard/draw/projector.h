#pragma once

#include "billboard/draw/place.h"
#include "billboard/prepare/prepared_layer.h"
#include "raster/setup/cards.h"

namespace placard::billboard {

/// The two stages from instances to primitives, and the memory between them.
class Projector {
 public:
  explicit Projector(Isa isa) : place_(place_for(isa)), set_up_(raster::set_up_for(isa)) {}

  /// Each result lasts until the next call.
  const raster::Cards& cards(const InstanceBatch& batch, std::size_t count, const PreparedLayer& layer,
                             const View& view) {
    place_(batch, count, layer.first_order, layer.shape, view, cards_);
    return cards_;
  }
  const raster::Primitives& primitives(const InstanceBatch& batch, std::size_t count,
                                       const PreparedLayer& layer, const View& view) {
    set_up_(cards(batch, count, layer, view), view.projection, *layer.material, primitives_);
    return primitives_;
  }

 private:
  raster::Cards cards_{};
  raster::Primitives primitives_{};
  Place place_;
  raster::SetUp set_up_;
};

}  // namespace placard::billboard
