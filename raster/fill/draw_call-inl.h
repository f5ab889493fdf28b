// A batch of primitives on its way into a tile, and what the occupancy maps say of each.

#if defined(PLACARD_RASTER_DRAW_CALL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_DRAW_CALL_INL_H
#undef PLACARD_RASTER_DRAW_CALL_INL_H
#else
#define PLACARD_RASTER_DRAW_CALL_INL_H
#endif

#include <utility>

#include "raster/fill/tile_buffers-inl.h"
#include "raster/setup/fragment-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

/// The occupancy map that serves each primitive.
struct MapChoices {
  Column<std::int32_t> first_cell, columns;
  Column<float> cells_per_s, cells_per_t;
  Column<std::int32_t> block_reach;  ///< No pixel of a block is this many cells from the block's centre.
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

struct BoxLanes {
  Ints left, top, right, bottom;
};

/// Returns a box around the Offsets, up to `last`, whose (s, t) may lie in each lane's Occupancy::Window.
///
/// From the centre, a pixel's change in (s, t) is the steps there times its change in position, over its own
/// q. So inverting the steps takes the window to the screen, give or take the change in q.
HWY_INLINE BoxLanes pixels_in_window(const Surface& surface, Offset last, const Words& window) {
  const Floats half = splat(0.5F);
  const Offset centre{last.x * half, last.y * half};
  const Floats q = surface.q.at(centre);
  const Floats q_change = hn::Abs(surface.q.per_x) * centre.x + hn::Abs(surface.q.per_y) * centre.y;
  const Floats w = splat(1.0F) / q;
  const Floats s = surface.s.at(centre) * w;
  const Floats t = surface.t.at(centre) * w;
  const Steps steps = surface.steps(s, t);
  const Floats diagonal = steps.s_per_x * steps.t_per_y;
  const Floats antidiagonal = steps.s_per_y * steps.t_per_x;
  const Floats inverse = splat(1.0F) / (diagonal - antidiagonal);
  // A card that is steep or nearly edge-on keeps its whole bounds; so does one whose numbers are NaN.
  const Mask tame = hn::And(q_change * splat(8.0F) < q,
                            (hn::Abs(diagonal) + hn::Abs(antidiagonal)) * hn::Abs(inverse) < splat(256.0F));

  struct Range {
    Floats middle, radius;
  };
  // An open side of the window is closed where the bounds end.
  const auto range = [&](Ints low, Ints high, Floats at, Floats per_x, Floats per_y) HWY_ATTR {
    const Floats reach = (hn::Abs(per_x) * centre.x + hn::Abs(per_y) * centre.y) * (w * splat(1.15F));
    const Floats from = clamp(floats_of(low) - at, hn::Neg(reach), reach);
    const Floats to = clamp(floats_of(high) - at, hn::Neg(reach), reach);
    return Range{(from + to) * half, (to - from) * half};
  };
  const Range along_s = range(window.w0, window.w1, s, steps.s_per_x, steps.s_per_y);
  const Range along_t = range(window.w2, window.w3, t, steps.t_per_x, steps.t_per_y);
  const auto pixels = [&](Floats per_s, Floats per_t, Floats origin, Floats end) HWY_ATTR {
    const Floats middle = (per_s * along_s.middle + per_t * along_t.middle) * inverse;
    const Floats radius =
        (hn::Abs(per_s) * along_s.radius + hn::Abs(per_t) * along_t.radius) * hn::Abs(inverse);
    const Floats slack =
        radius * q + (q_change + splat(0x1p-10F)) * (hn::Abs(middle) + radius) + splat(1.0F / 32);
    const Floats at = origin + middle * q;
    const Floats zero = splat(0.0F);
    return std::pair(truncate(hn::IfThenElse(tame, hn::Ceil(clamp(at - slack, zero, end)), zero)),
                     truncate(hn::IfThenElse(tame, clamp(at + slack + splat(1.0F), zero, end), end)));
  };
  const auto [left, right] = pixels(steps.t_per_y, hn::Neg(steps.s_per_y), centre.x, last.x + splat(1.0F));
  const auto [top, bottom] = pixels(hn::Neg(steps.t_per_x), steps.s_per_x, centre.y, last.y + splat(1.0F));
  return {left, top, right, bottom};
}

/// A batch of primitives with their material. Its boxes hold the tile's pixels in which each may show.
class DrawCall : public BoxColumns {
 public:
  HWY_INLINE DrawCall(const Primitives& primitives, const Material& material, DepthRange range,
                      const Box& area)
      : primitives(primitives), material(material), range(range) {
    for (std::size_t i = 0; i < primitives.count; i += kLanes) {
      const ManyPrimitives read{i};
      const Mask used = first_lanes(static_cast<int>(primitives.count - i));
      const Mask within = hn::And(
          read(primitives.span) < splat(kNotWhole),
          hn::And(range.contains(read(primitives.nearest)), range.contains(read(primitives.farthest))));
      clipped = clipped || any(hn::AndNot(within, used));
      parallel = parallel && !any(hn::AndNot(is_parallel(primitives, read), used));
      varying_lods |= lane_bits(kI, read(primitives.lod) == splat(kLodVaries)) << i;
      two_levels |= lane_bits(kF, less(splat(0), read(primitives.lod) & splat(255))) << i;
      if (material.fixed_lod && material.atlas->outgrows_cache())
        scattered |= lane_bits(kF, read(primitives.t_step) > splat(3.0F)) << i;
      store(to_floats(splat(area.left) - read(primitives.left)), &tile_x[i]);
      store(to_floats(splat(area.top) - read(primitives.top)), &tile_y[i]);

      const Ints width = read(primitives.right) - read(primitives.left);
      const Ints height = read(primitives.bottom) - read(primitives.top);
      const BoxLanes box = material.occupancy
                               ? choose_maps(i, {to_floats(width - splat(1)), to_floats(height - splat(1))})
                               : BoxLanes{splat(0), splat(0), width, height};
      store(hn::Max(read(primitives.left) + box.left, splat(area.left)), &left[i]);
      store(hn::Max(read(primitives.top) + box.top, splat(area.top)), &top[i]);
      store(select(used, hn::Min(read(primitives.left) + box.right, splat(area.right)), splat(0)), &right[i]);
      store(hn::Min(read(primitives.top) + box.bottom, splat(area.bottom)), &bottom[i]);
      // Only a primitive that reaches far out of the tile can have many rows that it misses there.
      const Ints beyond =
          hn::Max(splat(area.left) - read(primitives.left), read(primitives.right) - splat(area.right));
      if ((lane_bits(kF, hn::And(less(splat(16), beyond), used)) & ~(primitives.fills_box >> i)) != 0)
        drop_missed_rows(i);
    }
    flat = parallel && primitives.nearest[0] == primitives.nearest[primitives.count - 1];
  }

