#pragma once

#include <memory>

#include "billboard/draw/tile_walk.h"

namespace placard::billboard {

/// Finds whether layers would draw anything if they were alone. It stops at the first fragment that shows.
class LayerProbe final : private raster::Canvas {
 public:
  explicit LayerProbe(Isa isa) : walk_(isa), counter_(raster::make_tile_counter(isa)) {}

  /// Returns nothing if a fragment shows. Otherwise it returns how many fragments were discarded.
  std::optional<std::uint64_t> discarded_fragments(std::span<const PreparedLayer> layers, const View& view,
                                                   const std::stop_token& stop);

 private:
  void begin(const raster::Box& area, const raster::Projection& projection, Color background) override;
  bool hides(const raster::Box& /*box*/, float /*nearest*/) override { return found(); }
  void draw(const raster::Primitives& primitives, const raster::Material& material) override;
  [[nodiscard]] bool found() const { return counter_->counts().alpha_passed > before_.alpha_passed; }

  TileWalk walk_;
  std::unique_ptr<raster::Counter> counter_;
  FragmentCounts before_;
  raster::Box area_;
  raster::Projection projection_;
};

}  // namespace placard::billboard
