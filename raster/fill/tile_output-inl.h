// Writes a finished tile into a picture, and leaves its buffers blank.

#if defined(PLACARD_RASTER_TILE_OUTPUT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_TILE_OUTPUT_INL_H
#undef PLACARD_RASTER_TILE_OUTPUT_INL_H
#else
#define PLACARD_RASTER_TILE_OUTPUT_INL_H
#endif

#include <hwy/cache_control.h>

#include "raster/fill/tile_buffers-inl.h"
#include "raster/simd/prefetch.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

class TileOutput {
 public:
  explicit TileOutput(TileBuffers& tile) : tile_(tile) {}

  /// `frame_height` is that of the picture that `out` is part of.
  void write(const ImageView& out, int frame_height) {
    if (tile_.accumulating && tile_.blending.defers_triangles) release_deferred();
    const bool streams = std::abs(out.stride) * frame_height * sizeof(Color) > kMostCachedBytes &&
                         tile_.backdrop.color.pixels == nullptr;
    for (int top = 0; top < out.height; top += kBlockSide) {
      const ImageView rows = out.part({0, top, out.width, std::min(kBlockSide, out.height - top)});
      const std::uint64_t touched = take_touched(top / kBlockSide);
      // Whole blocks can be written only into whole rows of them, so an edge goes by way of a buffer too.
      if (streams || out.width % kBlockSide != 0 || rows.height < kBlockSide) {
        write_rows(top, touched, {buffer_.data(), rows.width, rows.height, kTileWidth});
        for (int y = 0; y < rows.height; ++y)
          copy_row(&buffer_[y * kTileWidth], rows.width, rows.row(y), streams);
        continue;
      }
      if (std::popcount(touched) > kBlocksAcross / 2) prefetch_rows(out, top + kBlockSide);
      write_rows(top, touched, rows);
    }
    if (streams) hwy::FlushStream();
    if (tile_.has_hi_z) tile_.hi_z.fill(kNothingDrawn);
  }

 private:
  /// A larger picture would not stay in the caches, so it is written past them, without first being read.
  static constexpr std::size_t kMostCachedBytes = std::size_t{16} << 20;
  static constexpr int kLinePixels = 64 / sizeof(Color);

  /// `kBlendedOnBackground` is the commonest case of `kBlendedOnOpaque`: no tested fragments, and no sRGB.
  enum class Kind { kTested, kBlendedOnBackground, kBlendedOnOpaque, kBlended };

  /// A tile's rows are too short for the processor to foresee the next.
  static HWY_INLINE void prefetch_rows(const ImageView& out, int top) {
    for (int y = top; y < std::min(top + kBlockSide, out.height); ++y) {
      for (int x = 0; x < out.width; x += kLinePixels) prefetch(out.row(y) + x);
    }
  }

  HWY_NOINLINE void release_deferred() {
    tile_.for_each_patch([this](int patch) HWY_ATTR {
      Accumulator accumulator = tile_.accumulator(patch);
      tile_.deferred[patch].release_all(tile_.blending.least_transmittance, accumulator);
      tile_.set_accumulator(patch, accumulator);
    });
  }

  /// Returns a bit for each touched block of a row, and forgets that they are.
  HWY_INLINE std::uint64_t take_touched(int row) {
    static_assert(kBlocksAcross == 64);
    std::uint8_t* flags = &tile_.touched[row * kBlockStride];
    std::uint64_t bits = 0;
    for (int column = 0; column < kBlocksAcross; column += kLanes)
      bits |= std::uint64_t{lane_bits(kF, less(splat(0), load_widened(flags + column)))} << column;
    std::fill_n(flags, kBlocksAcross, 0);
    return bits;
  }

  HWY_INLINE void write_backdrop(int y, Color* out) const {
    if (tile_.backdrop.color.pixels != nullptr) return tile_.read_backdrop_row(tile_.backdrop.color, y, out);
    std::fill_n(reinterpret_cast<std::int32_t*>(out), tile_.area.width(), std::int32_t{tile_.background});
  }

