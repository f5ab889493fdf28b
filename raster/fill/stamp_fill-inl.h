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
    if (primitives.on_grid == 0 || material.shaded() ||
        (material.blended() && tile_.blending.defers_triangles))
      return 0;
    std::uint32_t candidates = 0;
    for (std::size_t i = 0; i < primitives.count; i += kLanes) {
      const ManyPrimitives read{i};
      const Ints width = read(primitives.right) - read(primitives.left);
      const Ints height = read(primitives.bottom) - read(primitives.top);
      const Mask fits = hn::And(less(splat(0), hn::Min(width, height)),
                                less(hn::Max(width, height), splat(Stamps::kLongestSide + 1)));
      candidates |= lane_bits(kF, hn::And(hn::And(fits, is_parallel(primitives, read)),
                                          range.contains(read(primitives.nearest))))
                    << i;
    }
    candidates &= primitives.on_grid & ((1U << primitives.count) - 1);
    return candidates == 0 ? 0 : stamps_.find(primitives, material, candidates, found_);
  }

  /// Does the same for sprites, if every one's stamp is known.
  HWY_INLINE bool choose_all(const Placements& sprites, const Material& material) {
    if (material.blended() && tile_.blending.defers_triangles) return false;
    const Stamp* const* known = stamps_.of_sprites(material).data();
    bool all = true;
    for (std::size_t lane = 0; lane < sprites.count; ++lane) {
      found_[lane] = known[sprites.paint.image[lane]];
      all &= found_[lane] != nullptr;
    }
    return all;
  }

  /// Call it after `choose` gave `chosen` for the sprites' own primitives.
  void learn(const Placements& sprites, const Primitives& primitives, const Material& material,
             std::uint32_t chosen) {
    for_each_bit(chosen, [&](int lane) {
      const bool whole = primitives.box(lane).width() == sprites.box(lane).width() &&
                         primitives.box(lane).height() == sprites.box(lane).height();
      if (whole) stamps_.of_sprites(material)[sprites.paint.image[lane]] = found_[lane];
    });
  }

  /// Draws the chosen primitives that have a bit in `lanes`, in order.
  HWY_NOINLINE void draw(const Placements& primitives, const Material& material, std::uint32_t lanes) {
    const Box area = tile_.area;
    Column<std::int32_t> phases;
    Column<std::int32_t> first_words;
    std::uint32_t overhanging = 0;
    for (std::size_t i = 0; i < primitives.count; i += kLanes) {
      const ManyPrimitives read{i};
      const Ints x = read(primitives.left) - splat(area.left);
      const Ints y = read(primitives.top) - splat(area.top);
      store(hn::ShiftLeft<2>(y & splat(3)) + (x & splat(3)), &phases[i]);
      store(hn::ShiftRight<2>(y) * splat(kBlockStride) + hn::ShiftRight<2>(x) +
                hn::ShiftLeft<StampBlock::kLaneShift>(hn::Iota(kI, 0) + splat(static_cast<int>(i))),
            &first_words[i]);
      const Ints right = splat(area.right) - read(primitives.right);
      const Ints bottom = splat(area.bottom) - read(primitives.bottom);
      overhanging |= lane_bits(kF, less(x | y | right | bottom, splat(0))) << i;
    }

    if (tile_.has_hi_z && found_[std::countr_zero(lanes)]->phases[0].count > kFewBlocks) {
      // Apart from the loop below, where each answer would be a branch that cannot be predicted.
      for_each_bit(std::exchange(lanes, 0), [&](int lane) HWY_ATTR {
        lanes |= (is_hidden(primitives, lane, material.blended()) ? 0U : 1U) << lane;
      });
    }

    const std::int32_t* const words = stamps_.blocks();
    std::size_t count = 0;
    for (std::uint32_t rest = lanes; rest != 0; rest &= rest - 1) {
      const std::size_t lane = std::countr_zero(rest);
      const Stamp& stamp = *found_[lane];
      const Stamp::Blocks run = stamp.phases[phases[lane]];

      if (HWY_UNLIKELY(count + run.count > kCapacity || stamp.packed != packed_)) {
        write(primitives, material, std::exchange(count, 0));
        packed_ = stamp.packed;
      }
      samples_[lane] = stamp.samples;
      const Ints first_word = splat(first_words[lane]);
      if ((overhanging >> lane & 1) != 0) {
        count = add_within_tile(tile_.local(primitives.box(lane)),
                                {words + run.first, static_cast<std::size_t>(run.count)}, first_word, count);
        continue;
      }
      store(load(words + run.first) + first_word, &blocks_[count]);
      for (int i = kLanes; i < run.count; i += kLanes)
        store(load(words + run.first + i) + first_word, &blocks_[count + i]);
      count += run.count;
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
    static constexpr bool kAllOpen = kKind == Kind::kBlended;

    struct Part : StampBlock {
      std::size_t part;
      [[nodiscard]] std::size_t index() const { return block() * kPatchesPerBlock + part; }
    };

    HWY_INLINE Source(StampFill& fill, const Placements& primitives, std::size_t blocks)
        : fill(fill), primitives(primitives), size(static_cast<int>(blocks) * kPatchesPerBlock) {}

    [[nodiscard]] HWY_INLINE int count() const { return size; }
    [[nodiscard]] HWY_INLINE Part patch(unsigned k) const {
      return {fill.block(k / kPatchesPerBlock), k % kPatchesPerBlock};
    }
    [[nodiscard]] HWY_INLINE Sample sample(int /*k*/, Part patch) const {
      return Stamps::sample_at<kPacked>(fill.samples_[patch.lane()] + patch.source() + patch.part * kLanes);
    }
    [[nodiscard]] HWY_INLINE Coverage coverage(int k, Part patch) const {
      const OnePrimitive read{patch.lane()};
      const Floats nearness = read(primitives.nearest);
      if (kKind == Kind::kTested && !kPacked) return {nearness, less(splat(-1), sample(k, patch).a)};
      if (kKind != Kind::kBlendedAmongDepths) return {nearness, first_lanes(kLanes)};
      return {nearness, fill.tile_.template depths<false>().test(
                            patch.index() * kLanes, {nearness, read(primitives.paint.order), splat(0)})};
    }

    StampFill& fill;
    const Placements& primitives;
    int size;
  };

  [[nodiscard]] HWY_INLINE StampBlock block(std::size_t k) const {
    return {static_cast<std::uint32_t>(blocks_[k])};
  }

  [[nodiscard]] HWY_INLINE bool is_hidden(const Placements& primitives, std::size_t lane,
                                          bool blended) const {
    const Box box = intersection(primitives.box(lane), tile_.area);
    const OnePrimitive read{lane};
    return box.empty() ||
           (blended ? tile_.hides(box, read(primitives.nearest))
                    : tile_.hides(box, read(primitives.nearest), read(primitives.paint.order)));
  }

  /// Lists those of a sprite's blocks that lie in the tile, and returns the new length of the list.
  HWY_INLINE std::size_t add_within_tile(const Box& sprite, std::span<const std::int32_t> words,
                                         Ints first_word, std::size_t count) {
    const Box own = blocks_of(sprite);
    const Box tile = blocks_of(tile_.local(tile_.area));
    const auto within = [](Ints value, int low, int high) HWY_ATTR {
      return hn::And(less(splat(low - 1), value), less(value, splat(high)));
    };
    for (std::size_t i = 0; i < words.size(); i += kLanes) {
      const Ints word = load(&words[i]);
      const auto [column, row] = block_places(word & splat((1 << StampBlock::kLaneShift) - 1));
      const Packer pack(hn::And(hn::And(within(column, -own.left, tile.right - own.left),
                                        within(row, -own.top, tile.bottom - own.top)),
                                first_lanes(static_cast<int>(words.size() - i))));
      store(pack(word + first_word), &blocks_[count]);
      count += pack.count();
    }
    return count;
  }

  template <bool kTies>
  HWY_INLINE std::size_t drop_hidden_blocks(const Placements& primitives, std::size_t count) {
    const TileBuffers& tile = tile_;
    std::size_t kept = 0;
    for (std::size_t k = 0; k < count; ++k) {
      const StampBlock listed = block(k);
      const float farthest = tile.hi_z[listed.block()];
      const float nearest = primitives.nearest[listed.lane()];
      const bool wins_tie = !kTies || primitives.paint.order[listed.lane()] < tile.hi_order[listed.block()];
      blocks_[kept] = static_cast<std::int32_t>(listed.word);
      kept += static_cast<int>(kTies && farthest < nearest) |
              (static_cast<int>(farthest <= nearest) & static_cast<int>(wins_tie));
    }
    return kept;
  }

  HWY_NOINLINE void write(const Placements& primitives, const Material& material, std::size_t count) {
    if (tile_.has_hi_z) {
      count = material.blended() ? drop_hidden_blocks<false>(primitives, count)
                                 : drop_hidden_blocks<true>(primitives, count);
    }
    if (count == 0) return;
    std::uint32_t alike = 0;
    for (std::size_t i = 0; i < primitives.count; i += kLanes)
      alike |= lane_bits(kI, load(&primitives.paint.tint[i]) == splat(primitives.paint.tint[0])) << i;
    if (std::countr_one(alike) >= static_cast<int>(primitives.count)) {
      packed_ ? write_blocks<false, true>(primitives, material, count)
              : write_blocks<false, false>(primitives, material, count);
    } else {
      packed_ ? write_blocks<true, true>(primitives, material, count)
              : write_blocks<true, false>(primitives, material, count);
    }
  }

  template <bool kMixed, bool kPacked>
  HWY_INLINE void write_blocks(const Placements& primitives, const Material& material, std::size_t count) {
    if (!material.blended()) {
      writer_.test<kMixed, false, Source<Kind::kTested, kPacked>>(true, *this, primitives, count);
    } else if (tile_.has_depth) {
      writer_.blend<kMixed, Source<Kind::kBlendedAmongDepths, kPacked>>(*this, primitives, count);
    } else {
      writer_.blend<kMixed, Source<Kind::kBlended, kPacked>>(*this, primitives, count);
    }
  }

  Padded<std::int32_t, kCapacity> blocks_{};  ///< The words of the listed StampBlocks.
  std::array<const std::int32_t*, kBatch> samples_{};
  std::array<const Stamp*, kBatch> found_{};
  bool packed_ = false;  ///< Whether the listed blocks' stamps are.

  Stamps stamps_;
  PatchWriter& writer_;
  TileBuffers& tile_;
};

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
