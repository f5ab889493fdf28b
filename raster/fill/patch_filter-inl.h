// Takes out of a list the patches that are hidden or empty, and the pixels beyond the cutout.

#if defined(PLACARD_RASTER_PATCH_FILTER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_PATCH_FILTER_INL_H
#undef PLACARD_RASTER_PATCH_FILTER_INL_H
#else
#define PLACARD_RASTER_PATCH_FILTER_INL_H
#endif

#include "raster/fill/patches-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

class PatchFilter {
 public:
  PatchFilter(TileBuffers& tile, const BlockList& blocks, Patches& patches)
      : tile_(tile), blocks_(blocks), patches_(patches) {}

  /// These two fill the list from the first of `blocks`, and return the rest.
  HWY_INLINE std::span<const std::int32_t> list_all(std::span<const std::int32_t> blocks) {
    const std::size_t used = std::min<std::size_t>(blocks.size(), Patches::kCapacity / kPatchesPerBlock);
    // One length for every list spares a branch. The list of blocks has room to be read past its end.
    for (unsigned k = 0; k < Patches::kCapacity; ++k)
      patches_.list[k] = {static_cast<std::uint32_t>(blocks.data()[k / kPatchesPerBlock]) +
                          k % kPatchesPerBlock};
    patches_.count = static_cast<int>(used) * kPatchesPerBlock;

    patches_.cut.fill(0);
    return blocks.subspan(used);
  }

  template <bool kMixed>
  HWY_INLINE std::span<const std::int32_t> list_open(const DrawCall& call,
                                                     std::span<const std::int32_t> blocks) {
    const bool rough = !call.material.blended() && !call.has_ties() && !call.clipped;
    return rough ? list_in_front<kMixed, true>(call, blocks) : list_in_front<kMixed, false>(call, blocks);
  }

  /// Call it after `list_open`. With `by_cells`, it also drops the patches in which no pixel may show.
  template <bool kMixed>
  HWY_INLINE void find_points(const DrawCall& call, bool by_cells) {
    if (call.parallel) {
      by_cells ? interpolate<kMixed, true, true>(call) : interpolate<kMixed, true, false>(call);
    } else {
      by_cells ? interpolate<kMixed, false, true>(call) : interpolate<kMixed, false, false>(call);
    }
    if (by_cells) drop_empty_patches(*call.material.occupancy);
  }

  /// Marks the pixels beyond the cutout. With `by_cells`, it first asks the map which patches may have any.
  template <bool kMixed, bool kFiltered>
  HWY_INLINE void cut_out(const DrawCall& call, bool by_cells) {
    std::uint64_t doubtful = 0;
    static_assert(Patches::kCapacity <= 64);
    for (int k = 0; k < Patches::kCapacity; k += kLanes) {
      const Ints words = load(reinterpret_cast<const std::int32_t*>(&patches_.list[k]));
      doubtful |= std::uint64_t{lane_bits(kF, less(splat(0), words & splat(Patch::kMayBeCut)))} << k;
    }
    doubtful &= ~std::uint64_t{0} >> (64 - patches_.count);
    if (doubtful != 0) test_outlines<kMixed, kFiltered>(call, by_cells, doubtful);
  }

 private:
  /// A tested fragment meets the whole depth test as it is written, so a `kRough` test may let ties pass.
  template <bool kMixed, bool kRough>
  HWY_NOINLINE std::span<const std::int32_t> list_in_front(const DrawCall& call,
                                                           std::span<const std::int32_t> blocks) {
    const Primitives& primitives = call.primitives;
    const Interpolator<kMixed> interpolator(call, {static_cast<std::uint32_t>(blocks[0])});
    TileBuffers& tile = tile_;
    const BlockList& list = blocks_;
    Patches& patches = patches_;
    const bool has_depth = tile.has_depth;
    const bool triangles = call.material.triangles;
    const bool dimmed = tile.dimmed;
    const Floats least = splat(tile.blending.least_transmittance);
    std::uint32_t count = 0;
    std::size_t used = 0;
    for (; used < blocks.size() && count + kPatchesPerBlock <= Patches::kCapacity; ++used) {
      const Patch block{static_cast<std::uint32_t>(blocks[used])};
      for (unsigned part = 0; part < kPatchesPerBlock; ++part) {
        const PartOfBlock patch{block, part};
        const Offset offset = interpolator.offset(patch);
        const OnePrimitive read{patch.lane()};
        auto [nearness, open] = interpolator.template coverage<!kRough>(list, patch);
        const std::size_t pixel = patch.index() * kLanes;
        if (kRough) {
          open = hn::And(open, nearness >= load(&tile.nearness[pixel]));
        } else if (has_depth) {
          const Ints order = read(primitives.paint.order);
          open = hn::And(
              open, triangles ? tile.depths<true>().test(pixel, {nearness, order, read(primitives.triangle)})
                              : tile.depths<false>().test(pixel, {nearness, order, splat(0)}));
        }
        if (!kRough && dimmed) open = hn::And(open, tile.sums[patch.index()].transmittance >= least);
        patches.nearness[count] = hn::IfThenElse(open, nearness, splat(kNothingDrawn));
        patches.offsets[count] = {offset.x, offset.y};
        patches.list[count] = {block.word + part + (count << Patch::kSlotShift)};
        count += any(open) ? 1 : 0;
      }
    }
    patches.count = static_cast<int>(count);
    return blocks.subspan(used);
  }

