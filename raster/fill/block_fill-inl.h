// Fills primitives patch by patch. From their blocks it keeps the patches with a covered pixel in front, and
// of those the ones in which such a pixel may show. Small primitives share one list.

#if defined(PLACARD_RASTER_BLOCK_FILL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_BLOCK_FILL_INL_H
#undef PLACARD_RASTER_BLOCK_FILL_INL_H
#else
#define PLACARD_RASTER_BLOCK_FILL_INL_H
#endif

#include "raster/fill/block_list-inl.h"
#include "raster/fill/patch_shader-inl.h"
#include "raster/fill/patch_writer-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

class BlockFill {
 public:
  BlockFill(TileBuffers& tile, PatchWriter& writer) : blocks_(tile), shader_(tile), writer_(writer), tile_(tile) {}

  /// Draws the primitives that have a bit in `lanes`, in order. Their boxes must not be empty.
  HWY_NOINLINE void draw(DrawCall& call, std::uint32_t lanes) {
    while (lanes != 0) {
      const std::uint32_t group = take_group(call, lanes);
      if (group == 0) continue;
      std::has_single_bit(group) ? draw_group<false>(call, group) : draw_group<true>(call, group);
    }
  }

 private:
  /// A primitive with this many blocks in its box has a list to itself.
  static constexpr int kLarge = 128;
  /// Primitives in one list cannot hide each other's blocks, so a list is closed at about this many.
  static constexpr int kGroupBlocks = 192;
  static_assert(kGroupBlocks + kLarge <= BlockList::kCapacity);

  enum class Kind { kCard, kParallelCard, kTriangle };

  /// The sampled patches, as the writer takes them.
  struct Source {
    const Patches& patches;
    const Sample* samples;
    int size;

    [[nodiscard]] HWY_INLINE int count() const { return size; }
    [[nodiscard]] HWY_INLINE std::size_t index(int k) const { return patches.list[k].index; }
    [[nodiscard]] HWY_INLINE std::size_t lane(int k) const { return patches.list[k].lane; }
    [[nodiscard]] HWY_INLINE const Sample& sample(int k) const { return samples[k]; }
    [[nodiscard]] HWY_INLINE Floats nearness(int k) const { return patches.nearness[patches.list[k].slot]; }
    [[nodiscard]] HWY_INLINE Mask open(int k) const { return patches.open(patches.list[k].slot); }
  };

  /// Removes the first few of `lanes`, and returns those of them that are not hidden.
  HWY_INLINE std::uint32_t take_group(DrawCall& call, std::uint32_t& lanes) const {
    const std::uint32_t in_vector = ((1U << kLanes) - 1) << std::countr_zero(lanes) / kLanes * kLanes;
    std::uint32_t group = 0;
    for (int blocks = 0; (lanes & in_vector) != 0 && blocks < kGroupBlocks; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      const bool shows = !tile_.has_hi_z || call.drop_hidden_rows(lane, tile_);
      const Box box = blocks_of(tile_.local(call.box(lane)));
      const int own = shows ? box.width() * box.height() : 0;
      if (own >= kLarge && group != 0) break;
      group |= (shows ? 1U : 0U) << lane;
      blocks += own >= kLarge ? kGroupBlocks : own;
    }
    return group;
  }

  template <bool kMixed>
  HWY_INLINE void draw_group(const DrawCall& call, std::uint32_t lanes) {
    const Material& material = call.material;
    for (std::span<const std::int32_t> blocks = blocks_.make(call, lanes); !blocks.empty();) {
      blocks = material.triangles ? list_patches<kMixed, Kind::kTriangle>(call, blocks)
               : call.parallel    ? list_patches<kMixed, Kind::kParallelCard>(call, blocks)
                                  : list_patches<kMixed, Kind::kCard>(call, blocks);
      if (patches_.count == 0) continue;
      call.parallel ? find_points<kMixed, true>(call) : find_points<kMixed, false>(call);
      // Looking up each pixel's cell pays where texels are dear, and the alpha test idles many patches.
      const bool reads_every_cell = material.occupancy && !material.blended() && ((call.two_levels | call.scattered) & lanes) != 0;
      if (reads_every_cell) drop_empty_patches<kMixed>(call);
      if (patches_.count == 0) continue;
      if (material.cutout) cut_out(call, material.occupancy && !reads_every_cell);
      write<kMixed>(call, {patches_, shader_.shade<kMixed>(call, lanes, patches_), patches_.count});
    }
  }

