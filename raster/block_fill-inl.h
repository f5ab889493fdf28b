// Fills one quad at a time, with a patch of its pixels in each vector. Each stage narrows a list in a short
// loop without branches: blocks that are not hidden, blocks that are not empty, patches with a pixel in
// front.

#if defined(PLACARD_RASTER_BLOCK_FILL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_BLOCK_FILL_INL_H
#undef PLACARD_RASTER_BLOCK_FILL_INL_H
#else
#define PLACARD_RASTER_BLOCK_FILL_INL_H
#endif

#include "raster/occupancy-inl.h"
#include "raster/row_spans-inl.h"
#include "raster/tile_buffers-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

class BlockFill {
 public:
  explicit BlockFill(TileBuffers& tile) : tile_(tile) {}

  /// `box` is the quad's bounds within the tile's area.
  HWY_INLINE void draw(const Quads& quads, std::size_t lane, const Box& box, const Material& material,
                       const MapChoices& maps, DepthRange range) {
    const Quad quad{quads, lane, material, range};
    int count = list_open_blocks(blocks_of(tile_.local(box)), quads.nearest[lane]);
    if (count > 0 && material.occupancy) count = drop_empty_blocks(quad, maps, count);
    if (count == 0) return;
    find_spans(quad, row_of(blocks_[0]), row_of(blocks_[count - 1]) + 1);
    for (int first = 0; first < count; first += kBlocksAtOnce) {
      const int patches = list_open_patches(quad, first, std::min(first + kBlocksAtOnce, count));
      if (patches == 0) continue;
      look_up(quad, patches);
      if (material.blended() ? blend(quad, patches) : test(quad, patches)) {
        for (int k = 0; k < patches; ++k) tile_.raise_floor(patches_[k].pixel / kBlockPixels);
      }
    }
  }

 private:
  /// Few enough that their lookups stay in the nearest cache.
  static constexpr int kBlocksAtOnce = 32;
  static constexpr int kPatchesPerBlock = kBlockPixels / kLanes;
  static constexpr int kMaxPatches = kBlocksAtOnce * kPatchesPerBlock;
  /// A listed block has this added if it needs no cutout test.
  static constexpr int kUncut = 1 << 16;

  struct Quad {
    const Quads& quads;
    std::size_t lane;
    const Material& material;
    DepthRange range;

    [[nodiscard]] HWY_INLINE OneQuad read() const { return {lane}; }
  };

  struct Patch {
    int pixel;
    int uncut;
  };

  static HWY_INLINE int block_of(int listed) { return listed & (kUncut - 1); }
  static HWY_INLINE int row_of(int listed) { return block_of(listed) / kBlocksAcross; }

  HWY_INLINE int list_open_blocks(const Box& blocks, float nearest) {
    int count = 0;
    for (int row = blocks.top; row < blocks.bottom; ++row) {
      for (int column = blocks.left; column < blocks.right; column += kLanes) {
        const int first = row * kBlocksAcross + column;
        const Packer pack(tile_.open_blocks(first, blocks.right - column, nearest));
        store(pack.lanes() + splat(first), &blocks_[count]);
        count += pack.count();
      }
    }
    return count;
  }

  /// The top left pixel of the tile, relative to the quad.
  [[nodiscard]] HWY_INLINE Offset tile_offset(const Quad& quad) const {
    return {to_floats(splat(tile_.area.left - quad.quads.left[quad.lane])),
            to_floats(splat(tile_.area.top - quad.quads.top[quad.lane]))};
  }

  HWY_NOINLINE int drop_empty_blocks(const Quad& quad, const MapChoices& maps, int count) {
    const OneQuad read = quad.read();
    const Surface surface = Surface::of(quad.quads, read);
    const MapLanes map = MapLanes::of(*quad.material.occupancy, maps, read);
    // A block's pixels are within one and a half steps of its centre; the rest is margin.
    const Floats cells =
        hn::Max(read(quad.quads.s_step) * map.cells_per_s, read(quad.quads.t_step) * map.cells_per_t);
    const Ints reach =
        truncate(hn::Min(cells * splat(1.52F) + splat(2.01F), splat(Occupancy::kFarthest + 1.0F)));
    const Box bounds = quad.quads.bounds(quad.lane);
    const Offset last{to_floats(splat(bounds.width() - 1)), to_floats(splat(bounds.height() - 1))};
    const Offset origin = tile_offset(quad);
    const Offset first_centre{origin.x + splat(1.5F), origin.y + splat(1.5F)};
    for (int i = 0; i < count; i += kLanes) {
      const Ints block = load(&blocks_[i]);
      const Floats x =
          to_floats(block & splat(kBlocksAcross - 1)) * splat(1.0F * kBlockSide) + first_centre.x;
      const Floats y =
          to_floats(hn::AndNot(splat(kBlocksAcross - 1), block)) * splat(1.0F * kBlockSide / kBlocksAcross) +
          first_centre.y;
      store(map.cell_of(surface, surface.at({clamp(x, splat(0.0F), last.x), clamp(y, splat(0.0F), last.y)})),
            &cells_[i]);
    }
    int kept = 0;
    for (int i = 0; i < count; i += kLanes) {
      const Surroundings near = map.around(load(&cells_[i]), reach);
      const Packer pack(hn::And(near.may_show, first_lanes(count - i)));
      store(pack(load(&blocks_[i]) + select(near.may_be_cut, splat(0), splat(kUncut))), &blocks_[kept]);
      kept += pack.count();
    }
    return kept;
  }