  template <bool kMixed, bool kParallel, bool kFindsCells>
  HWY_NOINLINE void interpolate(const DrawCall& call) {
    Patches& patches = patches_;
    const Interpolator<kMixed> interpolator(call, patches.list[0]);
    const auto map_of = per_primitive<kMixed>(
        patches.list[0].lane(), [&](OnePrimitive read) HWY_ATTR { return MapLanes::of(call.maps, read); });
    const std::size_t count = patches.count;
    for (std::size_t k = 0; k < count; ++k) {
      const std::size_t lane = patches.list[k].lane();
      const Surface& surface = interpolator.surface(lane);
      const TexturePoint point =
          kParallel ? surface.at(patches.offsets[k], splat(1.0F)) : surface.at(patches.offsets[k]);
      if (kFindsCells) {
        static_assert(Occupancy::kEmptyCell == 0);
        const Floats cells = floats_of(map_of(lane).cell_of(surface, point));
        store(bits_of(hn::IfThenElseZero(patches.nearness[k] > splat(kNothingDrawn), cells)),
              &cells_[k * kLanes]);
      }
      patches.points[k] = {point.s, point.t, point.w};
    }
  }

  HWY_NOINLINE void drop_empty_patches(const Occupancy& occupancy) {
    Patches& patches = patches_;
    const std::uint8_t* cells = occupancy.cells.data();
    const std::size_t count = patches.count;
    std::size_t kept = 0;
    for (std::size_t k = 0; k < count; ++k) {
      const unsigned flags = flags_of_cells(cells, k);
      const std::uint32_t settled =
          (~flags & Occupancy::kMayBeCut) * (Patch::kMayBeCut / Occupancy::kMayBeCut);
      patches.list[kept] = {patches.list[k].word & ~settled};
      kept += (flags & Occupancy::kMayShow) / Occupancy::kMayShow;
    }
    patches.count = static_cast<int>(kept);
  }

  /// Returns the flags that any of a patch's cells has.
  [[nodiscard]] HWY_INLINE unsigned flags_of_cells(const std::uint8_t* cells, std::size_t k) const {
    std::uint8_t flags = 0;
    for (int lane = 0; lane < kLanes; ++lane)
      flags |= cells[static_cast<unsigned>(cells_[k * kLanes + lane])];
    return flags;
  }

  /// `doubtful` has a bit for each patch to test.
  template <bool kMixed, bool kFiltered>
  HWY_NOINLINE void test_outlines(const DrawCall& call, bool by_cells, std::uint64_t doubtful) {
    const Interpolator<kMixed> interpolator(call, patches_.list[0]);
    if (by_cells) {
      for_each_bit(doubtful, [&](int k) HWY_ATTR {
        const Patch patch = patches_.list[k];
        const MapLanes map = MapLanes::of(call.maps, OnePrimitive{patch.lane()});
        store(map.cell_of(interpolator.surface(patch.lane()),
                          point_of<kFiltered>(interpolator, patches_, patch)),
              &cells_[k * kLanes]);
      });
      const std::uint8_t* cells = call.material.occupancy->cells.data();
      for_each_bit(std::exchange(doubtful, 0), [&](int k) HWY_ATTR {
        doubtful |= std::uint64_t{flags_of_cells(cells, k) / Occupancy::kMayBeCut} << k;
      });
    }
    for_each_bit(doubtful, [&](int k) HWY_ATTR {
      const Patch patch = patches_.list[k];
      const std::int32_t image = call.primitives.paint.image[patch.lane()];
      const TexturePoint& point = point_of<kFiltered>(interpolator, patches_, patch);
      const Mask kept = inside(call.material.cutout->of(image).outline,
                               uv_of(*call.material.atlas, image, point.s, point.t));
      if (kFiltered) {
        patches_.nearness[patch.slot()] =
            hn::IfThenElse(kept, patches_.nearness[patch.slot()], splat(kNothingDrawn));
      } else {
        patches_.cut[k] = ~lane_bits(kF, kept);
      }
    });
  }

  /// For each pixel of each patch, the index of its occupancy cell.
  Padded<std::int32_t, std::size_t{Patches::kCapacity} * kLanes> cells_{};
  TileBuffers& tile_;
  const BlockList& blocks_;
  Patches& patches_;
};

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
