// One tile's pixels while it is being drawn. Between tiles the buffers are blank: finishing a pixel clears it
// again while it is still in the nearest cache, and a block that nothing touched costs only its background.

#if defined(PLACARD_RASTER_TILE_BUFFERS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_TILE_BUFFERS_INL_H
#undef PLACARD_RASTER_TILE_BUFFERS_INL_H
#else
#define PLACARD_RASTER_TILE_BUFFERS_INL_H
#endif

#include <algorithm>
#include <cassert>
#include <span>
#include <vector>

#include "raster/fill/blocks-inl.h"
#include "raster/fill/deferred_fragments-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

struct TileBuffers {
  /// No fragment is in front of this.
  static constexpr float kOccluded = std::numeric_limits<float>::infinity();

  void begin(const Box& new_area, Color new_background) {
    assert(new_area.width() <= kTileWidth && new_area.height() <= kTileHeight);
    area = new_area;
    background = std::bit_cast<std::int32_t>(new_background);
    backdrop = {};
    has_depth = accumulating = dimmed = drew = has_hi_z = false;
  }

  /// Call one of these before adding fragments.
  HWY_INLINE void prepare_depth() {
    if (!has_depth) start_depth();
  }
  HWY_INLINE void prepare_blending() {
    if (!accumulating) start_blending();
  }

  template <bool kTriangles, class D = AllLanes>
  [[nodiscard]] HWY_INLINE DepthArrays<kTriangles, D> depths() {
    return {nearness.data(), order.data(), triangle.data()};
  }

  [[nodiscard]] HWY_INLINE Box local(const Box& box) const {
    return {box.left - area.left, box.top - area.top, box.right - area.left, box.bottom - area.top};
  }

  /// Tests a vector of blocks from `first` on. A block is open if a fragment at `nearest` could show in it.
  [[nodiscard]] HWY_INLINE Mask open_blocks(std::size_t first, Floats nearest) const {
    return load(&hi_z[first]) <= nearest;
  }
  /// The same, but it also closes blocks in which a fragment of this order would lose every tie.
  [[nodiscard]] HWY_INLINE Mask open_blocks(std::size_t first, Floats nearest, Ints own_order) const {
    const Floats farthest = load(&hi_z[first]);
    return hn::Or(farthest < nearest, hn::And(farthest == nearest, less(own_order, load(&hi_order[first]))));
  }

  /// Returns a bit for each of the tile's rows of blocks in which one of `blocks` is open. The other
  /// arguments are those of `open_blocks`.
  template <class... Fragment>
  [[nodiscard]] HWY_INLINE std::uint32_t open_rows(const Box& blocks, Fragment... fragment) const {
    static_assert(kBlocksDown <= 32);
    std::uint32_t rows = 0;
    for (int column = blocks.left; column < blocks.right; column += kLanes) {
      const Mask in_box = first_lanes(blocks.right - column);
      std::uint32_t own = 0;
      for (int row = blocks.bottom - 1; row >= blocks.top; --row)
        own = 2 * own + (any(hn::And(in_box, open_blocks(row * kBlockStride + column, fragment...))) ? 1 : 0);
      rows |= own;
    }
    return rows << blocks.top;
  }

  /// Whether all the blocks of a box of the frame's pixels are closed. It too takes `open_blocks`'s
  /// arguments.
  template <class... Fragment>
  [[nodiscard]] HWY_INLINE bool hides(const Box& box, Fragment... fragment) const {
    if (!has_hi_z) return false;
    const Box blocks = blocks_of(local(box));
    Mask found = first_lanes(0);
    int column = blocks.left;
    do {
      Mask open = first_lanes(0);
      // Four rows at a time, the number of rounds is the same for most boxes of one size.
      for (int first = blocks.top; first < blocks.bottom; first += 4) {
        for (int row = first; row < first + 4; ++row)
          open = hn::Or(open,
                        open_blocks(std::min(row, blocks.bottom - 1) * kBlockStride + column, fragment...));
      }
      found = hn::And(open, first_lanes(blocks.right - column));
      column += kLanes;
    } while (column < blocks.right && !any(found));
    return !any(found);
  }

