// Fills specks: tested quads of a few pixels, which would leave most of a patch idle. Each lane walks its own
// quad, and the fragments that may show are gathered into full vectors to be sampled.

#if defined(PLACARD_RASTER_SPECK_FILL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_SPECK_FILL_INL_H
#undef PLACARD_RASTER_SPECK_FILL_INL_H
#else
#define PLACARD_RASTER_SPECK_FILL_INL_H
#endif

#include <utility>

#include "raster/occupancy-inl.h"
#include "raster/tile_buffers-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

class SpeckFill {
 public:
  static constexpr int kLargestSide = 8;

  explicit SpeckFill(TileBuffers& tile) : tile_(tile) {}

  /// Draws those of quads `first` to `first` + kLanes that are specks, and returns a bit for each that is
  /// left.
  HWY_NOINLINE std::uint32_t draw(const Quads& quads, std::size_t first, const Material& material,
                                  const MapChoices& maps, DepthRange range) {
    const ManyQuads read{first};
    const Box& area = tile_.area;
    const Ints left = hn::Max(read(quads.left), splat(area.left));
    const Ints top = hn::Max(read(quads.top), splat(area.top));
    const Ints width = hn::Min(read(quads.right), splat(area.right)) - left;
    const Ints height = hn::Min(read(quads.bottom), splat(area.bottom)) - top;
    const Mask in_tile =
        hn::And(less(splat(0), hn::Min(width, height)), first_lanes(static_cast<int>(quads.count - first)));
    const Mask small = hn::And(less(hn::Max(width, height), splat(kLargestSide + 1)),
                               less(splat(kLodVaries), read(quads.lod)));
    const Mask specks = hn::And(in_tile, small);
    if (material.blended() || static_cast<int>(hn::CountTrue(kF, specks)) < std::min(kLanes, 3))
      return lane_bits(kF, in_tile);

    tile_.prepare(false);
    const Ints none = splat(0);
    const int count = list_fragments(quads, first, material, maps,
                                     {left, top, select(specks, width, none), select(specks, height, none)});
    if (count > 0) queue(quads, first, material, range, count);
    return lane_bits(kF, hn::AndNot(specks, in_tile));
  }

  /// Samples and writes the fragments that are waiting.
  HWY_NOINLINE void drain(const Material& material) {
    const int count = std::exchange(waiting_, 0);
    if (count == 0) return;
    // The last vector's spare lanes must read valid texels too.
    store(splat(s_[count - 1]), &s_[count]);
    store(splat(t_[count - 1]), &t_[count]);
    store(splat(address_[count - 1]), &address_[count]);
    const Sampler sampler(material);
    for (int i = 0; i < count; i += kLanes)
      sampler.look_up(load(&s_[i]), load(&t_[i]), load(&address_[i]), lookups_[i / kLanes]);

    const Floats least_alpha = splat(material.least_alpha());
    int passed = 0;
    for (int i = 0; i < count; i += kLanes) {
      const Sample sample = sampler.read(lookups_[i / kLanes]);
      const Tint tint = Tint::of(load(&color_[i]));
      const Packer pack(hn::And(tint.alpha(sample) >= least_alpha, first_lanes(count - i)));
      store(pack.lanes() + splat(i), &listed_[passed]);
      store(tint.opaque(sample), &color_[i]);
      passed += pack.count();
    }
    write(passed);
  }

 private:
  static constexpr int kMostListed = kLanes * kLargestSide * kLargestSide;
  static constexpr int kDrainAt = 192;
  static constexpr int kCapacity = kDrainAt + kMostListed;
  /// A listed fragment is its lane, then 8 bits each of the tile's x and y, then whether it may be cut.
  static constexpr int kMayBeCut = 1 << 24;

  struct Boxes {
    Ints left, top, width, height;
  };

  static HWY_INLINE int largest(Ints value) { return hn::GetLane(hn::MaxOfLanes(kI, value)); }

  /// Lists the covered fragments that may show.
  HWY_INLINE int list_fragments(const Quads& quads, std::size_t first, const Material& material,
                                const MapChoices& maps, const Boxes& boxes) {
    const int rows = largest(boxes.height);
    const int columns = largest(boxes.width);
    find_spans(quads, first, boxes, rows);

    const ManyQuads read{first};
    const Surface surface = Surface::of(quads, read);
    const Offset corner{to_floats(boxes.left - read(quads.left)), to_floats(boxes.top - read(quads.top))};
    const Ints corner_code = hn::Iota(kI, 0) + hn::ShiftLeft<8>(boxes.left - splat(tile_.area.left)) +
                             hn::ShiftLeft<16>(boxes.top - splat(tile_.area.top));
    const bool mapped = material.occupancy != nullptr;
    const MapLanes map = mapped ? MapLanes::of(*material.occupancy, maps, read) : MapLanes{};
    for (int row = 0; mapped && row < rows; ++row) {
      Offset offset{corner.x, corner.y + to_floats(splat(row))};
      for (int column = 0; column < columns; ++column, offset.x = offset.x + splat(1.0F)) {
        cells_[row * kLargestSide + column] = map.cell_of(surface, surface.at(offset));
      }
    }
    int count = 0;
    for (int row = 0; row < rows; ++row) {
      const Ints begin = load(&begin_[row * kLanes]) - boxes.left;
      const Ints end =
          select(less(splat(row), boxes.height), load(&end_[row * kLanes]) - boxes.left, splat(0));
      Ints code = corner_code + splat(row << 16);
      for (int column = 0; column < columns; ++column, code = code + splat(1 << 8)) {
        const Surroundings cell = mapped ? map.around(cells_[row * kLargestSide + column], splat(1))
                                         : Surroundings{first_lanes(kLanes), first_lanes(kLanes)};
        const Packer pack(
            hn::And(cell.may_show, hn::AndNot(less(splat(column), begin), less(splat(column), end))));
        store(pack(code + hn::IfThenElseZero(hn::RebindMask(kI, cell.may_be_cut), splat(kMayBeCut))),
              &listed_[count]);
        count += pack.count();
      }
    }
    return count;
  }

