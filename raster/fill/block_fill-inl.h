// Finds the patches of one primitive that are worth sampling. Each stage narrows a list in a short loop
// without branches: blocks that are not hidden, blocks that are not empty, patches with a pixel in front, and
// patches in which such a pixel may show.
//
// Most patches are never tested against the primitive's edges. A pixel outside them reads the border of the
// image, so where the occupancy map shows nothing on the border, the pixel's alpha rejects it.

#if defined(PLACARD_RASTER_BLOCK_FILL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_BLOCK_FILL_INL_H
#undef PLACARD_RASTER_BLOCK_FILL_INL_H
#else
#define PLACARD_RASTER_BLOCK_FILL_INL_H
#endif

#include <optional>
#include <span>

#include "raster/fill/patch_shader-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

/// A triangle's edges in single precision, for the tile's pixel positions.
struct TriangleEdges {
  /// Only a pixel with less margin than this needs the exact test.
  static constexpr float kDoubt = 1.0F / 1024;

  std::array<Plane, 3> planes;

  static HWY_INLINE TriangleEdges of(const Primitives& primitives, std::size_t lane, const Box& tile) {
    const auto plane = [&](const Linear<Column<double>>& edge) HWY_ATTR {
      const double scale = 1 / (std::abs(edge.per_x[lane]) + std::abs(edge.per_y[lane]));
      const double at_corner =
          edge.per_x[lane] * tile.left + edge.per_y[lane] * tile.top + edge.constant[lane];
      return Plane{splat(static_cast<float>(edge.per_x[lane] * scale)),
                   splat(static_cast<float>(edge.per_y[lane] * scale)),
                   splat(static_cast<float>(std::clamp(at_corner * scale, -1e4, 1e4)))};
    };
    return {{plane(primitives.edges[0]), plane(primitives.edges[1]), plane(primitives.edges[2])}};
  }

  /// The distance to the nearest edge, positive inside. It changes by at most 1 when x and y both do.
  [[nodiscard]] HWY_INLINE Floats margin(Offset position) const {
    return hn::Min(hn::Min(planes[0].at(position), planes[1].at(position)), planes[2].at(position));
  }
};

class BlockFill {
 public:
  explicit BlockFill(TileBuffers& tile) : shader_(tile), tile_(tile) {}

  HWY_NOINLINE void draw(const DrawCall& call, std::size_t lane) {
    const Primitives& primitives = call.primitives;
    int count = list_open_blocks(blocks_of(tile_.local(call.box(lane))), primitives.nearest[lane]);
    if (count == 0) return;
    const Primitive primitive{call,
                              OnePrimitive{lane},
                              {to_floats(splat(tile_.area.left - primitives.left[lane])),
                               to_floats(splat(tile_.area.top - primitives.top[lane]))}};
    if (call.material.occupancy) count = drop_empty_blocks(primitive, count);
    rows_with_spans_ = 0;
    if (call.material.triangles) {
      edges_ = TriangleEdges::of(primitives, lane, tile_.area);
      count = drop_uncovered_blocks(count);
    }
    for (int first = 0; first < count; first += kBlocksAtOnce) {
      const std::span<const std::int32_t> blocks(&blocks_[first], std::min(kBlocksAtOnce, count - first));
      const int patches = call.material.triangles ? find_patches<Kind::kTriangle>(primitive, blocks)
                          : call.parallel         ? find_patches<Kind::kParallelCard>(primitive, blocks)
                                                  : find_patches<Kind::kCard>(primitive, blocks);
      if (patches == 0) continue;
      trim(primitive, patches);
      shader_.shade(call, primitive.read, patches_, patches);
    }
  }

 private:
  static constexpr int kBlocksAtOnce = Patches::kCapacity * kLanes / kBlockPixels;
  /// Lists hold the first pixel of each block or patch, and these flags for the tests that it can do without.
  static constexpr int kNoEdgeTest = kTilePixels;
  static constexpr int kNoCutoutTest = 2 * kTilePixels;

  enum class Kind { kCard, kParallelCard, kTriangle };

  struct Primitive {
    const DrawCall& call;
    OnePrimitive read;
    Offset tile_corner;
  };

  static HWY_INLINE Offset corners_of_blocks(Ints pixel) {
    return {
        to_floats(pixel & splat(kBlockRowPixels - 1)) * splat(1.0F * kBlockSide / kBlockPixels),
        to_floats(pixel & splat(kTilePixels - kBlockRowPixels)) * splat(1.0F * kBlockSide / kBlockRowPixels)};
  }