  template <bool kMixed>
  HWY_INLINE void write(const DrawCall& call, const Source& source) {
    const bool triangles = call.material.triangles;
    if (!call.material.blended()) {
      triangles ? writer_.test<kMixed, true>(source, false) : writer_.test<kMixed, false>(source, call.has_ties());
    } else if (!tile_.blending.defers_triangles) {
      writer_.blend<kMixed>(source);
    } else {
      triangles ? writer_.defer(source) : writer_.blend_among_deferred(source);
    }
  }

  /// Fills `patches_` from the first of `blocks`, and returns the rest.
  template <bool kMixed, Kind kKind>
  HWY_NOINLINE std::span<const std::int32_t> list_patches(const DrawCall& call, std::span<const std::int32_t> blocks) {
    struct Placed {
      Offset tile_corner;
      DepthPlane depth;
      Ints order, triangle;
    };
    const Primitives& primitives = call.primitives;
    const auto placed_of = per_primitive<kMixed>(ListedBlock{static_cast<std::uint32_t>(blocks[0])}.lane(), [&](OnePrimitive read) HWY_ATTR {
      return Placed{{read(call.tile_x), read(call.tile_y)}, DepthPlane::of(primitives, read), read(primitives.paint.order),
                    kKind == Kind::kTriangle ? read(primitives.triangle) : splat(0)};
    });
    TileBuffers& tile = tile_;
    const auto depths = tile.depths<kKind == Kind::kTriangle>();
    const bool has_depth = tile.has_depth;
    const bool accumulating = tile.dimmed;
    const Floats least = splat(tile.blending.least_transmittance);
    const bool clipped = call.clipped;
    std::size_t count = 0;
    std::size_t used = 0;
    for (; used < blocks.size() && count + kPatchesPerBlock <= Patches::kCapacity; ++used) {
      const ListedBlock block{static_cast<std::uint32_t>(blocks[used])};
      const Placed& placed = placed_of(block.lane());
      const Offset corner = block_position(block.block());
      for (int part = 0; part < kPatchesPerBlock; ++part) {
        const std::size_t index = block.block() * kPatchesPerBlock + part;
        const Offset within = position_in_block(part * kLanes);
        const Floats x = corner.x + within.x;
        const Offset offset{x + placed.tile_corner.x, corner.y + (within.y + placed.tile_corner.y)};
        const Floats nearness = kKind == Kind::kParallelCard ? placed.depth.nearest : placed.depth.at(offset);
        Mask open = blocks_.covered(block, part * kLanes, x);
        if (has_depth) open = hn::And(open, depths.test(index * kLanes, {nearness, placed.order, placed.triangle}));
        if (accumulating) open = hn::And(open, tile.sums[index].transmittance >= least);
        if (clipped) open = hn::And(open, call.range.contains(nearness));
        patches_.offsets[count] = offset;
        patches_.nearness[count] = hn::IfThenElse(open, nearness, splat(kNothingDrawn));
        patches_.list[count] = {static_cast<std::uint16_t>(index), static_cast<std::uint16_t>(block.lane()),
                                static_cast<std::uint16_t>(count), block.may_be_cut()};
        count += any(open) ? 1 : 0;
      }
    }
    patches_.count = static_cast<int>(count);
    return blocks.subspan(used);
  }

  template <bool kMixed>
  [[nodiscard]] HWY_INLINE auto surfaces(const DrawCall& call) const {
    return per_primitive<kMixed>(patches_.list[0].lane, [&primitives = call.primitives](OnePrimitive read) HWY_ATTR {
      return Surface::of(primitives, read);
    });
  }

