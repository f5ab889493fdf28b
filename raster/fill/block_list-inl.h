// Lists the blocks in which a few primitives may show: those that they cover, that are not hidden, and that
// their images do not leave empty. Each stage is one short loop over all of the primitives, since with a
// loop for each, a small primitive would spend most of its time on mispredicted branches.

#if defined(PLACARD_RASTER_BLOCK_LIST_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_BLOCK_LIST_INL_H
#undef PLACARD_RASTER_BLOCK_LIST_INL_H
#else
#define PLACARD_RASTER_BLOCK_LIST_INL_H
#endif

#include <span>

#include "raster/fill/draw_call-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

/// A vector of one primitive's pixels, in a word. A listed block is its first patch.
struct Patch {
  static constexpr int kIndexBits = std::bit_width(unsigned{kTileBlocks * kPatchesPerBlock});
  static constexpr int kStripBits = std::countr_zero(unsigned{kLanes * kBlocksDown});
  static constexpr int kStripShift = kIndexBits;
  static constexpr int kLaneShift = kStripShift + kStripBits;
  static constexpr int kMayBeCut = kBatch << kLaneShift;
  static constexpr int kSlotShift = std::bit_width(unsigned{kMayBeCut});

  std::uint32_t word;

  /// Which of the tile's patches it is.
  [[nodiscard]] std::size_t index() const { return word % (1 << kIndexBits); }
  [[nodiscard]] std::size_t block() const { return index() / kPatchesPerBlock; }
  /// Which of its block's pixels it starts at.
  [[nodiscard]] int first_pixel() const { return static_cast<int>(word % kPatchesPerBlock) * kLanes; }
  /// A strip is one primitive's share of a row of blocks.
  [[nodiscard]] std::size_t strip() const { return (word >> kStripShift) % (1 << kStripBits); }
  /// Its primitive's place in the batch.
  [[nodiscard]] std::size_t lane() const { return (word >> kLaneShift) % kBatch; }
  [[nodiscard]] bool may_be_cut() const { return (word & kMayBeCut) != 0; }
  /// Where its stored vectors are, so that dropping another patch need not move them.
  [[nodiscard]] std::size_t slot() const { return word >> kSlotShift; }
};

/// The same as a Patch, for a loop over one block's patches. Those then share the work of taking it apart.
struct PartOfBlock : Patch {
  unsigned part;

  [[nodiscard]] std::size_t index() const { return Patch::index() + part; }
  [[nodiscard]] int first_pixel() const { return static_cast<int>(part) * kLanes; }
};

/// The tile's x and y of a patch's pixels.
template <class AnyPatch>
HWY_INLINE Offset position_of(AnyPatch patch) {
  const Offset corner = block_position(patch.block());
  const Offset within = position_in_block(patch.first_pixel());
  return {corner.x + within.x, corner.y + within.y};
}

class BlockList {
 public:
  /// The boxes of the primitives in one list may hold this many blocks, together.
  static constexpr int kCapacity = kBlocksAcross * kBlocksDown;

  explicit BlockList(const TileBuffers& tile) : tile_(tile) {}

  /// `lanes` has a bit for each primitive. They must all lie in one vector of the batch.
  HWY_NOINLINE std::span<const std::int32_t> make(const DrawCall& call, std::uint32_t lanes) {
    int strips = 0;
    for_each_bit(lanes, [&](int lane) HWY_ATTR { strips = add_strips(call, lane, strips); });
    measure_strips(strips);
    int count = call.has_ties() ? list_open_blocks<true>(call.primitives, strips)
                                : list_open_blocks<false>(call.primitives, strips);
    if (call.material.occupancy && count > 0) {
      const std::size_t lane = std::countr_zero(lanes);
      const auto same = [lane](Ints /*words*/) HWY_ATTR { return OnePrimitive{lane}; };
      const auto own = [first = lane / kLanes * kLanes](Ints words) HWY_ATTR {
        return ChosenPrimitives{first, hn::ShiftRight<Patch::kLaneShift>(words) & splat(kLanes - 1)};
      };
      count = std::has_single_bit(lanes) ? drop_empty_blocks(call, same, count)
                                         : drop_empty_blocks(call, own, count);
    }
    return {blocks_.data(), static_cast<std::size_t>(count)};
  }

