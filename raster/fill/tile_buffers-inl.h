// One tile's pixels while it is being drawn.

#if defined(PLACARD_RASTER_TILE_BUFFERS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_TILE_BUFFERS_INL_H
#undef PLACARD_RASTER_TILE_BUFFERS_INL_H
#else
#define PLACARD_RASTER_TILE_BUFFERS_INL_H
#endif

#include <algorithm>
#include <cassert>
#include <vector>

#include "raster/fill/canvas.h"
#include "raster/fill/deferred_fragments-inl.h"
#include "raster/setup/fragment-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

/// Pixels are stored in blocks of 4x4, so that a vector is a compact patch that a
/// small or ragged shape fills well.
inline constexpr int kBlockSide = 4;
inline constexpr int kBlockPixels = kBlockSide * kBlockSide;
inline constexpr int kBlocksAcross = kTileWidth / kBlockSide;
inline constexpr int kBlocksDown = kTileHeight / kBlockSide;
inline constexpr int kTileBlocks = kBlocksAcross * kBlocksDown;
inline constexpr int kBlockRowPixels = kBlocksAcross * kBlockPixels;
inline constexpr int kTilePixels = kTileBlocks * kBlockPixels;

/// The tile's pixel (x, y) is stored at column_index(x) + row_index(y).
HWY_INLINE Ints column_index(Ints x) { return hn::ShiftLeft<4>(hn::ShiftRight<2>(x)) + (x & splat(3)); }
HWY_INLINE Ints row_index(Ints y) {
  return hn::ShiftLeft<std::countr_zero(unsigned{kBlockRowPixels})>(hn::ShiftRight<2>(y)) +
         hn::ShiftLeft<2>(y & splat(3));
}

HWY_INLINE int pixel_index(int x, int y) {
  return y / kBlockSide * kBlockRowPixels + x / kBlockSide * kBlockPixels + y % kBlockSide * kBlockSide +
         x % kBlockSide;
}

/// The tile's x and y of the top left of the block that holds `pixel`.
HWY_INLINE Offset block_position(std::size_t pixel) {
  // A table, because a load fills a vector faster than a conversion does.
  static constexpr auto kPositions = [] {
    std::array<std::array<float, 2>, kTileBlocks> positions{};
    auto* next = positions.data();
    for (int y = 0; y < kTileHeight; y += kBlockSide) {
      for (int x = 0; x < kTileWidth; x += kBlockSide)
        *next++ = {static_cast<float>(x), static_cast<float>(y)};
    }
    return positions;
  }();
  return {splat(kPositions[pixel / kBlockPixels][0]), splat(kPositions[pixel / kBlockPixels][1])};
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
  const Ints rows = hn::ShiftRight<2>(hn::Iota(kI, first));
  return floats_of(
      hn::TableLookupBytes(bits_of(hn::LoadDup128(kF, four)), rows * splat(0x04040404) + splat(0x03020100)));
#endif
}

/// The blocks that a box of the tile's pixels touches.
HWY_INLINE Box blocks_of(const Box& box) {
  return {box.left / kBlockSide, box.top / kBlockSide, (box.right + kBlockSide - 1) / kBlockSide,
          (box.bottom + kBlockSide - 1) / kBlockSide};
}

struct TileBuffers {
  /// No fragment is in front of this. It marks pixels outside the area, and those that are saturated.
  static constexpr float kOccluded = std::numeric_limits<float>::infinity();

  /// Clearing waits for the first primitive, since many tiles get none.
  void begin(const Box& new_area, Color new_background) {
    assert(new_area.width() <= kTileWidth && new_area.height() <= kTileHeight);
    area = new_area;
    background = std::bit_cast<std::int32_t>(new_background);
    backdrop = {};
    cleared = accumulating = drew = false;
  }

  /// Call before adding fragments.
  HWY_INLINE void prepare(bool blended) {
    if (!cleared) clear();
    if (!blended || accumulating) return;
    for_each_patch([this](int pixel) HWY_ATTR { accumulators[pixel / kLanes] = Accumulator::clear(); });
    if (blending.defers_triangles) {
      deferred.resize(accumulators.size());
      for_each_patch([this](int pixel) HWY_ATTR { deferred[pixel / kLanes].clear(); });
    }
    accumulating = true;
  }

  template <bool kTriangles, class D = AllLanes>
  [[nodiscard]] HWY_INLINE DepthArrays<kTriangles, D> depths() {
    assert(cleared);
    return {nearness.data(), order.data(), triangle.data()};
  }

  [[nodiscard]] HWY_INLINE Box local(const Box& box) const {
    return {box.left - area.left, box.top - area.top, box.right - area.left, box.bottom - area.top};
  }

  /// Tests a vector of blocks from `first` on. A block is open if a fragment at `nearest` could show in it.
  [[nodiscard]] HWY_INLINE Mask open_blocks(int first, Floats nearest) const {
    return load(&hi_z[first]) <= nearest;
  }

  [[nodiscard]] HWY_INLINE bool hides(const Box& box, float nearest) const {
    if (!cleared) return false;
    const Box blocks = blocks_of(local(box));
    for (int column = blocks.left; column < blocks.right; column += kLanes) {
      Mask open = first_lanes(0);
      for (int row = blocks.top; row < blocks.bottom; ++row)
        open = hn::Or(open, open_blocks(row * kBlocksAcross + column, splat(nearest)));
      if (any(hn::And(open, first_lanes(blocks.right - column)))) return false;
    }
    return true;
  }