  /// Only whole cache lines are streamed.
  static HWY_INLINE void copy_row(const Color* in, int width, Color* out, bool streams) {
    const auto past_line = static_cast<int>(reinterpret_cast<std::uintptr_t>(out) % 64);
    int x = streams && past_line % sizeof(Color) == 0 ? std::min((64 - past_line) % 64 / 4, width) : width;
    std::copy_n(in, x, out);
    for (; x + kLinePixels <= width; x += kLinePixels) {
      for (int k = x; k < x + kLinePixels; k += kLanes)
        hn::Stream(load(reinterpret_cast<const std::int32_t*>(in + k)), kI,
                   reinterpret_cast<std::int32_t*>(out + k));
    }
    std::copy_n(in + x, width - x, out + x);
  }

  /// Writes one row of blocks.
  HWY_INLINE void write_rows(int top, std::uint64_t touched, const ImageView& out) {
    // Touched blocks need no plain background beneath them, and read any other backdrop from the picture.
    if (tile_.backdrop.color.pixels != nullptr || std::popcount(touched) * kBlockSide < out.width) {
      for (int y = 0; y < out.height; ++y) write_backdrop(top + y, out.row(y));
    }
    if (touched == 0) return;
    const int row = top / kBlockSide;
    if (!tile_.accumulating) return write_blocks<Kind::kTested>(row, touched, out.pixels, out.stride);
    if (!tile_.opaque) return write_blocks<Kind::kBlended>(row, touched, out.pixels, out.stride);
    tile_.has_depth || tile_.srgb
        ? write_blocks<Kind::kBlendedOnOpaque>(row, touched, out.pixels, out.stride)
        : write_blocks<Kind::kBlendedOnBackground>(row, touched, out.pixels, out.stride);
  }

  /// `columns` has a bit for each block to write, and `out` is where the row's first block goes.
  template <Kind kKind>
  HWY_NOINLINE void write_blocks(int row, std::uint64_t columns, Color* out, std::ptrdiff_t stride) {
    TileBuffers& tile = tile_;
    const Ints background = splat(tile.background);
    constexpr bool kPlain = kKind == Kind::kBlendedOnBackground;
    constexpr bool kOpaque = kPlain || kKind == Kind::kBlendedOnOpaque;
    const bool has_backdrop = !kOpaque && tile.backdrop.color.pixels != nullptr;
    const bool has_depth = kKind == Kind::kTested || (!kPlain && tile.has_depth);
    const bool srgb = !kPlain && tile.srgb;
    for (; columns != 0; columns &= columns - 1) {
      const std::size_t column = std::countr_zero(columns);
      for (int part = 0; part < kBlockPixels; part += kLanes) {
        const std::size_t patch = (row * kBlockStride + column) * kPatchesPerBlock + part / kLanes;
        auto* pixels = reinterpret_cast<std::int32_t*>(out + part / kBlockSide * stride +
                                                       column * kBlockSide + part % kBlockSide);
        Ints color = has_backdrop ? load_rows(kI, pixels, stride) : background;
        if (has_depth) {
          const Ints tested = load(&tile.color[patch * kLanes]);
          color = select(less(tested, splat(0)), tested, color);
          tile.clear_depth(patch);
        }
        if (kKind != Kind::kTested) {
          const ColorSum& sum = tile.sums[patch];
          color = Accumulator{{sum.r, sum.g, sum.b, sum.transmittance}, load(&tile.alphas[patch * kLanes])}
                      .over<kOpaque>(color, srgb);
          tile.sums[patch] = ColorSum::clear();
          if (!kOpaque) store(splat(0.0F), &tile.alphas[patch * kLanes]);
        }
        store_rows(kI, color, pixels, stride);
      }
    }
  }

  std::array<Color, kTileWidth * kBlockSide> buffer_{};
  TileBuffers& tile_;
};

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