  HWY_INLINE int list_open_blocks(const Box& blocks, float nearest) {
    const TileBuffers& tile = tile_;
    int count = 0;
    for (int column = blocks.left; column < blocks.right; column += kLanes) {
      const Mask in_box = first_lanes(blocks.right - column);
      for (int first = blocks.top * kBlocksAcross + column; first < blocks.bottom * kBlocksAcross;
           first += kBlocksAcross) {
        const Packer pack(hn::And(tile.open_blocks(first, splat(nearest)), in_box));
        static_assert(kBlockPixels == 1 << 4);
        store(hn::ShiftLeft<4>(pack.lanes() + splat(first)), &blocks_[count]);
        count += pack.count();
      }
    }
    return count;
  }

  HWY_INLINE int drop_empty_blocks(const Primitive& primitive, int count) {
    const DrawCall& call = primitive.call;
    const Surface surface = Surface::of(call.primitives, primitive.read);
    const MapLanes map = MapLanes::of(call.maps, primitive.read);
    const Offset first_centre{primitive.tile_corner.x + splat(1.5F), primitive.tile_corner.y + splat(1.5F)};
    for (int i = 0; i < count; i += kLanes) {
      const auto [x, y] = corners_of_blocks(load(&blocks_[i]));
      store(map.cell_of(surface, surface.at({x + first_centre.x, y + first_centre.y})), &block_cells_[i]);
    }
    look_up(call.material.occupancy->cells.data(), block_cells_.data(), count);
    const Ints reach = primitive.read(call.maps.block_reach);
    int kept = 0;
    for (int i = 0; i < count; i += kLanes) {
      const Ints distances = load(&block_cells_[i]);
      const Packer pack(
          hn::And(less(distances & splat(Occupancy::kFarthest), reach), first_lanes(count - i)));
      const Mask near_limit = less(hn::ShiftRight<4>(distances) & splat(Occupancy::kFarthest), reach);
      store(pack(load(&blocks_[i]) + select(near_limit, splat(0), splat(kNoEdgeTest | kNoCutoutTest))),
            &blocks_[kept]);
      kept += pack.count();
    }
    return kept;
  }

  /// A triangle has no map, and leaves half of its box or more uncovered.
  HWY_INLINE int drop_uncovered_blocks(int count) {
    const TriangleEdges edges = edges_;
    // A block's pixels are within one and a half steps of its centre.
    const Floats half_side = splat(1.5F);
    int kept = 0;
    for (int i = 0; i < count; i += kLanes) {
      const Ints pixel = load(&blocks_[i]);
      const auto [x, y] = corners_of_blocks(pixel);
      const Mask near = edges.margin({x + half_side, y + half_side}) > splat(-1.5F - TriangleEdges::kDoubt);
      const Packer pack(hn::And(near, first_lanes(count - i)));
      store(pack(pixel), &blocks_[kept]);
      kept += pack.count();
    }
    return kept;
  }

  /// Fills `patches_`, and returns their number.
  template <Kind kKind>
  HWY_NOINLINE int find_patches(const Primitive& primitive, std::span<const std::int32_t> blocks) {
    assert(blocks.size() * kBlockPixels <= std::size_t{Patches::kCapacity} * kLanes);
    constexpr bool kParallel = kKind == Kind::kParallelCard;
    const DrawCall& call = primitive.call;
    // Ties are common among cards parallel to the screen.
    // Among others they are too rare to read the order for.
    std::optional<int> count = kParallel ? std::nullopt : list_open_patches<kKind, false>(primitive, blocks);
    if (!count) count = list_open_patches<kKind, true>(primitive, blocks);

    const Surface surface = Surface::of(call.primitives, primitive.read);
    for (int k = 0; k < *count; ++k)
      patches_.points[k] = kParallel ? surface.at(offsets_[k], splat(1.0F)) : surface.at(offsets_[k]);
    return reads_every_cell(primitive) ? drop_empty_patches(surface, MapLanes::of(call.maps, primitive.read),
                                                            *call.material.occupancy, *count)
                                       : *count;
  }

  /// Looking up each pixel's cell pays where it saves reading two levels,
  /// and the alpha test idles many patches.
  static HWY_INLINE bool reads_every_cell(const Primitive& primitive) {
    const Material& material = primitive.call.material;
    return material.occupancy && !material.blended() &&
           primitive.call.primitives.deepest_lod[primitive.read.lane] > 0;
  }

  HWY_INLINE void find_cells(const Surface& surface, const MapLanes& map, int k) {
    store(select(patches_.open(k), map.cell_of(surface, patches_.points[k]), splat(Occupancy::kEmptyCell)),
          &pixel_cells_[k * kLanes]);
  }

  /// Returns the flags that any of a patch's cells has.
  [[nodiscard]] HWY_INLINE std::uint8_t flags_of_cells(const std::uint8_t* cells, int k) const {
    std::uint8_t flags = 0;
    for (int lane = 0; lane < kLanes; ++lane)
      flags |= cells[static_cast<unsigned>(pixel_cells_[k * kLanes + lane])];
    return flags;
  }

