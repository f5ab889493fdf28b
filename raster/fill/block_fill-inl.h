// Fills primitives patch by patch: it lists their blocks, filters those blocks' patches, and has the rest
// sampled and written. Small primitives share one list.

#if defined(PLACARD_RASTER_BLOCK_FILL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_BLOCK_FILL_INL_H
#undef PLACARD_RASTER_BLOCK_FILL_INL_H
#else
#define PLACARD_RASTER_BLOCK_FILL_INL_H
#endif

#include "raster/fill/patch_filter-inl.h"
#include "raster/fill/patch_shader-inl.h"
#include "raster/fill/patch_writer-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

class BlockFill {
 public:
  BlockFill(TileBuffers& tile, PatchWriter& writer)
      : blocks_(tile), filter_(tile, blocks_, patches_), shader_(tile), writer_(writer), tile_(tile) {}

  /// Draws the primitives that have a bit in `lanes`, in order. Their boxes must not be empty.
  HWY_NOINLINE void draw(DrawCall& call, std::uint32_t lanes) {
    while (lanes != 0) {
      const std::uint32_t group = take_group(call, lanes);
      if (group == 0) continue;
      std::has_single_bit(group) ? draw_group<false>(call, group) : draw_group<true>(call, group);
    }
  }

 private:
  /// With this many blocks in its box, it pays to find a primitive's hidden rows before its spans.
  static constexpr int kWorthTrimming = 32;
  /// A primitive with this many blocks in its box has a list to itself.
  static constexpr int kLarge = 128;
  /// Primitives in one list cannot hide each other's blocks, so a list is closed at about this many.
  static constexpr int kGroupBlocks = 192;
  static_assert(kGroupBlocks + kLarge <= BlockList::kCapacity);

  /// A filtered list, as the writer takes it.
  struct Filtered {
    static constexpr bool kAllOpen = false;

    HWY_INLINE Filtered(const Patches& patches, const Sample* samples)
        : patches(patches), samples(samples), size(patches.count) {}

    [[nodiscard]] HWY_INLINE int count() const { return size; }
    [[nodiscard]] HWY_INLINE Patch patch(int k) const { return patches.list[k]; }
    [[nodiscard]] HWY_INLINE const Sample& sample(int k, Patch /*patch*/) const { return samples[k]; }
    [[nodiscard]] HWY_INLINE Coverage coverage(int /*k*/, Patch patch) const {
      const Floats nearness = patches.nearness[patch.slot()];
      return {nearness, nearness > splat(kNothingDrawn)};
    }

    const Patches& patches;
    const Sample* samples;
    int size;
  };

  /// A list that is not filtered. Its texels are read only as they are written, since reading keeps a
  /// processor's load ports busy, and writing its arithmetic.
  template <bool kMixed>
  class Unfiltered {
   public:
    static constexpr bool kAllOpen = false;

    HWY_INLINE Unfiltered(BlockFill& fill, const DrawCall& call, const Lookup* lookups, bool two_levels)
        : fill_(fill),
          primitives_(call.primitives),
          interpolator_(call, fill.patches_.list[0]),
          sampler_(call.material),
          lookups_(lookups),
          count_(fill.patches_.count),
          two_levels_(two_levels),
          tests_depth_(call.material.blended() && fill.tile_.has_depth) {}

    [[nodiscard]] HWY_INLINE int count() const { return count_; }
    [[nodiscard]] HWY_INLINE Patch patch(int k) const { return fill_.patches_.list[k]; }
    [[nodiscard]] HWY_INLINE Sample sample(int k, Patch /*patch*/) const {
      return sampler_.read_any(lookups_[k], two_levels_);
    }
    [[nodiscard]] HWY_INLINE Coverage coverage(int k, Patch patch) const {
      const auto [nearness, covered] = interpolator_.coverage(fill_.blocks_, patch);
      const Mask open = hn::AndNot(lanes_of_bits(fill_.patches_.cut[k]), covered);
      if (!tests_depth_) return {nearness, open};
      const Depth<> depth{nearness, splat(primitives_.paint.order[patch.lane()]), splat(0)};
      return {nearness,
              hn::And(open, fill_.tile_.template depths<false>().test(patch.index() * kLanes, depth))};
    }

   private:
    BlockFill& fill_;
    const Primitives& primitives_;
    Interpolator<kMixed> interpolator_;
    Sampler sampler_;
    const Lookup* lookups_;
    int count_;
    bool two_levels_, tests_depth_;
  };