  /// Ties are common only among cards parallel to the screen, so others need not find the order.
  template <bool kTies>
  HWY_INLINE void update_hi_z(std::size_t block) {
    const std::size_t first = block * kBlockPixels;
    Floats farthest = load(&nearness[first]);
    Ints last = load(&order[first]);
    for (int k = kLanes; k < kBlockPixels; k += kLanes) {
      farthest = hn::Min(farthest, load(&nearness[first + k]));
      last = hn::Max(last, load(&order[first + k]));
    }
    hi_z[block] = hn::GetLane(hn::MinOfLanes(kF, farthest));
    hi_order[block] =
        kTies ? hn::GetLane(hn::MaxOfLanes(kI, last)) : std::numeric_limits<std::int32_t>::max();
    has_hi_z = true;
  }

  void update_all_hi_z() {
    for_each_block([this](int block) HWY_ATTR { update_hi_z<false>(block); });
  }

  /// Call it for a block in which a whole patch has become saturated.
  HWY_INLINE void close_if_saturated(std::size_t block) {
    bool saturated = true;
    if (kPatchesPerBlock > 1) {
      for (const ColorSum& sum : std::span(&sums[block * kPatchesPerBlock], kPatchesPerBlock))
        saturated &= hn::AllTrue(kF, sum.saturated(blending.least_transmittance));
    }
    hi_z[block] = std::max(hi_z[block], saturated ? kOccluded : kNothingDrawn);
    has_hi_z = true;
  }

  [[nodiscard]] HWY_INLINE Accumulator accumulator(std::size_t patch) const {
    return {sums[patch], opaque ? splat(0.0F) : load(&alphas[patch * kLanes])};
  }
  HWY_INLINE void set_accumulator(std::size_t patch, const Accumulator& value) {
    sums[patch] = value.sum;
    if (!opaque) store(value.alpha, &alphas[patch * kLanes]);
  }

  template <class Visit>
  HWY_INLINE void for_each_block(const Visit& visit) const {
    const Box blocks = blocks_of(local(area));
    for (int row = 0; row < blocks.bottom; ++row) {
      for (int column = 0; column < blocks.right; ++column) visit(row * kBlockStride + column);
    }
  }

  template <class Visit>
  HWY_INLINE void for_each_patch(const Visit& visit) const {
    for_each_block([&](int block) HWY_ATTR {
      for (int k = 0; k < kPatchesPerBlock; ++k) visit(block * kPatchesPerBlock + k);
    });
  }

  HWY_INLINE void clear_depth(std::size_t patch) {
    store(splat(kNothingDrawn), &nearness[patch * kLanes]);
    store(splat(0), &color[patch * kLanes]);
  }

  template <class T>
  void read_backdrop_row(const PixelView<const T>& view, int y, T* out) const {
    const T* row = view.row(y / samples);
    if (samples == 1) {
      std::memmove(out, row, area.width() * sizeof(T));
    } else {
      for (int x = 0; x < area.width(); ++x) out[x] = row[x / samples];
    }
  }

  // The first three are in use only with `has_depth`, and the next two only while `accumulating`.
  Padded<float, kTilePixels> nearness;
  Padded<std::int32_t, kTilePixels> order;
  Padded<std::int32_t, kTilePixels> color;  ///< It is 0 where no tested fragment has been written.
  std::array<ColorSum, kTilePixels / kLanes> sums;
  Padded<float, kTilePixels> alphas;  ///< It is left blank while the tile is `opaque`.
  /// Written only by triangles, and read only where one meets its own instance.
  Padded<std::int32_t, kTilePixels> triangle;
  std::vector<DeferredFragments> deferred;  ///< One for each patch, made on first need.
  /// Hierarchical Z: for each block, a nearness and an order that none of its pixels is behind.
  Padded<float, kTileBlocks> hi_z = blank_hi_z();
  Padded<std::int32_t, kTileBlocks> hi_order{};