  /// Lists the patches with a pixel that passes the depth test, and returns their number. Without
  /// `kBreakTies`, it returns nothing if any nearness ties.
  template <Kind kKind, bool kBreakTies>
  HWY_INLINE std::optional<int> list_open_patches(const Primitive& primitive,
                                                  std::span<const std::int32_t> blocks) {
    const DepthPlane depth = DepthPlane::of(primitive.call.primitives, primitive.read);
    const Ints order = primitive.read(primitive.call.primitives.paint.order);
    const Offset corner = primitive.tile_corner;
    const auto depths = tile_.depths<kKind == Kind::kTriangle>();
    const Ints triangle =
        kKind == Kind::kTriangle ? primitive.read(primitive.call.primitives.triangle) : splat(0);
    const Box bounds = primitive.call.primitives.box(primitive.read.lane);
    const Offset size{to_floats(splat(bounds.width())), to_floats(splat(bounds.height()))};
    Mask tied = first_lanes(0);
    std::size_t count = 0;
    for (const std::int32_t block : blocks) {
      const std::size_t pixel = static_cast<unsigned>(block) % kTilePixels;
      const Offset block_corner = block_position(pixel);
      for (int part = 0; part < kBlockPixels; part += kLanes) {
        const Offset within = position_in_block(part);
        const Offset offset{block_corner.x + (corner.x + within.x), block_corner.y + (corner.y + within.y)};
        const Floats nearness = kKind == Kind::kParallelCard ? depth.nearest : depth.at(offset);
        const Floats held = load(depths.nearness + pixel + part);
        // While no nearness ties, the depth test comes down to its first comparison.
        Mask open = kBreakTies ? depths.test(pixel + part, {nearness, order, triangle}) : nearness > held;
        if (!kBreakTies) tied = hn::Or(tied, nearness == held);
        int flags = 0;
        if (kKind == Kind::kTriangle) {
          const Floats margin = edges_.margin({block_corner.x + within.x, block_corner.y + within.y});
          open = hn::And(open, margin > splat(-TriangleEdges::kDoubt));
          flags = any(hn::Abs(margin) < splat(TriangleEdges::kDoubt * 2)) ? 0 : kNoEdgeTest;
          if (primitive.call.clipped) {
            const Mask in_bounds = hn::And(hn::Min(offset.x, offset.y) >= splat(0.0F),
                                           hn::And(offset.x < size.x, offset.y < size.y));
            open = hn::And(open, hn::And(in_bounds, primitive.call.range.contains(nearness)));
          }
        }
        offsets_[count] = offset;
        patches_.nearness[count] = hn::IfThenElse(open, nearness, splat(kNothingDrawn));
        patches_.pixels[count] = block + part + flags;
        count += any(open) ? 1 : 0;
      }
    }
    return any(tied) ? std::nullopt : std::optional(static_cast<int>(count));
  }

  HWY_INLINE int drop_empty_patches(const Surface& surface, const MapLanes& map, const Occupancy& occupancy,
                                    int count) {
    for (int k = 0; k < count; ++k) find_cells(surface, map, k);
    const std::uint8_t* cells = occupancy.cells.data();
    std::uint32_t showing = 0;
    for (int k = count - 1; k >= 0; --k) {
      const std::uint8_t flags = flags_of_cells(cells, k);
      patch_flags_[k] = flags;
      showing = 2 * showing + (flags & Occupancy::kMayShow) / Occupancy::kMayShow;
    }
    int kept = 0;
    for (; showing != 0; showing &= showing - 1, ++kept) {
      const int k = std::countr_zero(showing);
      patches_.pixels[kept] =
          patches_.pixels[k] | ((patch_flags_[k] & Occupancy::kMayBeCut) != 0 ? 0 : kNoCutoutTest);
      patches_.points[kept] = TexturePoint(patches_.points[k]);
      patches_.nearness[kept] = patches_.nearness[k];
    }
    return kept;
  }

  /// Takes out the pixels beyond the primitive's edges, its cutout, and the near and far planes.
  HWY_INLINE void trim(const Primitive& primitive, int count) {
    const DrawCall& call = primitive.call;
    const std::uint32_t doubtful = without(call.clipped && !call.material.triangles ? 0 : kNoEdgeTest, count);
    if (doubtful == 0) return;
    for_each_bit(call.clipped || call.material.triangles ? doubtful : near_edges(primitive, doubtful),
                 [&](int k) HWY_ATTR {
                   patches_.keep(k, hn::And(call.range.contains(patches_.nearness[k]),
                                            within_edges(primitive, patches_.pixel(k))));
                 });
    if (call.primitives.deepest_lod[primitive.read.lane] >= cutout_lod_limit(call.material)) return;
    std::uint32_t cut = doubtful & without(kNoCutoutTest, count);
    if (call.material.occupancy && !reads_every_cell(primitive)) cut = near_outline(primitive, cut);
    for_each_bit(cut, [&](int k) HWY_ATTR {
      const TexturePoint& point = patches_.points[k];
      patches_.keep(
          k,
          inside(call.material.cutout->of(call.primitives.paint.image[primitive.read.lane]).outline,
                 uv_of(*call.material.atlas, primitive.read(call.primitives.paint.image), point.s, point.t)));
    });
  }