  HWY_INLINE void find_spans(const Quads& quads, std::size_t first, const Boxes& boxes, int rows) {
    std::array<std::int32_t, kLanes> left;
    std::array<std::int32_t, kLanes> right;
    std::array<std::int32_t, kLanes> top;
    store(boxes.left, left.data());
    store(boxes.left + boxes.width, right.data());
    store(boxes.top, top.data());
    for (int row = 0; row < rows; ++row) {
      for (int i = 0; i < kLanes; i += kDoubleLanes) {
        const Span span = covered_span(quads, ManyQuads{first + i}, load_widened(&top[i]) + splat(1.0 * row),
                                       {load_widened(&left[i]), load_widened(&right[i])});
        store(span.begin, &begin_[row * kLanes + i]);
        store(span.end, &end_[row * kLanes + i]);
      }
    }
  }

  /// Reads into each lane the quad that a listed fragment names.
  struct QuadOfFragment {
    std::size_t first;
    Ints lanes;

    template <class T>
    HWY_INLINE auto operator()(const Column<T>& column) const {
      return hn::TableLookupLanes(load(&column[first]), hn::IndicesFromVec(hn::ScalableTag<T>(), lanes));
    }
  };

  HWY_INLINE void queue(const Quads& quads, std::size_t first, const Material& material, DepthRange range,
                        int count) {
    store(splat(listed_[count - 1]), &listed_[count]);
    const Ints cut_below = splat(cutout_lod_limit(material));
    for (int i = 0; i < count; i += kLanes) {
      const Ints code = load(&listed_[i]);
      const QuadOfFragment read{first, code & splat(255)};
      const Ints x = hn::ShiftRight<8>(code) & splat(255);
      const Ints y = hn::ShiftRight<16>(code) & splat(255);
      const Offset offset{to_floats(x + splat(tile_.area.left) - read(quads.left)),
                          to_floats(y + splat(tile_.area.top) - read(quads.top))};
      const TexturePoint point = Surface::of(quads, read).at(offset);
      const Ints lod = read(quads.lod);
      const Floats nearness = DepthPlane::of(quads, read).at(offset);
      Mask kept = range.contains(nearness);
      const Mask cut = hn::And(less(splat(kMayBeCut - 1), code), less(lod, cut_below));
      if (any(cut)) {
        const Mask in_mesh = inside(material.cutout->outline,
                                    mesh_point(*material.atlas, read(quads.paint.image), point.s, point.t));
        kept = hn::AndNot(hn::AndNot(in_mesh, cut), kept);
      }
      const int at = waiting_ + i;
      store(column_index(x) + row_index(y), &pixel_[at]);
      store(hn::IfThenElse(kept, nearness, splat(kNothingDrawn)), &nearness_[at]);
      store(point.s, &s_[at]);
      store(point.t, &t_[at]);
      store(level_address(read(quads.first_level), lod), &address_[at]);
      store(read(quads.paint.tint), &color_[at]);
      store(read(quads.paint.order), &order_[at]);
    }
    waiting_ += count;
    if (waiting_ >= kDrainAt) drain(material);
  }

  /// Fragments of one vector may share a pixel, so they are written one at a time.
  HWY_INLINE void write(int passed) {
    TileBuffers& tile = tile_;
    int written = 0;
    for (int k = 0; k < passed; ++k) {
      const int i = listed_[k];
      const int pixel = pixel_[i];
      const float nearness = nearness_[i];
      const float held = tile.nearness[pixel];
      const bool wins = HWY_UNLIKELY(nearness == held)
                            ? nearness != kNothingDrawn && order_[i] < tile.order[pixel]
                            : nearness > held;
      // A loser goes to a spare pixel, which spares a branch that cannot be predicted.
      const int target = kTilePixels + ((pixel - kTilePixels) & -static_cast<int>(wins));
      tile.nearness[target] = nearness;
      tile.order[target] = order_[i];
      tile.color[target] = color_[i];
      written += static_cast<int>(wins);
    }
    tile.drew = tile.drew || written > 0;
    written_since_floors_ += written;
    if (written_since_floors_ < kTilePixels / 4) return;
    for (int block = 0; block < kTileBlocks; ++block) tile.raise_floor(block);
    written_since_floors_ = 0;
  }

  std::array<Ints, std::size_t{kLargestSide} * kLargestSide> cells_{};
  std::array<Lookup, kCapacity / kLanes + 1> lookups_{};
  Padded<std::int32_t, std::size_t{kLanes} * kLargestSide> begin_{}, end_{};
  Padded<std::int32_t, kCapacity> listed_{}, pixel_{}, address_{}, color_{}, order_{};
  Padded<float, kCapacity> nearness_{}, s_{}, t_{};
  int waiting_ = 0;
  int written_since_floors_ = 0;
  TileBuffers& tile_;
};

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
