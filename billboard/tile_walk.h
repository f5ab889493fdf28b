#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "billboard/prepared_layer.h"
#include "billboard/sight.h"

namespace placard::billboard {

/// Feeds a canvas the billboards that one tile may show, from near to far, by walking every layer's tree at
/// once. A node that is outside the tile or hidden is never opened, so cost follows what is seen. Nothing is
/// shared between tiles, so a frame has no serial stage.
class TileWalk {
 public:
  explicit TileWalk(Isa isa) : projector_(isa), sighters_(sighters_for(isa)) {}

  void draw(std::span<const PreparedLayer> layers, const View& view, const raster::Box& area,
            raster::Canvas& canvas);

 private:
  /// A node, or at level 0 an instance, that is waiting for its turn.
  struct Visit {
    std::uint64_t turn;
    std::uint32_t layer, index;
    float nearest;
    std::int16_t level;
    std::int16_t left, top, right, bottom;

    bool operator<(const Visit& other) const { return turn > other.turn; }
  };

  void draw_pass(bool blended);
  void open(std::uint32_t layer, int level, std::size_t batch);
  void open_leaf(const Visit& leaf);
  void enqueue(std::uint32_t layer, int level, std::size_t batch, std::size_t lane, std::uint32_t tie);
  void stage(const Visit& instance);
  void draw_staged();

  Projector projector_;
  Sightings sightings_{};
  InstanceBatch staged_{};
  std::size_t staged_count_ = 0;
  std::uint32_t staged_layer_ = 0;
  Sighters sighters_;
  std::vector<Visit> waiting_;
  std::vector<Sightline> lines_;
  std::span<const PreparedLayer> layers_;
  const View* view_ = nullptr;
  raster::Canvas* canvas_ = nullptr;
};

}  // namespace placard::billboard