  /// Returns a bit for each patch that lacks the flag.
  [[nodiscard]] HWY_INLINE std::uint32_t without(int flag, int count) const {
    assert(count >= 1 && count <= 32);
    std::uint32_t found = 0;
    for (int k = 0; k < count; k += kLanes)
      found |= lane_bits(kI, (load(&patches_.pixels[k]) & splat(flag)) == splat(0)) << k;
    return found & ~0U >> (32 - count);
  }

  /// Keeps the bits of the patches with a pixel within a step of the image's border. A step is far more than
  /// snapping can move a whole card's edge.
  [[nodiscard]] HWY_INLINE std::uint32_t near_edges(const Primitive& primitive, std::uint32_t patches) const {
    const Primitives& primitives = primitive.call.primitives;
    const auto read = primitive.read;
    const Span<Floats> s{read(primitives.s_low) + read(primitives.s_step),
                         read(primitives.s_high) - read(primitives.s_step)};
    const Span<Floats> t{read(primitives.t_low) + read(primitives.t_step),
                         read(primitives.t_high) - read(primitives.t_step)};
    std::uint32_t found = 0;
    for_each_bit(patches, [&](int k) HWY_ATTR {
      const TexturePoint& point = patches_.points[k];
      const Mask inner =
          hn::And(hn::And(point.s > s.begin, point.s < s.end), hn::And(point.t > t.begin, point.t < t.end));
      found |= (any(hn::AndNot(inner, patches_.open(k))) ? 1U : 0U) << k;
    });
    return found;
  }

  /// Keeps the bits of the patches with a pixel in a cell that the cutout may cut.
  HWY_INLINE std::uint32_t near_outline(const Primitive& primitive, std::uint32_t patches) {
    const Surface surface = Surface::of(primitive.call.primitives, primitive.read);
    const MapLanes map = MapLanes::of(primitive.call.maps, primitive.read);
    for_each_bit(patches, [&](int k) HWY_ATTR { find_cells(surface, map, k); });
    const std::uint8_t* cells = primitive.call.material.occupancy->cells.data();
    std::uint32_t found = 0;
    for_each_bit(patches, [&](int k) HWY_ATTR {
      found |= ((flags_of_cells(cells, k) & Occupancy::kMayBeCut) != 0 ? 1U : 0U) << k;
    });
    return found;
  }

  HWY_INLINE Mask within_edges(const Primitive& primitive, std::size_t pixel) {
    const std::size_t row = pixel / kBlockRowPixels;
    float* begin = span_begins_[row].data();
    float* end = span_ends_[row].data();
    if ((rows_with_spans_ >> row & 1) == 0) {
      find_row_spans(primitive.call.primitives, primitive.read.lane,
                     tile_.area.top + static_cast<int>(row) * kBlockSide, kBlockSide, begin, end);
      rows_with_spans_ |= 1U << row;
    }
    const int part = static_cast<int>(pixel % kBlockPixels);
    const Floats x = block_position(pixel).x + position_in_block(part).x + primitive.tile_corner.x;
    return hn::And(x >= by_row(begin, part), x < by_row(end, part));
  }

  Padded<std::int32_t, kTileBlocks> blocks_{};
  /// For each listed block, the occupancy cell under its centre: first its index, and after `look_up` its
  /// byte.
  Padded<std::int32_t, kTileBlocks> block_cells_{};
  /// For each pixel of each patch, the index of its occupancy cell.
  Padded<std::int32_t, std::size_t{Patches::kCapacity} * kLanes> pixel_cells_{};
  std::array<std::int32_t, Patches::kCapacity> patch_flags_{};
  std::array<Offset, Patches::kCapacity> offsets_{};
  TriangleEdges edges_{};
  Patches patches_{};
  PatchShader shader_;
  /// For each row of blocks, the spans of its rows of pixels, found when first needed.
  std::array<std::array<float, std::max(kBlockSide, kDoubleLanes)>, kBlocksDown> span_begins_{}, span_ends_{};
  std::uint32_t rows_with_spans_ = 0;
  static_assert(kBlocksDown <= 32, "A word has a bit for each row of blocks");
  TileBuffers& tile_;
};

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
