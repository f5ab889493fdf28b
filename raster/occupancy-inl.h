// Reading a material's occupancy maps.

#if defined(PLACARD_RASTER_OCCUPANCY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_OCCUPANCY_INL_H
#undef PLACARD_RASTER_OCCUPANCY_INL_H
#else
#define PLACARD_RASTER_OCCUPANCY_INL_H
#endif

#include "raster/fragment-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

/// The map that serves each quad of a batch.
struct MapChoices {
  Column<std::int32_t> first_cell, columns;
  Column<float> cells_per_s, cells_per_t;

  HWY_INLINE void choose(const Quads& quads, const Occupancy& occupancy) {
    for (std::size_t i = 0; i < quads.count; i += kLanes) {
      const ManyQuads read{i};
      const Words level =
          load_records(occupancy.levels.data(), hn::ShiftRight<8>(read(quads.deepest_lod) + splat(255)));
      store(level.w0 + level.w1 * read(quads.paint.image), &first_cell[i]);
      store(level.w2, &columns[i]);
      // Just short of the full count, so that the far edge is still in the last cell.
      const Floats nearly = splat(1 - 0x1p-16F);
      store(to_floats(level.w2) * nearly / (read(quads.s_high) - read(quads.s_low)), &cells_per_s[i]);
      store(to_floats(level.w3) * nearly / (read(quads.t_high) - read(quads.t_low)), &cells_per_t[i]);
    }
  }
};

/// What a map says of the cells within some distance of a point.
struct Surroundings {
  Mask may_show, may_be_cut;
};

struct MapLanes {
  const std::uint8_t* cells;
  Ints first_cell, columns;
  Floats cells_per_s, cells_per_t;

  template <class Read>
  static HWY_INLINE MapLanes of(const Occupancy& occupancy, const MapChoices& maps, Read read) {
    return {occupancy.cells.data(), read(maps.first_cell), read(maps.columns), read(maps.cells_per_s),
            read(maps.cells_per_t)};
  }

  [[nodiscard]] HWY_INLINE Ints cell_of(const Surface& surface, const TexturePoint& point) const {
    return first_cell + dot_halves(truncate((point.t - surface.t_low) * cells_per_t), columns) +
           truncate((point.s - surface.s_low) * cells_per_s);
  }

  /// For the cells fewer than `reach` moves from `cell`.
  [[nodiscard]] HWY_INLINE Surroundings around(Ints cell, Ints reach) const {
    const Ints distances = load_bytes(cells, cell);
    return {less(distances & splat(15), reach), less(distances & splat(240), hn::ShiftLeft<4>(reach))};
  }
};

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