  /// The pixels of a listed block's patch that its primitive covers. `x` is their column in the tile.
  template <class AnyPatch>
  [[nodiscard]] HWY_INLINE Mask covered(AnyPatch patch, Floats x) const {
    const std::size_t row = patch.strip() * kBlockSide;
    return hn::And(x >= by_row(&begins_[row], patch.first_pixel()),
                   x < by_row(&ends_[row], patch.first_pixel()));
  }

 private:
  static constexpr int kPatchBits = std::countr_zero(unsigned{kPatchesPerBlock});
  static constexpr int kMostStrips = kLanes * kBlocksDown;
  static constexpr int kRowsAtOnce = std::max(kBlockSide, kDoubleLanes);

  /// Finds the span of each of a primitive's rows, and returns the new number of strips.
  HWY_INLINE int add_strips(const DrawCall& call, std::size_t lane, int count) {
    const Primitives& primitives = call.primitives;
    const Box box = call.box(lane);
    const Box blocks = blocks_of(tile_.local(box));
    const Span<Doubles> limits{splat(1.0 * box.left), splat(1.0 * box.right)};
    const Span<Doubles> rows{splat(1.0 * box.top), splat(1.0 * box.bottom)};
    const Doubles tile_left = splat(1.0 * tile_.area.left);
    const bool fills_box = (primitives.fills_box >> lane & 1) != 0;
    const bool cut = primitives.deepest_lod[lane] < cutout_lod_limit(call.material);
    const int end = count + blocks.height();
    int word = blocks.top * kBlockStride * kPatchesPerBlock + static_cast<int>(lane << Patch::kLaneShift) +
               (count << Patch::kStripShift) + (cut ? Patch::kMayBeCut : 0);
    Doubles y = hn::Iota(kD, 0) + splat(1.0 * (tile_.area.top + blocks.top * kBlockSide));
    for (int strip = count; strip < end; strip += kRowsAtOnce / kBlockSide) {
      for (int row = 0; row < kRowsAtOnce; row += kDoubleLanes, y = y + splat(1.0 * kDoubleLanes)) {
        const Span<Doubles> span =
            fills_box ? limits : covered_span(primitives.edges, OnePrimitive{lane}, y, limits);
        store(span.begin - tile_left, &begins_[strip * kBlockSide + row]);
        store(hn::IfThenElseZero(hn::And(y >= rows.begin, y < rows.end), span.end - tile_left),
              &ends_[strip * kBlockSide + row]);
      }
      for (int k = 0; k < kRowsAtOnce / kBlockSide;
           ++k, word += kBlockStride * kPatchesPerBlock + (1 << Patch::kStripShift))
        strips_[strip + k] = word;
    }
    return end;
  }

  /// Moves each strip to the first block that it covers, and finds how many it does.
  HWY_INLINE void measure_strips(int count) {
    for (int i = 0; i < count; i += kLanes) {
      std::array<Floats, kBlockSide> begins;
      std::array<Floats, kBlockSide> ends;
      hn::LoadInterleaved4(kF, &begins_[i * kBlockSide], begins[0], begins[1], begins[2], begins[3]);
      hn::LoadInterleaved4(kF, &ends_[i * kBlockSide], ends[0], ends[1], ends[2], ends[3]);
      Floats left = splat(kTileWidth - 1.0F);
      Floats right = splat(0.0F);
      for (int row = 0; row < kBlockSide; ++row) {
        const Mask has_pixels = begins[row] < ends[row];
        left = hn::IfThenElse(has_pixels, hn::Min(left, begins[row]), left);
        right = hn::IfThenElse(has_pixels, hn::Max(right, ends[row]), right);
      }
      const Ints first = hn::ShiftRight<2>(truncate(left));
      store(load(&strips_[i]) + hn::ShiftLeft<kPatchBits>(first), &strips_[i]);
      store(hn::ShiftRight<2>(truncate(right) + splat(kBlockSide - 1)) - first, &lengths_[i]);
    }
  }

