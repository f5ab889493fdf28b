// A batch of quads on its way into a tile, and how its fragments read the occupancy maps.

#if defined(PLACARD_RASTER_DRAW_CALL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_DRAW_CALL_INL_H
#undef PLACARD_RASTER_DRAW_CALL_INL_H
#else
#define PLACARD_RASTER_DRAW_CALL_INL_H
#endif

#include "raster/fragment-inl.h"
#include "raster/tile_buffers-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

/// The occupancy map that serves each quad.
struct MapChoices {
  Column<std::int32_t> first_cell, columns;
  Column<float> cells_per_s, cells_per_t;
  Column<std::int32_t> block_reach;  ///< More than the cells between a block's centre and any of its pixels.
};

struct MapLanes {
  Ints first_cell, columns;
  Floats cells_per_s, cells_per_t;

  template <class Read>
  static HWY_INLINE MapLanes of(const MapChoices& maps, Read read) {
    return {read(maps.first_cell), read(maps.columns), read(maps.cells_per_s), read(maps.cells_per_t)};
  }

  [[nodiscard]] HWY_INLINE Ints cell_of(const Surface& surface, const TexturePoint& point) const {
    const Ints row = truncate((point.t - surface.t_low) * cells_per_t);
    const Ints column = truncate((point.s - surface.s_low) * cells_per_s);
    return first_cell + column + dot_halves(row, columns);
  }
};

struct DrawCall {
  HWY_INLINE DrawCall(const Quads& quads, const Material& material, DepthRange range)
      : quads(quads), material(material), range(range) {
    for (std::size_t i = 0; i < quads.count; i += kLanes) {
      const ManyQuads read{i};
      const Mask used = first_lanes(static_cast<int>(quads.count - i));
      const Mask within =
          hn::And(read(quads.span) < splat(kNotWhole),
                  hn::And(range.contains(read(quads.nearest)), range.contains(read(quads.farthest))));
      const Floats slope = hn::Abs(read(quads.q.per_x)) + hn::Abs(read(quads.q.per_y)) +
                           hn::Abs(read(quads.q.constant) - splat(1.0F));
      clipped = clipped || any(hn::AndNot(within, used));
      parallel =
          parallel &&
          !any(hn::AndNot(hn::And(slope == splat(0.0F), read(quads.nearest) == read(quads.farthest)), used));
      if (material.occupancy) choose_maps(i);
    }
  }

  MapChoices maps;
  const Quads& quads;
  const Material& material;
  DepthRange range;
  bool clipped = false;  ///< Some quad reaches past the near or the far plane.
  bool parallel = true;  ///< Every quad is parallel to the screen, so it has one depth and q is 1.

 private:
  HWY_INLINE void choose_maps(std::size_t i) {
    const ManyQuads read{i};
    const Ints deepest_level = hn::ShiftRight<8>(read(quads.deepest_lod) + splat(255));
    const Ints one_lod = select(less(splat(kLodVaries), read(quads.lod)), splat(1), splat(0));
    const Words map = load_records(material.occupancy->maps.data(), deepest_level + deepest_level + one_lod);
    store(map.w0 + map.w1 * read(quads.paint.image), &maps.first_cell[i]);
    store(map.w2, &maps.columns[i]);
    // Just short of the full count, so that the far edge is still in the last cell.
    const Floats nearly = splat(1 - 0x1p-16F);
    const Floats cells_per_s = to_floats(map.w2) * nearly / (read(quads.s_high) - read(quads.s_low));
    const Floats cells_per_t = to_floats(map.w3) * nearly / (read(quads.t_high) - read(quads.t_low));
    store(cells_per_s, &maps.cells_per_s[i]);
    store(cells_per_t, &maps.cells_per_t[i]);
    // A block's pixels are within one and a half steps of its centre; the rest is margin.
    const Floats step = hn::Max(read(quads.s_step) * cells_per_s, read(quads.t_step) * cells_per_t);
    store(truncate(hn::Min(step * splat(1.52F) + splat(2.01F), splat(Occupancy::kFarthest + 1.0F))),
          &maps.block_reach[i]);
  }
};

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
