// Fills the sprites that have a stamp.

#if defined(PLACARD_RASTER_STAMP_FILL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_STAMP_FILL_INL_H
#undef PLACARD_RASTER_STAMP_FILL_INL_H
#else
#define PLACARD_RASTER_STAMP_FILL_INL_H
#endif

#include "raster/fill/patch_writer-inl.h"
#include "raster/fill/stamps-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

class StampFill {
 public:
  StampFill(TileBuffers& tile, PatchWriter& writer) : writer_(writer), tile_(tile) {}

  void begin_tile() { stamps_.forget_if_full(); }

  /// Returns a bit for each primitive that `draw` can take.
  HWY_INLINE std::uint32_t choose(const Primitives& primitives, const Material& material, DepthRange range) {
    if (primitives.on_grid == 0 || material.shaded() || (material.blended() && tile_.blending.defers_triangles)) return 0;
    std::uint32_t candidates = 0;
    for (std::size_t i = 0; i < primitives.count; i += kLanes) {
      const ManyPrimitives read{i};
      const Ints width = read(primitives.right) - read(primitives.left);
      const Ints height = read(primitives.bottom) - read(primitives.top);
      const Mask fits = hn::And(less(splat(0), hn::Min(width, height)), less(hn::Max(width, height), splat(Stamps::kLongestSide + 1)));
      candidates |= lane_bits(kF, hn::And(hn::And(fits, is_parallel(primitives, read)), range.contains(read(primitives.nearest)))) << i;
    }
    candidates &= primitives.on_grid & ((1U << primitives.count) - 1);
    return candidates == 0 ? 0 : stamps_.find(primitives, material, candidates, found_);
  }

  /// Draws the chosen primitives that have a bit in `lanes`, in order.
  HWY_NOINLINE void draw(const Primitives& primitives, const Material& material, std::uint32_t lanes) {
    const Box area = tile_.area;
    const Box tile_blocks = blocks_of(tile_.local(area));
    const bool tested = !material.blended();
    std::size_t count = 0;
    for (std::uint32_t rest = lanes; rest != 0; rest &= rest - 1) {
      const std::size_t lane = std::countr_zero(rest);
      const int x = primitives.left[lane] - area.left;
      const int y = primitives.top[lane] - area.top;
      const Stamp::Blocks blocks = found_[lane]->phases[(y & 3) * kBlockSide + (x & 3)];
      if (blocks.count > kFewBlocks && is_hidden(primitives, lane, tested)) continue;
      if (count + blocks.count > kCapacity || found_[lane]->packed != packed_)
        write(primitives, material, std::exchange(count, 0));
      packed_ = found_[lane]->packed;
      const std::int32_t* places = stamps_.places() + blocks.first;
      const std::int32_t* sources = stamps_.sources() + blocks.first;
      const Ints first_word = splat((y >> 2) * kBlockStride + (x >> 2) + (static_cast<int>(lane) << 16));
      const auto words_at = [&](int i) HWY_ATTR { return dot_halves(load(places + i), splat(kBlockStride << 16 | 1)) + first_word; };
      int i = 0;
      if ((x | y | (area.right - primitives.right[lane]) | (area.bottom - primitives.bottom[lane])) >= 0) {
        do {
          store(words_at(i), &blocks_[count + i]);
          store(load(sources + i), &sources_[count + i]);
        } while ((i += kLanes) < blocks.count);
        count += blocks.count;
        continue;
      }
      do {
        const Ints column = (load(places + i) & splat(0xffff)) + splat(x >> 2);
        const Ints row = hn::ShiftRight<16>(load(places + i)) + splat(y >> 2);
        // Each term is negative for a block outside the tile, or past the end of the run.
        const Ints margins = column | row | (splat(tile_blocks.right - 1) - column) | (splat(tile_blocks.bottom - 1) - row) |
                             (splat(blocks.count - 1 - i) - hn::Iota(kI, 0));
        const Packer pack(less(splat(-1), margins));
        store(pack(words_at(i)), &blocks_[count]);
        store(pack(load(sources + i)), &sources_[count]);
        count += pack.count();
        i += kLanes;
      } while (i < blocks.count);
    }
    write(primitives, material, count);
  }

 private:
  /// Drawing this many blocks costs little more than finding whether they are hidden.
  static constexpr int kFewBlocks = 16;
  static constexpr std::size_t kCapacity = PatchWriter::kCapacity / kPatchesPerBlock;
  static_assert(kCapacity >= Stamps::kMostBlocks);

  enum class Kind { kTested, kBlended, kBlendedAmongDepths };

  /// The listed blocks' patches, as the writer takes them.
  template <Kind kKind, bool kPacked>
  struct Source {
    const Primitives& primitives;
    StampFill& owner;
    const std::int32_t* channels;
    int size;