  template <bool kTies>
  HWY_INLINE int list_open_blocks(const Primitives& primitives, int strips) {
    const TileBuffers& tile = tile_;
    std::size_t count = 0;
    for (int k = 0; k < strips; ++k) {
      const Patch strip{static_cast<std::uint32_t>(strips_[k])};
      const OnePrimitive read{strip.lane()};
      const Ints word = splat(strips_[k]);
      const Ints length = splat(lengths_[k]);
      const int end = lengths_[k];
      Ints columns = hn::Iota(kI, 0);
      int column = 0;
      do {
        const std::size_t block = strip.block() + column;
        const Mask open =
            kTies ? tile.open_blocks(block, read(primitives.nearest), read(primitives.paint.order))
                  : tile.open_blocks(block, read(primitives.nearest));
        const Packer pack(hn::And(open, less(columns, length)));
        store(pack(word + hn::ShiftLeft<kPatchBits>(columns)), &blocks_[count]);
        count += pack.count();
        columns = columns + splat(kLanes);
        column += kLanes;
      } while (column < end);
    }
    assert(count <= kCapacity);
    return static_cast<int>(count);
  }

  /// `reader(words)` reads the primitives of a vector of listed blocks.
  template <class Reader>
  HWY_INLINE int drop_empty_blocks(const DrawCall& call, Reader reader, int count) {
    const Primitives& primitives = call.primitives;
    for (int i = 0; i < count; i += kLanes) {
      const Ints words = load(&blocks_[i]);
      const auto read = reader(words);
      const auto [column, row] =
          block_places(hn::ShiftRight<kPatchBits>(words & splat((1 << Patch::kIndexBits) - 1)));
      const auto middle = [](Ints place)
                              HWY_ATTR { return to_floats(hn::ShiftLeft<2>(place)) + splat(1.5F); };
      const Offset centre{middle(column) + read(call.tile_x), middle(row) + read(call.tile_y)};
      const Surface surface = Surface::of(primitives, read);
      store(MapLanes::of(call.maps, read).cell_of(surface, surface.at(centre)), &cells_[i]);
    }
    // Spare lanes may name no primitive.
    store(splat(Occupancy::kEmptyCell), &cells_[count]);
    look_up(call.material.occupancy->cells.data(), cells_.data(), count);
    int kept = 0;
    for (int i = 0; i < count; i += kLanes) {
      const Ints words = load(&blocks_[i]);
      const Ints reach = reader(words)(call.maps.block_reach);
      const Ints distances = load(&cells_[i]);
      const Packer pack(
          hn::And(less(distances & splat(Occupancy::kFarthest), reach), first_lanes(count - i)));
      const Mask near_cut = less(hn::ShiftRight<4>(distances) & splat(Occupancy::kFarthest), reach);
      store(pack(select(near_cut, words, words & splat(Patch::kMayBeCut - 1))), &blocks_[kept]);
      kept += pack.count();
    }
    return kept;
  }

  /// For each strip, its first Patch and its number of blocks.
  Padded<std::int32_t, kMostStrips> strips_{}, lengths_{};
  /// For each row of each strip, the columns of the tile that it covers.
  Padded<float, kMostStrips * kBlockSide> begins_{}, ends_{};
  Padded<std::int32_t, kCapacity + Shader::kCapacity> blocks_{};
  /// For each listed block, the occupancy cell under its centre: first its index, and after `look_up` its
  /// byte.
  Padded<std::int32_t, kCapacity> cells_{};
  const TileBuffers& tile_;
};

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
