// Where a tile's pixels are stored: in blocks of 4x4, so that a vector is a compact patch that a small or
// ragged shape fills well.

#if defined(PLACARD_RASTER_BLOCKS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_BLOCKS_INL_H
#undef PLACARD_RASTER_BLOCKS_INL_H
#else
#define PLACARD_RASTER_BLOCKS_INL_H
#endif

#include "raster/fill/canvas.h"
#include "raster/setup/fragment-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

inline constexpr int kBlockSide = 4;
inline constexpr int kBlockPixels = kBlockSide * kBlockSide;
inline constexpr int kPatchesPerBlock = kBlockPixels / kLanes;
inline constexpr int kBlocksAcross = kTileWidth / kBlockSide;
inline constexpr int kBlocksDown = kTileHeight / kBlockSide;
/// Rows of blocks are padded, since at a power of two a block and those below it would share a cache set.
inline constexpr int kBlockStride = kBlocksAcross + 5;
inline constexpr int kTileBlocks = kBlockStride * kBlocksDown;
inline constexpr int kTilePixels = kTileBlocks * kBlockPixels;

/// The tile's pixel (x, y) is stored at column_index(x) + row_index(y).
HWY_INLINE Ints column_index(Ints x) { return hn::ShiftLeft<4>(hn::ShiftRight<2>(x)) + (x & splat(3)); }
HWY_INLINE Ints row_index(Ints y) {
  return dot_halves(hn::ShiftRight<2>(y), splat(kBlockStride * kBlockPixels)) +
         hn::ShiftLeft<2>(y & splat(3));
}

HWY_INLINE int pixel_index(int x, int y) {
  return (y / kBlockSide * kBlockStride + x / kBlockSide) * kBlockPixels + y % kBlockSide * kBlockSide +
         x % kBlockSide;
}

/// The tile's x and y of a block's top left.
HWY_INLINE Offset block_position(std::size_t block) {
  // A table, because a load fills a vector faster than a conversion does.
  static constexpr auto kPositions = [] {
    std::array<std::array<float, 2>, kTileBlocks> positions{};
    auto* next = positions.data();
    for (int y = 0; y < kTileHeight; y += kBlockSide) {
      for (int x = 0; x < kBlockStride * kBlockSide; x += kBlockSide)
        *next++ = {static_cast<float>(x), static_cast<float>(y)};
    }
    return positions;
  }();
  return {splat(kPositions[block][0]), splat(kPositions[block][1])};
}

struct BlockPlaces {
  Ints column, row;
};

HWY_INLINE BlockPlaces block_places(Ints blocks) {
  constexpr int kReciprocal = (1 << 20) / kBlockStride + 1;
  const Ints row = hn::ShiftRight<20>(dot_halves(blocks, splat(kReciprocal)));
  return {blocks - dot_halves(row, splat(kBlockStride)), row};
}

/// The block's x and y of the patch that starts at its pixel `first`.
HWY_INLINE Offset position_in_block(int first) {
  static constexpr std::array<float, kBlockPixels> kX{0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3};
  static constexpr std::array<float, kBlockPixels> kY{0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3};
  return {load(&kX[first]), load(&kY[first])};
}

/// `four` has a value for each row of a block. Gives each lane its row's, for the patch that starts at pixel
/// `first`.
HWY_INLINE Floats by_row(const float* four, int first) {
#if HWY_TARGET == HWY_SCALAR
  return splat(four[first / kBlockSide]);
#else
  static constexpr auto kBytesOfRow = [] {
    std::array<std::int32_t, kBlockPixels> bytes{};
    for (int pixel = 0; pixel < kBlockPixels; ++pixel)
      bytes[pixel] = pixel / kBlockSide * 0x04040404 + 0x03020100;
    return bytes;
  }();
  return floats_of(hn::TableLookupBytes(bits_of(hn::LoadDup128(kF, four)), load(&kBytesOfRow[first])));
#endif
}

/// These two move a patch from and to the rows of a picture.
template <class D>
HWY_INLINE hn::Vec<D> load_rows(D d, const std::int32_t* in, std::ptrdiff_t stride) {
  if constexpr (hn::MaxLanes(D()) <= kBlockSide) {
    return hn::LoadU(d, in);
  } else {
    const hn::Half<D> half;
    return Combine(d, load_rows(half, in + hn::MaxLanes(half) / kBlockSide * stride, stride),
                   load_rows(half, in, stride));
  }
}
template <class D>
HWY_INLINE void store_rows(D d, hn::Vec<D> patch, std::int32_t* out, std::ptrdiff_t stride) {
  if constexpr (hn::MaxLanes(D()) <= kBlockSide) {
    hn::StoreU(patch, d, out);
  } else {
    const hn::Half<D> half;
    store_rows(half, LowerHalf(half, patch), out, stride);
    store_rows(half, UpperHalf(half, patch), out + hn::MaxLanes(half) / kBlockSide * stride, stride);
  }
}

/// The blocks that a box of the tile's pixels touches.
HWY_INLINE Box blocks_of(const Box& box) {
  static_assert(kBlockSide == 1 << 2);
  return {box.left >> 2, box.top >> 2, (box.right + kBlockSide - 1) >> 2, (box.bottom + kBlockSide - 1) >> 2};
}

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