  /// Removes the first few of `lanes`, and returns those of them that are not hidden.
  HWY_INLINE std::uint32_t take_group(DrawCall& call, std::uint32_t& lanes) const {
    const std::uint32_t in_vector = ((1U << kLanes) - 1) << std::countr_zero(lanes) / kLanes * kLanes;
    std::uint32_t group = 0;
    for (int blocks = 0; (lanes & in_vector) != 0 && blocks < kGroupBlocks; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      const auto size = [&]() HWY_ATTR {
        const Box box = blocks_of(tile_.local(call.box(lane)));
        return box.width() * box.height();
      };
      const bool shows = !tile_.has_hi_z || size() < kWorthTrimming || call.drop_hidden_rows(lane, tile_);
      const int own = shows ? size() : 0;
      if (own >= kLarge && group != 0) break;
      group |= (shows ? 1U : 0U) << lane;
      blocks += own >= kLarge ? kGroupBlocks : own;
    }
    return group;
  }

  template <bool kMixed>
  HWY_NOINLINE void draw_group(const DrawCall& call, std::uint32_t lanes) {
    const Material& material = call.material;
    // Most listed blocks do show, so a closer look pays only where a patch is dear to sample. A look at each
    // pixel's cell also needs the alpha test, which idles many patches.
    const bool dear = ((call.two_levels | call.scattered) & lanes) != 0;
    const bool by_cells = dear && material.occupancy && !material.blended();
    // Where a block is several patches, more of them are idle. Only filtering keeps what shading needs.
    const bool filters = kPatchesPerBlock > 1 || by_cells || material.shaded() ||
                         tile_.blending.defers_triangles ||
                         ((call.varying_lods | call.scattered) & lanes) != 0;
    for (std::span<const std::int32_t> blocks = blocks_.make(call, lanes); !blocks.empty();)
      blocks = filters ? draw_filtered<kMixed>(call, lanes, by_cells, blocks)
                       : draw_unfiltered<kMixed>(call, lanes, blocks);
  }

  /// These two draw the first of `blocks`, and return the rest.
  template <bool kMixed>
  HWY_INLINE std::span<const std::int32_t> draw_filtered(const DrawCall& call, std::uint32_t lanes,
                                                         bool by_cells,
                                                         std::span<const std::int32_t> blocks) {
    const Material& material = call.material;
    blocks = filter_.list_open<kMixed>(call, blocks);
    if (patches_.count > 0) filter_.find_points<kMixed>(call, by_cells);
    if (patches_.count == 0) return blocks;
    if (material.cutout) filter_.cut_out<kMixed, true>(call, material.occupancy && !by_cells);
    const Sample* const samples = shader_.shade<kMixed>(call, lanes, patches_);
    if (!material.blended()) {
      material.triangles ? writer_.test<true, true, Filtered>(false, patches_, samples)
                         : writer_.test<kMixed, false, Filtered>(call.has_ties(), patches_, samples);
    } else if (tile_.blending.defers_triangles) {
      material.triangles ? writer_.defer<Filtered>(patches_, samples)
                         : writer_.blend_among_deferred<Filtered>(patches_, samples);
    } else {
      writer_.blend<kMixed, Filtered>(patches_, samples);
    }
    return blocks;
  }

  template <bool kMixed>
  HWY_INLINE std::span<const std::int32_t> draw_unfiltered(const DrawCall& call, std::uint32_t lanes,
                                                           std::span<const std::int32_t> blocks) {
    blocks = filter_.list_all(blocks);
    if (call.material.cutout) filter_.cut_out<kMixed, false>(call, call.material.occupancy != nullptr);
    const Lookup* const lookups = shader_.find_texels<kMixed, false>(call, lanes, patches_);
    const bool two_levels = (call.two_levels & lanes) != 0;
    call.material.blended()
        ? writer_.blend<kMixed, Unfiltered<kMixed>>(*this, call, lookups, two_levels)
        : writer_.test<kMixed, false, Unfiltered<kMixed>>(call.has_ties(), *this, call, lookups, two_levels);
    return blocks;
  }

  BlockList blocks_;
  Patches patches_{};
  PatchFilter filter_;
  PatchShader shader_;
  PatchWriter& writer_;
  TileBuffers& tile_;
};

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