  /// Cuts a primitive's box down to the rows in which it may be in front, and returns whether any is left.
  HWY_INLINE bool drop_hidden_rows(std::size_t lane, const TileBuffers& tile) {
    const OnePrimitive read{lane};
    const Box blocks = blocks_of(tile.local(box(lane)));
    const std::uint32_t rows =
        has_ties() ? tile.open_rows(blocks, read(primitives.nearest), read(primitives.paint.order))
                   : tile.open_rows(blocks, read(primitives.nearest));
    top[lane] = std::max(top[lane], tile.area.top + std::countr_zero(rows) * kBlockSide);
    bottom[lane] =
        std::min(bottom[lane], tile.area.top + static_cast<int>(std::bit_width(rows)) * kBlockSide);
    return rows != 0;
  }

  /// Whether the primitives are likely to tie in depth with others, as a flat layer's sprites do.
  [[nodiscard]] bool has_ties() const { return flat && !material.blended() && !material.triangles; }

  MapChoices maps;
  Column<float> tile_x, tile_y;  ///< The Offset of the tile's top left.
  /// A bit for each primitive whose level of detail varies, and for each that may read two levels.
  std::uint32_t varying_lods = 0;
  std::uint32_t two_levels = 0;
  /// A bit for each that shrinks a large image without mip levels, so that each pixel waits for memory.
  std::uint32_t scattered = 0;
  const Primitives& primitives;
  const Material& material;
  DepthRange range;
  bool clipped = false;  ///< Some primitive reaches past the near or the far plane.
  bool flat = false;     ///< They are parallel to the screen, and the first and last have one depth.
  bool parallel = true;  ///< Every primitive is parallel to the screen.

