// One tile's pixels while it is being drawn.

#if defined(PLACARD_RASTER_TILE_BUFFERS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_TILE_BUFFERS_INL_H
#undef PLACARD_RASTER_TILE_BUFFERS_INL_H
#else
#define PLACARD_RASTER_TILE_BUFFERS_INL_H
#endif

#include <algorithm>

#include "raster/canvas.h"
#include "raster/composite-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

/// A pixel's index is y * kTileWidth + x, from the tile's top left.
inline constexpr int kTilePixels = kTileWidth * kTileHeight;

/// With room for a vector that starts at the last element.
template <class T, int kCount>
struct alignas(64) Padded : std::array<T, kCount + kBatch> {};

class TileBuffers {
 public:
  /// Clearing waits for the first quad, since many tiles get none.
  void begin(int width, int height) {
    width_ = width;
    height_ = height;
    cleared_ = veiled_ = drew_ = false;
  }

  /// Call before adding fragments.
  HWY_INLINE void prepare(bool blended) {
    if (!cleared_) {
      nearness_.fill(kNothingDrawn);
      block_floor_.fill(kNothingDrawn);
      stale_.fill(0);
      cleared_ = true;
    }
    if (blended && !veiled_) {
      veils_.fill(kClearVeil);
      alpha_.fill(0);
      veiled_ = true;
    }
  }

  [[nodiscard]] HWY_INLINE const float* nearness() const { return nearness_.data(); }

  HWY_INLINE void write(int pixel, float nearness, std::int32_t order, std::int32_t color) {
    if (!in_front(nearness, order, nearness_[pixel], order_[pixel])) return;
    nearness_[pixel] = nearness;
    order_[pixel] = order;
    color_[pixel] = color;
    stale_[block_of(pixel)] = 1;
    drew_ = true;
  }

  HWY_INLINE void blend(int pixel, float nearness, std::int32_t order, const float* glaze, float alpha) {
    if (!in_front(nearness, order, nearness_[pixel], order_[pixel])) return;
    add_behind(veils_[pixel], glaze);
    alpha_[pixel] = add_alpha(alpha_[pixel], alpha);
    drew_ = true;
    if (veils_[pixel].transmittance() < kLeastTransmittance) close(pixel);
  }

  /// Whether every pixel of the blocks under `box` holds something nearer than `nearest`.
  HWY_INLINE bool hides(const Box& box, float nearest) {
    if (!cleared_) return false;
    for (int row = box.top / kBlock; row * kBlock < box.bottom; ++row) {
      for (int column = box.left / kBlock; column * kBlock < box.right; ++column) {
        const int block = row * kBlocksAcross + column;
        if (block_floor_[block] > nearest) continue;
        if (stale_[block] == 0) return false;
        stale_[block] = 0;
        block_floor_[block] = farthest_in_block(column, row);
        if (block_floor_[block] <= nearest) return false;
      }
    }
    return true;
  }

  bool finish(Color background, const ImageView& out) {
    const Ints backdrop = splat(std::bit_cast<std::int32_t>(background));
    Padded<std::int32_t, kTileWidth> row;  // NOLINT(*-member-init)
    for (int y = 0; y < height_; ++y) {
      auto* target = width_ % kLanes == 0 ? reinterpret_cast<std::int32_t*>(out.row(y)) : row.data();
      for (int x = 0; x < width_; x += kLanes)
        store(drew_ ? resolved(y * kTileWidth + x, backdrop) : backdrop, target + x);
      if (target == row.data()) std::memcpy(static_cast<void*>(out.row(y)), target, width_ * sizeof(Color));
    }
    return drew_;
  }

 private:
  static constexpr int kBlock = 8;
  static constexpr int kBlocksAcross = kTileWidth / kBlock;
  static constexpr int kBlocks = kBlocksAcross * kTileHeight / kBlock;
  /// Nearness that no fragment passes, for closed pixels that show a tested fragment or the background.
  static constexpr float kClosedOnColor = std::numeric_limits<float>::max();
  static constexpr float kClosedOnBackground = std::numeric_limits<float>::infinity();

  static HWY_INLINE unsigned block_of(unsigned pixel) {
    return pixel / (kTileWidth * kBlock) * kBlocksAcross + pixel % kTileWidth / kBlock;
  }

  HWY_INLINE void close(int pixel) {
    nearness_[pixel] = nearness_[pixel] == kNothingDrawn ? kClosedOnBackground : kClosedOnColor;
    stale_[block_of(pixel)] = 1;
  }

  /// A block on the frame's edge counts only its pixels inside the frame, or it could never hide anything.
  [[nodiscard]] HWY_INLINE float farthest_in_block(int column, int row) const {
    const hn::CappedTag<float, kBlock> d;
    const auto unbounded = hn::Set(d, kClosedOnBackground);
    auto farthest = unbounded;
    for (int x = column * kBlock; x < std::min((column + 1) * kBlock, width_);
         x += static_cast<int>(hn::Lanes(d))) {
      auto strip = unbounded;
      for (int y = row * kBlock; y < std::min((row + 1) * kBlock, height_); ++y) {
        strip = hn::Min(strip, hn::Load(d, &nearness_[y * kTileWidth + x]));
      }
      farthest = hn::Min(farthest, hn::IfThenElse(hn::FirstN(d, width_ - x), strip, unbounded));
    }
    return hn::GetLane(hn::MinOfLanes(d, farthest));
  }

  [[nodiscard]] HWY_INLINE Ints resolved(int pixel, Ints background) const {
    const Mask has_color = hn::Abs(load(&nearness_[pixel])) <= splat(kClosedOnColor);
    const Ints backdrop = hn::IfThenElse(hn::RebindMask(kI, has_color), load(&color_[pixel]), background);
    return veiled_ ? unveil(&veils_[pixel], load(&alpha_[pixel]), backdrop) : backdrop;
  }

  Padded<float, kTilePixels> nearness_{};
  Padded<std::int32_t, kTilePixels> order_{};
  Padded<std::int32_t, kTilePixels> color_{};
  Padded<Veil, kTilePixels> veils_{};
  Padded<float, kTilePixels> alpha_{};
  /// No pixel of the block is farther than its floor; a stale block's floor may be raised.
  std::array<float, kBlocks> block_floor_{};
  std::array<std::uint16_t, kBlocks> stale_{};
  int width_ = 0;
  int height_ = 0;
  bool cleared_ = false;
  bool veiled_ = false;
  bool drew_ = false;
};

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
