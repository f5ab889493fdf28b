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
  BlockFill(TileBuffers& tile, PatchWriter& writer) : blocks_(tile), filter_(tile, blocks_, patches_), shader_(tile), writer_(writer), tile_(tile) {}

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

  /// The listed patches, as the writer takes them.
  template <bool kMixed, bool kFiltered>
  class Source {
   public:
    HWY_INLINE Source(BlockFill& fill, const DrawCall& call, const PatchSamples& samples)
        : fill_(fill),
          primitives_(call.primitives),
          interpolator_(call, fill.patches_.list[0]),
          samples_(samples),
          count_(fill.patches_.count),
          
          cut_(call.material.cutout.has_value()),
          tests_depth_(call.material.blended() && fill.tile_.has_depth) {}

    [[nodiscard]] HWY_INLINE int count() const { return count_; }
    [[nodiscard]] HWY_INLINE Patch patch(int k) const { return fill_.patches_.list[k]; }
    [[nodiscard]] HWY_INLINE Sample sample(int k, Patch /*patch*/) const { return samples_.at<kFiltered>(k); }
    [[nodiscard]] HWY_INLINE Coverage coverage(int k, Patch patch) const {
      Floats nearness;
      Mask open;
      if (kFiltered) {
        nearness = fill_.patches_.nearness[patch.slot()];
        open = nearness > splat(kNothingDrawn);
      } else {
        const Coverage covered = interpolator_.coverage(fill_.blocks_, patch);
        nearness = covered.nearness;
        open = covered.open;
        if (tests_depth_) {
          open = hn::And(open, fill_.tile_.template depths<false>().test(patch.index() * kLanes, {nearness, splat(primitives_.paint.order[patch.lane()]), splat(0)}));
        }
      }
      return {nearness, cut_ ? hn::AndNot(lanes_of_bits(fill_.patches_.cut[k]), open) : open};
    }

   private:
    BlockFill& fill_;
    const Primitives& primitives_;
    Interpolator<kMixed> interpolator_;
    PatchSamples samples_;
    int count_;
    bool cut_, tests_depth_;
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
  HWY_NOINLINE void draw_group(const DrawCall& call, std::uint32_t lanes) {
    const Material& material = call.material;
    // Most listed blocks do show, so a closer look pays only where a patch is dear to sample. A look at each
    // pixel's cell also needs the alpha test, which idles many patches.
    const bool dear = ((call.two_levels | call.scattered) & lanes) != 0;
    const bool by_cells = dear && material.occupancy && !material.blended();
    // Where a block is several patches, more of them are idle. Only filtering keeps what shading needs.
    const bool filters = kPatchesPerBlock > 1 || by_cells || material.shaded() || tile_.blending.defers_triangles ||
                         ((call.varying_lods | call.scattered) & lanes) != 0;
    for (std::span<const std::int32_t> blocks = blocks_.make(call, lanes); !blocks.empty();) {
      blocks = filters ? filter_.list_open<kMixed>(call, blocks) : filter_.list_all(blocks);
      if (filters && patches_.count > 0) filter_.find_points<kMixed>(call, by_cells);
      if (patches_.count == 0) continue;
      if (material.cutout) filter_.cut_out<kMixed>(call, material.occupancy && !by_cells);
      filters ? write<kMixed, true>(call, lanes) : write<kMixed, false>(call, lanes);
    }
  }

  template <bool kMixed, bool kFiltered>
  HWY_INLINE void write(const DrawCall& call, std::uint32_t lanes) {
    using Own = Source<kMixed, kFiltered>;
    using General = Source<true, true>;
    const PatchSamples samples = shader_.shade<kMixed, kFiltered>(call, lanes, patches_);
    const bool triangles = kFiltered && call.material.triangles;
    if (!call.material.blended()) {
      triangles ? writer_.test<true, true, General>(false, *this, call, samples)
                : writer_.test<kMixed, false, Own>(call.has_ties(), *this, call, samples);
    } else if (kFiltered && tile_.blending.defers_triangles) {
      triangles ? writer_.defer<General>(*this, call, samples) : writer_.blend_among_deferred<General>(*this, call, samples);
    } else {
      writer_.blend<kMixed, Own>(*this, call, samples);
    }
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