 private:
  /// Narrows each box to the rows in which every edge lets some of its columns in, with a pixel's margin.
  HWY_NOINLINE void drop_missed_rows(std::size_t first) {
    const Doubles zero = splat(0.0);
    const Doubles one = splat(1.0);
    for (std::size_t i = first; i < first + kLanes; i += kDoubleLanes) {
      Doubles from = load_widened(&top[i]);
      Doubles to = load_widened(&bottom[i]);
      for (const auto& edge : primitives.edges) {
        const Doubles per_x = load(&edge.per_x[i]);
        const Doubles per_y = load(&edge.per_y[i]);
        const Doubles x = hn::IfThenElse(per_x > zero, load_widened(&right[i]), load_widened(&left[i]) - one);
        const Doubles y = hn::Neg(per_x * x + load(&edge.constant[i])) / per_y;
        from = hn::IfThenElse(hn::And(per_y > zero, y - one > from), y - one, from);
        to = hn::IfThenElse(hn::And(per_y < zero, y + one < to), y + one, to);
      }
      store(hn::Ceil(hn::Min(from, splat(0x1p24))), &top[i]);
      store(hn::Ceil(hn::Max(to, zero)), &bottom[i]);
    }
  }

  /// Returns the Offsets at which the maps may show anything.
  HWY_INLINE BoxLanes choose_maps(std::size_t i, Offset last) {
    const ManyPrimitives read{i};
    const Occupancy& occupancy = *material.occupancy;
    const Ints deepest_level = hn::ShiftRight<8>(read(primitives.deepest_lod) + splat(255));
    const Ints number = deepest_level + deepest_level +
                        select(less(splat(kLodVaries), read(primitives.lod)), splat(1), splat(0));
    const Words map = load_records(occupancy.maps.data(), number);
    store(map.w0 + map.w1 * read(primitives.paint.image), &maps.first_cell[i]);
    store(map.w2, &maps.columns[i]);
    // Just short of the full count, so that the far edge is still in the last cell.
    const Floats nearly = splat(1 - 0x1p-16F);
    const Floats cells_per_s =
        to_floats(map.w2) * nearly / (read(primitives.s_high) - read(primitives.s_low));
    const Floats cells_per_t =
        to_floats(map.w3) * nearly / (read(primitives.t_high) - read(primitives.t_low));
    store(cells_per_s, &maps.cells_per_s[i]);
    store(cells_per_t, &maps.cells_per_t[i]);
    // A block's pixels are within one and a half steps of its centre; the rest is margin.
    const Floats step = hn::Max(read(primitives.s_step) * cells_per_s, read(primitives.t_step) * cells_per_t);
    store(truncate(hn::Min(step * splat(1.52F) + splat(2.01F), splat(Occupancy::kFarthest + 1.0F))),
          &maps.block_reach[i]);

    const Ints window =
        read(primitives.paint.image) * splat(static_cast<std::int32_t>(occupancy.maps.size())) + number;
    return pixels_in_window(Surface::of(primitives, read), last,
                            load_records(occupancy.windows.data(), window));
  }
};

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