  HWY_INLINE void update_hi_z(std::size_t block) {
    const float* pixels = &nearness[block * kBlockPixels];
    Floats farthest = load(pixels);
    for (int k = kLanes; k < kBlockPixels; k += kLanes) farthest = hn::Min(farthest, load(pixels + k));
    hi_z[block] = hn::GetLane(hn::MinOfLanes(kF, farthest));
  }

  void update_all_hi_z() {
    const Box blocks = blocks_of(local(area));
    for (int row = 0; row < blocks.bottom; ++row) {
      for (int column = 0; column < blocks.right; ++column) update_hi_z(row * kBlocksAcross + column);
    }
  }

  bool finish(const ImageView& out) {
    if (accumulating && drew && blending.defers_triangles)
      for_each_patch([this](int pixel) HWY_ATTR {
        deferred[pixel / kLanes].release_all(blending.least_transmittance, accumulators[pixel / kLanes]);
      });
    if (accumulating && drew)
      for_each_patch([this](int pixel) HWY_ATTR {
        store(accumulators[pixel / kLanes].over(load(&color[pixel]), srgb), &color[pixel]);
      });
    const int whole_blocks = out.width / kBlockSide;
    for (int y = 0; y < out.height; ++y) {
      auto* row = reinterpret_cast<std::int32_t*>(out.row(y));
      if (!drew) {
        write_backdrop_row(y, out.row(y));
        continue;
      }
      const std::int32_t* source = &color[pixel_index(0, y)];
      for (int block = 0; block < whole_blocks; ++block, row += kBlockSide, source += kBlockPixels) {
        std::memcpy(row, source, kBlockSide * sizeof(Color));
      }
      if (out.width % kBlockSide != 0) std::memcpy(row, source, out.width % kBlockSide * sizeof(Color));
    }
    return drew;
  }

  Padded<float, kTilePixels> nearness{};
  Padded<std::int32_t, kTilePixels> order{};
  Padded<std::int32_t, kTilePixels> color{};
  /// Written only by triangles, and read only where one meets its own instance.
  Padded<std::int32_t, kTilePixels> triangle{};
  /// Hierarchical Z: for each block, a nearness that none of its pixels is farther than.
  Padded<float, kTileBlocks> hi_z{};
  std::array<Accumulator, kTilePixels / kLanes> accumulators{};
  std::vector<DeferredFragments> deferred;  ///< One for each accumulator, made on first need.
  Blending blending;
  Box area;
  std::int32_t background = 0;
  Backdrop backdrop;
  int samples = 1;  ///< The samples along the side of one of the backdrop's pixels.
  bool srgb = false;
  bool perspective = true;
  bool cleared = false;
  bool accumulating = false;
  bool drew = false;

 private:
  template <class Visit>
  HWY_INLINE void for_each_patch(const Visit& visit) const {
    const Box blocks = blocks_of(local(area));
    for (int first = 0; first < blocks.bottom * kBlockRowPixels; first += kBlockRowPixels) {
      for (int pixel = first; pixel < first + blocks.right * kBlockPixels; pixel += kLanes) visit(pixel);
    }
  }

  template <class T>
  void read_row(const PixelView<const T>& view, int y, T* out) const {
    const T* row = view.row(y / samples);
    if (samples == 1) std::memmove(out, row, area.width() * sizeof(T));
    for (int x = 0; x < area.width() && samples > 1; ++x) out[x] = row[x / samples];
  }

  void write_backdrop_row(int y, Color* out) const {
    if (backdrop.color.pixels != nullptr) return read_row(backdrop.color, y, out);
    std::fill_n(out, area.width(), std::bit_cast<Color>(background));
  }

  void copy_backdrop() {
    std::array<Color, kTileWidth> colors;
    for (int y = 0; y < area.height() && backdrop.color.pixels != nullptr; ++y) {
      read_row(backdrop.color, y, colors.data());
      for (int x = 0; x < area.width(); x += kBlockSide)
        std::memcpy(&color[pixel_index(x, y)], &colors[x], kBlockSide * sizeof(Color));
    }
    std::array<float, kTileWidth> depths;
    for (int y = 0; y < area.height() && backdrop.depth.pixels != nullptr; ++y) {
      read_row(backdrop.depth, y, depths.data());
      for (int x = 0; x < area.width(); ++x) {
        nearness[pixel_index(x, y)] = nearness_of(depths[x], perspective);
        order[pixel_index(x, y)] = Winners::kNoInstance;
      }
    }
  }

  void clear() {
    const Ints bare = splat(background);
    for_each_patch([this, bare](int pixel) HWY_ATTR {
      store(splat(kNothingDrawn), &nearness[pixel]);
      store(bare, &color[pixel]);
    });
    hi_z.fill(kNothingDrawn);
    // Left open, the spare pixels of blocks on the area's edge would be drawn,
    // or keep those blocks from closing.
    const Box blocks = blocks_of(local(area));
    const auto close = [&](int x, int y) HWY_ATTR { nearness[pixel_index(x, y)] = kOccluded; };
    for (int x = area.width(); x < blocks.right * kBlockSide; ++x) {
      for (int y = 0; y < area.height(); ++y) close(x, y);
    }
    for (int y = area.height(); y < blocks.bottom * kBlockSide; ++y) {
      for (int x = 0; x < blocks.right * kBlockSide; ++x) close(x, y);
    }
    copy_backdrop();
    if (backdrop.depth.pixels != nullptr) update_all_hi_z();
    cleared = true;
  }
};

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
