// The fast fill. It computes what reference_painter.cpp does, and differs only in what it can prove it may
// skip.

#include "raster/canvas.h"
#include "raster/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/tile_painter.cpp"
#include <hwy/foreach_target.h>

#include "raster/fragment_queue-inl.h"
#include "raster/row_spans-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {
namespace {

/// All that fragments need of their quads.
struct QuadLanes {
  DepthPlane depth;
  Surface surface;
  Mask cut;
  Ints first_grid, tint, order;

  template <class Read>
  static HWY_INLINE QuadLanes of(const Quads& quads, Read read, const ImageLanes& image,
                                 const Material& material) {
    const Surface surface = Surface::of(quads, read, image);
    return {DepthPlane::of(quads, read),
            surface,
            uses_cutout(quads, read, surface, material),
            read(quads.paint.image) * splat(material.atlas->level_count()),
            read(quads.paint.tint),
            read(quads.paint.order)};
  }
};

/// Each lane's Occupancy flags, in the lowest bits.
HWY_INLINE Ints occupancy_flags(const Occupancy& occupancy, Ints grid, Floats u, Floats v) {
  const Floats last = splat(static_cast<float>(occupancy.side() - 1));
  const Ints row = hn::ShiftLeftSame(grid, occupancy.side_bits) + round_to_ints(v * last);
  const Ints cell = hn::ShiftLeftSame(row, occupancy.side_bits) + round_to_ints(u * last);
  const Ints word = hn::GatherIndex(kI, occupancy.cells.data(), hn::ShiftRight<4>(cell));
  return word >> hn::ShiftLeft<1>(cell & splat(Occupancy::kCellsPerWord - 1));
}

class TilePainter final : public Painter {
 public:
  void begin(const Box& area, const Projection& projection) override {
    area_ = area;
    range_ = DepthRange::of(projection);
    tile_.begin(area.width(), area.height());
    material_ = nullptr;
  }

  bool hides(const Box& box, float nearest) override { return tile_.hides(in_tile(box), nearest); }

  void draw(const Quads& quads, const Material& material) override {
    use(material);
    for (std::size_t lane = 0; lane < quads.count; ++lane) {
      const Box box = intersection(quads.bounds(lane), area_);
      if (box.empty() || tile_.hides(in_tile(box), quads.nearest[lane])) continue;
      tile_.prepare(material.blended());
      draw_one(quads, lane, box);
    }
  }

  bool finish(Color background, const ImageView& out) override {
    if (material_ != nullptr) queue_.drain(*material_, tile_);
    return tile_.finish(background, out);
  }

 private:
  [[nodiscard]] HWY_INLINE Box in_tile(const Box& box) const {
    return {box.left - area_.left, box.top - area_.top, box.right - area_.left, box.bottom - area_.top};
  }

  HWY_INLINE void use(const Material& material) {
    if (&material == material_) return;
    if (material_ != nullptr) queue_.drain(*material_, tile_);
    material_ = &material;
    lod_rule_ = LodRule::of(material);
  }

  /// Lists the covered pixels that nothing nearer has taken, and returns their number.
  HWY_INLINE int list_open_pixels(const Quads& quads, std::size_t lane, const Box& box) {
    spans_.find(quads, lane, box);
    const DepthPlane depth = DepthPlane::of(quads, OneQuad{lane});
    int count = 0;
    for (int row = 0; row < box.height(); ++row) {
      const int y = box.top + row;
      const Floats end = to_floats(splat(spans_.end[row] - quads.left[lane]));
      Offset offset{to_floats(hn::Iota(kI, 0) + splat(spans_.begin[row] - quads.left[lane])),
                    to_floats(splat(y - quads.top[lane]))};
      const int row_start = (y - area_.top) * kTileWidth - area_.left;
      const int last_pixel = row_start + spans_.end[row];
      for (int pixel = row_start + spans_.begin[row]; pixel < last_pixel; pixel += kLanes) {
        const Packer pack(hn::And(offset.x < end, depth.at(offset) >= load(tile_.nearness() + pixel)));
        store(pack.lanes() + splat(pixel), &open_pixels_[count]);
        count += pack.count();
        offset.x = offset.x + splat(static_cast<float>(kLanes));
      }
    }
    return count;
  }

  HWY_NOINLINE void draw_one(const Quads& quads, std::size_t lane, const Box& box) {
    const int count = list_open_pixels(quads, lane, box);
    if (count == 0) return;
    const ImageLanes image = ImageLanes::of(material_->atlas->images()[quads.paint.image[lane]]);
    const QuadLanes quad = QuadLanes::of(quads, OneQuad{lane}, image, *material_);
    const Ints shift_x = splat(area_.left - quads.left[lane]);
    const Ints shift_y = splat(area_.top - quads.top[lane]);
    for (int i = 0; i < count; i += kLanes) {
      const Ints pixel = load(&open_pixels_[i]);
      const Offset offset{to_floats((pixel & splat(kTileWidth - 1)) + shift_x),
                          to_floats(hn::ShiftRight<std::countr_zero(unsigned{kTileWidth})>(pixel) + shift_y)};
      emit(quad, pixel, offset, hn::FirstN(kF, count - i));
    }
  }

  /// Queues those of the `live` fragments that may show.
  HWY_INLINE void emit(const QuadLanes& quad, Ints pixel, Offset offset, Mask live) {
    const Material& material = *material_;
    const Surface& surface = quad.surface;
    const ImagePoint point = surface.at(offset);
    const Ints lod = lod_rule_.at(surface.squared_step(point));
    Mask cut = quad.cut;
    if (material.occupancy) {
      const Ints flags = occupancy_flags(*material.occupancy, quad.first_grid + hn::ShiftRight<8>(lod),
                                         surface.u(point), surface.v(point));
      live = hn::And(live, has_bit(flags, Occupancy::kMayShow));
      cut = hn::And(cut, has_bit(flags, Occupancy::kMayBeCut));
    }
    if (any(hn::And(cut, live))) {
      live = hn::And(
          live, hn::Or(hn::Not(cut), inside(material.cutout->outline, surface.u(point), surface.v(point))));
    }
    const Floats nearness = quad.depth.at(offset);
    queue_.push({pixel, nearness, surface.s(point), surface.t(point),
                 level_address(surface.image.first_level, lod), quad.tint, quad.order},
                hn::And(live, range_.contains(nearness)));
    if (queue_.full()) queue_.drain(material, tile_);
  }

  TileBuffers tile_;
  FragmentQueue queue_;
  Padded<std::int32_t, kTilePixels> open_pixels_{};
  RowSpans spans_{};
  Box area_;
  DepthRange range_;
  const Material* material_ = nullptr;
  LodRule lod_rule_{};
};

}  // namespace

std::unique_ptr<Painter> make_painter() { return std::make_unique<TilePainter>(); }

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace placard::raster {
std::unique_ptr<Painter> make_tile_painter(Isa isa) { return PLACARD_FOR_ISA(isa, make_painter)(); }
}  // namespace placard::raster
#endif