  /// Not zero for each block that may hold anything but blank values.
  Padded<std::uint8_t, kTileBlocks> touched{};

  Blending blending;
  Box area;
  std::int32_t background = 0;
  Backdrop backdrop;
  int samples = 1;  ///< The samples along the side of one of the backdrop's pixels.
  bool srgb = false;
  bool perspective = true;
  bool has_depth = false;
  bool has_hi_z = false;  ///< Whether any block may be closed.
  bool accumulating = false;
  bool dimmed = false;  ///< Whether any blended fragment may have hidden what lies behind it.
  bool opaque = false;  ///< Whether all that lies behind blended fragments has full alpha.
  bool drew = false;

 private:
  static Padded<float, kTileBlocks> blank_hi_z() {
    Padded<float, kTileBlocks> blank;
    blank.fill(kNothingDrawn);
    return blank;
  }

  /// Calls `close` for the pixels of the area's edge blocks that lie outside it. Left open, those would be
  /// drawn, or keep their blocks from closing.
  template <class Close>
  void close_spare_pixels(const Close& close) {
    const Box blocks = blocks_of(local(area));
    const auto visit = [&](int pixel) HWY_ATTR {
      close(pixel);
      touched[pixel / kBlockPixels] = 1;
    };
    for (int x = area.width(); x < blocks.right * kBlockSide; ++x) {
      for (int y = 0; y < area.height(); ++y) visit(pixel_index(x, y));
    }
    for (int y = area.height(); y < blocks.bottom * kBlockSide; ++y) {
      for (int x = 0; x < blocks.right * kBlockSide; ++x) visit(pixel_index(x, y));
    }
  }

  /// Memory is first touched when a tile needs it, which a small frame or one kind of layer may never do.
  /// Returns whether the area reaches beyond what is `blank`. If so it becomes that, and must be cleared.
  bool extends(Box& blank) const {
    if (area.width() <= blank.right && area.height() <= blank.bottom) return false;
    blank = local(area);
    return true;
  }

  HWY_NOINLINE void start_depth() {
    if (extends(blank_depth_)) {
      for_each_patch([this](int patch) HWY_ATTR {
        clear_depth(patch);
        store(splat(0), &order[patch * kLanes]);
      });
    }
    close_spare_pixels([this](int pixel) { nearness[pixel] = kOccluded; });
    if (backdrop.depth.pixels != nullptr) copy_backdrop_depth();
    has_depth = true;
  }

  HWY_NOINLINE void start_blending() {
    if (blending.defers_triangles) prepare_depth();
    opaque = backdrop.color.pixels == nullptr && std::bit_cast<Color>(background).a == 255;
    if (extends(blank_sums_)) for_each_patch([this](int patch) HWY_ATTR { sums[patch] = ColorSum::clear(); });
    if (!opaque && extends(blank_alphas_))
      for_each_patch([this](int patch) HWY_ATTR { store(splat(0.0F), &alphas[patch * kLanes]); });
    close_spare_pixels([this](int pixel) HWY_ATTR {
      Floats& transmittance = sums[pixel / kLanes].transmittance;
      transmittance = hn::IfThenZeroElse(hn::Iota(kF, 0) == to_floats(splat(pixel % kLanes)), transmittance);
    });
    if (blending.defers_triangles) {
      deferred.resize(sums.size());
      for_each_patch([this](int patch) HWY_ATTR { deferred[patch].clear(); });
    }
    accumulating = true;
  }

  void copy_backdrop_depth() {
    std::array<float, kTileWidth> depths;
    for (int y = 0; y < area.height(); ++y) {
      read_backdrop_row(backdrop.depth, y, depths.data());
      for (int x = 0; x < area.width(); ++x) {
        nearness[pixel_index(x, y)] = nearness_of(depths[x], perspective);
        order[pixel_index(x, y)] = Winners::kNoInstance;
      }
    }
    for_each_block([this](int block) HWY_ATTR { touched[block] = 1; });
    update_all_hi_z();
  }

  Box blank_depth_, blank_sums_, blank_alphas_;
};

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