  /// Leaves, for each pixel of a block in these rows, its offset's y and its row's span.
  HWY_NOINLINE void find_spans(const Quad& quad, int first_row, int end_row) {
    spans_.find(quad.quads, quad.lane, tile_.area.top + first_row * kBlockSide,
                tile_.area.top + end_row * kBlockSide);
    const auto rows = hn::IndicesFromVec(kF, hn::ShiftRight<2>(hn::Iota(kI, 0)));
    for (int pixel = 0; pixel < (end_row - first_row) * kBlockPixels; pixel += kLanes) {
      const int at = first_row * kBlockPixels + pixel;
      store(hn::TableLookupLanes(load(&spans_.begin[pixel / kBlockSide]), rows), &span_begin_[at]);
      store(hn::TableLookupLanes(load(&spans_.end[pixel / kBlockSide]), rows), &span_end_[at]);
    }
  }

  /// Where each pixel lies in the first row, and in the first column, of blocks.
  static constexpr auto kColumnOfPixel = [] {
    std::array<float, std::size_t{kBlocksAcross} * kBlockPixels> x{};
    for (std::size_t k = 0; k < x.size(); ++k)
      x[k] = static_cast<float>(static_cast<int>(k / kBlockPixels * kBlockSide + k % kBlockSide));
    return x;
  }();
  static constexpr auto kRowOfPixel = [] {
    std::array<float, std::size_t{kBlocksDown} * kBlockPixels> y{};
    for (std::size_t k = 0; k < y.size(); ++k) y[k] = static_cast<float>(static_cast<int>(k / kBlockSide));
    return y;
  }();

  /// The pixel's place among those of the first column of blocks.
  static HWY_INLINE unsigned in_first_column(unsigned pixel) {
    return pixel / (kBlocksAcross * kBlockPixels) * kBlockPixels + pixel % kBlockPixels;
  }
  static HWY_INLINE Offset offset_of(unsigned pixel, Offset origin) {
    return {load(&kColumnOfPixel[pixel % kColumnOfPixel.size()]) + origin.x,
            load(&kRowOfPixel[in_first_column(pixel)]) + origin.y};
  }

  /// Lists the patches with a covered pixel in front, and leaves kNothingDrawn as the nearness of the others.
  HWY_NOINLINE int list_open_patches(const Quad& quad, int first, int end) {
    const DepthPlane depth = DepthPlane::of(quad.quads, quad.read());
    const Ints order = quad.read()(quad.quads.paint.order);
    const Offset origin = tile_offset(quad);
    const DepthRange range = quad.range;
    const bool clipped =
        quad.quads.nearest[quad.lane] > range.nearest || quad.quads.farthest[quad.lane] < range.farthest;
    const TileBuffers& tile = tile_;
    int count = 0;
    for (int k = first; k < end; ++k) {
      const int listed = blocks_[k];
      for (int patch = 0; patch < kPatchesPerBlock; ++patch) {
        const int pixel = block_of(listed) * kBlockPixels + patch * kLanes;
        const Offset offset = offset_of(pixel, origin);
        const Floats nearness = depth.at(offset);
        const unsigned row = in_first_column(pixel);
        Mask open = hn::And(hn::And(offset.x >= load(&span_begin_[row]), offset.x < load(&span_end_[row])),
                            in_front(nearness, order, load(&tile.nearness[pixel]), load(&tile.order[pixel])));
        if (HWY_UNLIKELY(clipped)) open = hn::And(open, range.contains(nearness));
        patches_[count] = {pixel, listed & kUncut};
        nearness_[count] = hn::IfThenElse(open, nearness, splat(kNothingDrawn));
        count += any(open) ? 1 : 0;
      }
    }
    return count;
  }

