#pragma once

#include <span>
#include <vector>

#include "billboard/draw/instance_queue.h"
#include "billboard/draw/projector.h"
#include "raster/setup/sprites.h"

namespace placard::billboard {

/// The short way through a tile, for instances that turn out to be sprites. A sprite's place, image and tint
/// fit in its entry of the queue, so it is read once, and needs neither gathering nor set-up.
class SpriteRoute {
 public:
  explicit SpriteRoute(Isa isa) : find_(raster::find_sprites_for(isa)) {}

  /// The arguments must last until the tile is done.
  void begin(std::span<const PreparedLayer> layers, const View& view, const raster::Box& area,
             raster::Canvas& canvas);

  /// Whether a layer's leaves are worth searching for sprites.
  [[nodiscard]] bool is_open_to(std::uint32_t layer) const { return chances_[layer] > 0; }

  /// Returns a bit for each of a leaf's cards that is a sprite. One of the next two may then be called.
  std::uint32_t find(const raster::Cards& cards, std::uint32_t layer);
  void enqueue(const raster::Cards& cards, std::uint32_t layer, bool blended, std::uint64_t least_key,
               InstanceQueue& queue) const;
  void draw_at_once(const raster::Cards& cards, std::uint32_t layer);

  static bool is_sprite(const WaitingInstance& entry) { return entry.layer >= kSpriteFlag; }
  /// Draws the first of the entries, which must be a sprite, and up to a batch of its layer's that follow it.
  /// Returns how many it drew.
  std::size_t draw(std::span<const WaitingInstance> entries, bool blended);

 private:
  /// In a sprite's entry, `index` is the tint. `layer` has the flag, a number for its layer's image, and the
  /// place of its top left in the tile, counted from the farthest that a sprite can be.
  static constexpr std::uint32_t kSpriteFlag = 1U << 31;
  static constexpr int kTopShift = 9;
  static constexpr int kImageShift = 17;
  static_assert(raster::kTileWidth + raster::kLongestSprite <= 1 << kTopShift &&
                raster::kTileHeight + raster::kLongestSprite <= 1 << (kImageShift - kTopShift));

  raster::BoxColumns boxes_{};
  raster::Placements sprites_{};
  std::uint32_t in_area_ = 0;
  /// For each layer: the number of its first image, and how many more leaves without a sprite it may have.
  std::vector<std::uint32_t> first_images_;
  std::vector<int> chances_;
  raster::FindSprites find_;
  std::span<const PreparedLayer> layers_;
  const View* view_ = nullptr;
  raster::Box area_;
  raster::Canvas* canvas_ = nullptr;
};

}  // namespace placard::billboard
