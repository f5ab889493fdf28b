#pragma once

#include <limits>
#include <memory>

#include "placard/fill.h"
#include "placard/isa.h"
#include "raster/setup/primitives.h"
#include "raster/texture/material.h"

namespace placard::raster {

/// A frame is drawn in tiles of at most this size, each by one thread, whose buffers stay in its cache.
inline constexpr int kTileWidth = 256;
inline constexpr int kTileHeight = 128;

/// The most memory that a painter gives to the samples of recurring sprites.
inline constexpr std::size_t kStampBytes = std::size_t{10} << 20;

/// The length of a pixel's list of deferred fragments.
inline constexpr std::size_t kMostDeferredFragments = 16;

/// How the blended fragments of one area are put together.
struct Blending {
  /// A pixel that lets less than this through takes no more fragments.
  float least_transmittance = 0;
  /// Whether triangles' fragments are sorted in each pixel, among themselves and the cards that follow. All
  /// blended triangles must then come before any blended card.
  bool defers_triangles = false;
};

/// Receives the primitives for one area of a frame: tested ones in any order, then blended ones from near to
/// far.
class Canvas {
 public:
  virtual ~Canvas() = default;

  /// Starts afresh on `area`.
  virtual void begin(const Box& area, const Projection& projection, Color background) = 0;
  /// True only if nothing inside `box` that is no nearer than `nearest` can change the result.
  virtual bool hides(const Box& box, float nearest) = 0;
  /// `material` must last as long as the canvas. If it is not shaded, it must not change either.
  virtual void draw(const Primitives& primitives, const Material& material) = 0;
  /// Whether it has `draw_sprites`, which spares sprites their set-up.
  [[nodiscard]] virtual bool takes_sprites() const { return false; }
  /// The sprites touch the area, and spare lanes hold valid images. It fills in their `right` and `bottom`.
  virtual void draw_sprites(Placements& /*sprites*/, const Material& /*material*/) {}
};

class Painter : public Canvas {
 public:
  /// Call it just after `begin`. The backdrop has a pixel for each square of `samples` a side, and must last
  /// until the area is finished.
  virtual void lay(const Backdrop& backdrop, int samples) = 0;
  /// Call it after `begin`, and before any blended primitive is drawn.
  virtual void blend_by(const Blending& blending) = 0;
  /// Call it before any blended primitive is drawn.
  virtual void read_winners(const Winners& out) = 0;
  /// Writes the area's pixels, and returns whether any fragment showed.
  virtual bool finish(const ImageView& out) = 0;
};

class Counter : public Canvas {
 public:
  /// The sum over every area so far. Areas must meet on even coordinates.
  [[nodiscard]] virtual FragmentCounts counts() const = 0;
  /// Until the next `begin`, each fragment also adds 1 to its pixel of `overdraw`, which has one for each
  /// square of `samples` a side.
  virtual void tally_in(const PixelView<std::uint32_t>& overdraw, int samples) = 0;
};

/// Converts a backdrop's view depth to the depth buffer's value.
inline float nearness_of(float depth, bool perspective) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  if (!(depth < kInfinity)) return -kInfinity;
  return !perspective ? -depth : depth > 0 ? 1 / depth : kInfinity;
}

inline void write_winner(const Winners& out, int x, int y, float nearness, std::int32_t order,
                         bool perspective) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  const bool drawn = nearness > -kInfinity;
  if (out.depth.pixels != nullptr)
    out.depth.row(y)[x] = !drawn ? kInfinity : perspective ? 1 / nearness : -nearness;
  if (out.ids.pixels != nullptr) out.ids.row(y)[x] = drawn ? order : Winners::kNoInstance;
}

/// These two take areas no larger than a tile. With `srgb`, blending is done in light. With `stamps`, the
/// painter may take kStampBytes more.
std::unique_ptr<Painter> make_tile_painter(Isa isa, bool srgb, bool stamps);
std::unique_ptr<Counter> make_tile_counter(Isa isa);

/// Takes any area, and works one pixel at a time with no shortcuts.
std::unique_ptr<Painter> make_reference_painter(bool srgb);

/// Draws as `fine` does, but its outputs have one pixel for each square of `samples` a side.
std::unique_ptr<Painter> make_supersampler(std::unique_ptr<Painter> fine, int samples, Isa isa, bool srgb);

}  // namespace placard::raster