  template <bool kMixed, bool kParallel>
  HWY_NOINLINE void find_points(const DrawCall& call) {
    const auto surface_of = surfaces<kMixed>(call);
    const int count = patches_.count;
    for (int k = 0; k < count; ++k) {
      const Surface& surface = surface_of(patches_.list[k].lane);
      patches_.points[k] = kParallel ? surface.at(patches_.offsets[k], splat(1.0F)) : surface.at(patches_.offsets[k]);
    }
  }

  HWY_INLINE void find_cells(const Surface& surface, const MapLanes& map, std::size_t slot) {
    store(select(patches_.open(slot), map.cell_of(surface, patches_.points[slot]), splat(Occupancy::kEmptyCell)),
          &cells_[slot * kLanes]);
  }

  /// Returns the flags that any of a patch's cells has.
  [[nodiscard]] HWY_INLINE unsigned flags_of_cells(const std::uint8_t* cells, std::size_t slot) const {
    std::uint8_t flags = 0;
    for (int lane = 0; lane < kLanes; ++lane) flags |= cells[static_cast<unsigned>(cells_[slot * kLanes + lane])];
    return flags;
  }

  template <bool kMixed>
  HWY_NOINLINE void drop_empty_patches(const DrawCall& call) {
    const auto surface_of = surfaces<kMixed>(call);
    const auto map_of = per_primitive<kMixed>(patches_.list[0].lane,
                                              [&](OnePrimitive read) HWY_ATTR { return MapLanes::of(call.maps, read); });
    const int count = patches_.count;
    for (int k = 0; k < count; ++k) find_cells(surface_of(patches_.list[k].lane), map_of(patches_.list[k].lane), k);
    const std::uint8_t* cells = call.material.occupancy->cells.data();
    std::size_t kept = 0;
    for (int k = 0; k < count; ++k) {
      const unsigned flags = flags_of_cells(cells, k);
      Patch patch = patches_.list[k];
      patch.may_be_cut &= flags / Occupancy::kMayBeCut;
      patches_.list[kept] = patch;
      kept += (flags & Occupancy::kMayShow) / Occupancy::kMayShow;
    }
    patches_.count = static_cast<int>(kept);
  }

  /// Takes out the pixels beyond the cutout. With `by_cells`, it first asks the map which patches have any.
  HWY_NOINLINE void cut_out(const DrawCall& call, bool by_cells) {
    const Primitives& primitives = call.primitives;
    std::array<Patch, Patches::kCapacity> doubtful;
    std::size_t count = 0;
    for (const Patch patch : std::span(patches_.list).first(patches_.count)) {
      doubtful[count] = patch;
      count += patch.may_be_cut;
    }
    if (by_cells) {
      const auto listed = std::span(doubtful).first(std::exchange(count, 0));
      for (const Patch patch : listed) {
        const OnePrimitive read{patch.lane};
        find_cells(Surface::of(primitives, read), MapLanes::of(call.maps, read), patch.slot);
      }
      const std::uint8_t* cells = call.material.occupancy->cells.data();
      for (const Patch patch : listed) {
        doubtful[count] = patch;
        count += flags_of_cells(cells, patch.slot) / Occupancy::kMayBeCut;
      }
    }
    for (const Patch patch : std::span(doubtful).first(count)) {
      const std::int32_t image = primitives.paint.image[patch.lane];
      const TexturePoint& point = patches_.points[patch.slot];
      const Mask kept = inside(call.material.cutout->of(image).outline, uv_of(*call.material.atlas, splat(image), point.s, point.t));
      patches_.nearness[patch.slot] = hn::IfThenElse(kept, patches_.nearness[patch.slot], splat(kNothingDrawn));
    }
  }

  BlockList blocks_;
  Patches patches_{};
  /// For each pixel of each patch, the index of its occupancy cell.
  Padded<std::int32_t, std::size_t{Patches::kCapacity} * kLanes> cells_{};
  PatchShader shader_;
  PatchWriter& writer_;
  TileBuffers& tile_;
};

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