    [[nodiscard]] HWY_INLINE std::uint32_t word(unsigned k) const { return owner.blocks_[k / kPatchesPerBlock]; }
    [[nodiscard]] HWY_INLINE int count() const { return size; }
    [[nodiscard]] HWY_INLINE std::size_t index(unsigned k) const {
      return (word(k) & 0xffff) * kPatchesPerBlock + k % kPatchesPerBlock;
    }
    [[nodiscard]] HWY_INLINE std::size_t lane(unsigned k) const { return word(k) >> 16; }
    [[nodiscard]] HWY_INLINE Sample sample(unsigned k) const {
      return Stamps::sample_at<kPacked>(channels + owner.sources_[k / kPatchesPerBlock] + k % kPatchesPerBlock * kLanes);
    }
    [[nodiscard]] HWY_INLINE Floats nearness(unsigned k) const { return splat(primitives.nearest[lane(k)]); }
    [[nodiscard]] HWY_INLINE Mask open(unsigned k) const {
      if (kKind == Kind::kTested && !kPacked) return less(splat(-1), sample(k).a);
      if (kKind != Kind::kBlendedAmongDepths) return first_lanes(kLanes);
      return owner.tile_.template depths<false>().test(index(k) * kLanes, {nearness(k), splat(primitives.paint.order[lane(k)]), splat(0)});
    }
  };

  [[nodiscard]] HWY_INLINE bool is_hidden(const Primitives& primitives, std::size_t lane, bool tested) const {
    const Box box = intersection(primitives.box(lane), tile_.area);
    const OnePrimitive read{lane};
    return box.empty() || (tested ? tile_.hides(box, read(primitives.nearest), read(primitives.paint.order))
                                  : tile_.hides(box, read(primitives.nearest)));
  }

  template <bool kTies>
  HWY_INLINE std::size_t drop_hidden_blocks(const Primitives& primitives, std::size_t count) {
    const TileBuffers& tile = tile_;
    std::size_t kept = 0;
    for (std::size_t k = 0; k < count; ++k) {
      const std::int32_t word = blocks_[k];
      const float farthest = tile.hi_z[word & 0xffff];
      const float nearest = primitives.nearest[word >> 16];
      blocks_[kept] = word;
      sources_[kept] = sources_[k];
      kept += kTies ? (farthest < nearest) | ((farthest <= nearest) & (primitives.paint.order[word >> 16] < tile.hi_order[word & 0xffff]))
                    : farthest <= nearest;
    }
    return kept;
  }

  HWY_INLINE void write(const Primitives& primitives, const Material& material, std::size_t count) {
    // Looking for hidden blocks pays only where it drops a good share, so elsewhere it is tried just now and then.
    if (tile_.has_hi_z && --lists_until_hi_z_ < 0) {
      const std::size_t listed = count;
      count = material.blended() ? drop_hidden_blocks<false>(primitives, count) : drop_hidden_blocks<true>(primitives, count);
      lists_until_hi_z_ = 4 * count > 3 * listed ? 8 : 0;
    }
    if (count == 0) return;
    std::uint32_t alike = 0;
    for (std::size_t i = 0; i < primitives.count; i += kLanes)
      alike |= lane_bits(kI, load(&primitives.paint.tint[i]) == splat(primitives.paint.tint[0])) << i;
    if (std::countr_one(alike) >= static_cast<int>(primitives.count)) {
      packed_ ? write_blocks<false, true>(primitives, material, count) : write_blocks<false, false>(primitives, material, count);
    } else {
      packed_ ? write_blocks<true, true>(primitives, material, count) : write_blocks<true, false>(primitives, material, count);
    }
  }

  template <bool kMixed, bool kPacked>
  HWY_INLINE void write_blocks(const Primitives& primitives, const Material& material, std::size_t count) {
    const auto patches = static_cast<int>(count) * kPatchesPerBlock;
    const std::int32_t* channels = stamps_.channels();
    if (!material.blended()) {
      writer_.test<kMixed, false>(Source<Kind::kTested, kPacked>{primitives, *this, channels, patches}, true);
    } else if (tile_.has_depth) {
      writer_.blend<kMixed>(Source<Kind::kBlendedAmongDepths, kPacked>{primitives, *this, channels, patches});
    } else {
      writer_.blend<kMixed>(Source<Kind::kBlended, kPacked>{primitives, *this, channels, patches});
    }
  }

  /// For each listed block: its place in the tile under its primitive's lane, and where its samples start.
  Padded<std::int32_t, kCapacity> blocks_{}, sources_{};
  std::array<const Stamp*, kBatch> found_{};
  bool packed_ = false;  ///< Whether the listed blocks' stamps are.
  int lists_until_hi_z_ = 0;
  Stamps stamps_;
  PatchWriter& writer_;
  TileBuffers& tile_;
};

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