  HWY_NOINLINE void look_up(const Quad& quad, int count) {
    const OneQuad read = quad.read();
    const Material& material = quad.material;
    const Surface surface = Surface::of(quad.quads, read);
    const Offset origin = tile_offset(quad);
    for (int k = 0; k < count; ++k) points_[k] = surface.at(offset_of(patches_[k].pixel, origin));

    for (int k = 0; k < count && quad.quads.deepest_lod[quad.lane] < cutout_lod_limit(material); ++k) {
      if (patches_[k].uncut != 0) continue;
      const MeshLanes point =
          mesh_point(*material.atlas, read(quad.quads.paint.image), points_[k].s, points_[k].t);
      nearness_[k] =
          hn::IfThenElse(inside(material.cutout->outline, point), nearness_[k], splat(kNothingDrawn));
    }

    const Sampler sampler(material);
    const Ints first_level = read(quad.quads.first_level);
    if (const std::int32_t lod = quad.quads.lod[quad.lane]; lod != kLodVaries) {
      const Ints address = level_address(first_level, splat(lod));
      for (int k = 0; k < count; ++k) sampler.look_up(points_[k].s, points_[k].t, address, lookups_[k]);
      return;
    }
    const LodRule rule = LodRule::of(material);
    for (int k = 0; k < count; ++k) addresses_[k] = level_address(first_level, rule.at(surface, points_[k]));
    for (int k = 0; k < count; ++k) sampler.look_up(points_[k].s, points_[k].t, addresses_[k], lookups_[k]);
  }

  /// Returns whether any pixel came nearer.
  HWY_NOINLINE bool test(const Quad& quad, int count) {
    const Sampler sampler(quad.material);
    const Tint tint = Tint::of(quad.read()(quad.quads.paint.tint));
    const Ints order = quad.read()(quad.quads.paint.order);
    const Floats least_alpha = splat(quad.material.least_alpha());
    TileBuffers& tile = tile_;
    Mask drew = first_lanes(0);
    for (int k = 0; k < count; ++k) {
      const int pixel = patches_[k].pixel;
      const Sample sample = sampler.read(lookups_[k]);
      const Mask passes = hn::And(tint.alpha(sample) >= least_alpha, nearness_[k] > splat(kNothingDrawn));
      store(hn::IfThenElse(passes, nearness_[k], load(&tile.nearness[pixel])), &tile.nearness[pixel]);
      store(select(passes, order, load(&tile.order[pixel])), &tile.order[pixel]);
      store(select(passes, tint.opaque(sample), load(&tile.color[pixel])), &tile.color[pixel]);
      drew = hn::Or(drew, passes);
    }
    tile.drew = tile.drew || any(drew);
    return any(drew);
  }

  /// Returns whether any pixel is closed.
  HWY_NOINLINE bool blend(const Quad& quad, int count) {
    const Sampler sampler(quad.material);
    const Tint tint = Tint::of(quad.read()(quad.quads.paint.tint));
    const AlphaMode mode = quad.material.alpha;
    TileBuffers& tile = tile_;
    Floats most_alpha = splat(0.0F);
    Mask closed = first_lanes(0);
    for (int k = 0; k < count; ++k) {
      const unsigned pixel = patches_[k].pixel;
      const Sample sample = sampler.read(lookups_[k]);
      const Floats alpha = hn::IfThenElseZero(nearness_[k] > splat(kNothingDrawn), tint.alpha(sample));
      Veil& veil = tile.veils[pixel / kLanes];
      veil.add_behind(sample, tint, alpha, mode);
      most_alpha = hn::Max(most_alpha, alpha);
      closed = hn::Or(closed, veil.closed());
    }
    tile.drew = tile.drew || any(most_alpha > splat(0.0F));
    if (!any(closed)) return false;
    for (int k = 0; k < count; ++k) {
      const unsigned pixel = patches_[k].pixel;
      store(hn::IfThenElse(tile.veils[pixel / kLanes].closed(), splat(TileBuffers::kClosed),
                           load(&tile.nearness[pixel])),
            &tile.nearness[pixel]);
    }
    return true;
  }

  Padded<std::int32_t, kTileBlocks> blocks_{}, cells_{};
  RowSpans spans_{};
  Padded<float, kRowOfPixel.size()> span_begin_{}, span_end_{};
  std::array<Floats, kMaxPatches> nearness_{};
  std::array<TexturePoint, kMaxPatches> points_{};
  std::array<Ints, kMaxPatches> addresses_{};
  std::array<Lookup, kMaxPatches> lookups_{};
  std::array<Patch, kMaxPatches> patches_{};
  TileBuffers& tile_;
};

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
