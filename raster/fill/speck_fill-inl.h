// Fills specks: tested primitives of a few pixels, which would leave most of a patch idle. Each lane walks
// its own primitive, and the fragments that may show are gathered into full vectors to be sampled.

#if defined(PLACARD_RASTER_SPECK_FILL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_SPECK_FILL_INL_H
#undef PLACARD_RASTER_SPECK_FILL_INL_H
#else
#define PLACARD_RASTER_SPECK_FILL_INL_H
#endif

#include <utility>

#include "raster/fill/draw_call-inl.h"
#include "raster/fill/speck_shader-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

class SpeckFill {
 public:
  explicit SpeckFill(TileBuffers& tile) : shader_(tile), tile_(tile) {}

  /// Draws the specks among primitives `first` to `first` + kLanes, and returns a bit for each other one that
  /// touches the tile. It leaves out those with a bit in `done`.
  HWY_INLINE std::uint32_t draw(const DrawCall& call, std::size_t first, std::uint32_t done) {
    const Primitives& primitives = call.primitives;
    const ManyPrimitives read{first};
    const Ints left = read(call.left);
    const Ints top = read(call.top);
    const Ints width = read(call.right) - left;
    const Ints height = read(call.bottom) - top;
    const Mask in_tile = hn::AndNot(lanes_of_bits(done), less(splat(0), hn::Min(width, height)));
    const Mask small = hn::And(read(primitives.span) <= splat(1.0F * kSpeckSide),
                               less(splat(kLodVaries), read(primitives.lod)));
    const Mask specks = hn::And(in_tile, small);
    if (call.material.blended() || !any(specks)) return lane_bits(kF, in_tile);

    const Ints none = splat(0);
    queue(call, first, {left, top, select(specks, width, none), select(specks, height, none)});
    return lane_bits(kF, hn::AndNot(specks, in_tile));
  }

  /// Draws the fragments that are still waiting.
  HWY_INLINE void drain(const Material& material) { shader_.shade(material, waiting_); }

 private:
  /// A listed fragment is 8 bits each of its lane and of its Offset's x and y, and then this flag.
  static constexpr int kNeedsCutoutTest = 1 << 24;

  struct Boxes {
    Ints left, top, width, height;
  };

  /// Reads into each lane the primitive that a listed fragment names.
  struct PrimitiveOfFragment {
    std::size_t first;
    Ints code;

    template <class T>
    HWY_INLINE auto operator()(const Column<T>& column) const {
      return ChosenPrimitives{first, code & splat(255)}(column);
    }
    [[nodiscard]] HWY_INLINE Ints x() const { return hn::ShiftRight<8>(code) & splat(255); }
    [[nodiscard]] HWY_INLINE Ints y() const { return hn::ShiftRight<16>(code) & splat(255); }
    [[nodiscard]] HWY_INLINE Offset offset() const { return {to_floats(x()), to_floats(y())}; }
  };

  static HWY_INLINE int largest(Ints value) { return hn::GetLane(hn::MaxOfLanes(kI, value)); }

  HWY_NOINLINE void queue(const DrawCall& call, std::size_t first, const Boxes& boxes) {
    assert(waiting_.count < SpeckFragments::kEnough);
    int count = list_covered(call.primitives, first, boxes);
    // An early depth test pays only where it drops a good share, so elsewhere it is tried just now and then.
    if (count > 0 && --batches_until_depth_test_ < 0) {
      const int covered = std::exchange(count, drop_hidden(call.primitives, first, count));
      batches_until_depth_test_ = 5 * count > 3 * covered ? 12 : 0;
    }
    if (count == 0) return;
    find_points(call, first, count);
    if (call.material.occupancy) count = drop_empty(*call.material.occupancy, count);
    if (count == 0) return;
    repeat_last(listed_.data(), count);
    find_the_rest(call, first, count);
    if (call.material.shaded()) find_shading(call, first, count);
    waiting_.count += count;
    if (waiting_.count >= SpeckFragments::kEnough) drain(call.material);
  }

  /// Rewrites the edges in single precision, for positions that are Offsets.
  HWY_INLINE void find_edges(const Primitives& primitives, std::size_t first) {
    for (std::size_t i = first; i < first + kLanes; i += kDoubleLanes) {
      const Doubles left = load_widened(&primitives.left[i]);
      const Doubles top = load_widened(&primitives.top[i]);
      for (std::size_t k = 0; k < 4; ++k) {
        const Doubles per_x = load(&primitives.edges[k].per_x[i]);
        const Doubles per_y = load(&primitives.edges[k].per_y[i]);
        store(per_x, &edges_[k].per_x[i]);
        store(per_y, &edges_[k].per_y[i]);
        // In this order, a level edge's tilt is lost in the larger term instead of being all that is left.
        store((per_x * left + load(&primitives.edges[k].constant[i])) + per_y * top, &edges_[k].constant[i]);
      }
    }
  }

  HWY_INLINE int list_covered(const Primitives& primitives, std::size_t first, const Boxes& boxes) {
    const ManyPrimitives read{first};
    const int rows = largest(boxes.height);
    const int columns = largest(boxes.width);
    assert(rows <= kSpeckSide && columns <= kSpeckSide);
    const Ints left = boxes.left - read(primitives.left);
    const Ints top = boxes.top - read(primitives.top);
    find_edges(primitives, first);
    for (int row = 0; row < rows; ++row) {
      const Floats right = to_floats(left + select(less(splat(row), boxes.height), boxes.width, splat(0)));
      const Span<Floats> span =
          covered_span(edges_, read, to_floats(top + splat(row)), Span<Floats>{to_floats(left), right});
      const Ints begin = truncate(span.begin);
      row_lengths_[row] = truncate(span.end) - begin;
      row_starts_[row] =
          hn::Iota(kI, kNeedsCutoutTest) + hn::ShiftLeft<8>(begin) + hn::ShiftLeft<16>(top + splat(row));
    }
    int count = 0;
    for (int column = 0; column < columns; ++column) {
      for (int row = 0; row < rows; ++row) {
        const Packer pack(less(splat(column), row_lengths_[row]));
        store(pack(row_starts_[row]) + splat(column << 8), &listed_[count]);
        count += pack.count();
      }
    }
    return count;
  }

  [[nodiscard]] HWY_INLINE Ints pixel_of(const Primitives& primitives,
                                         const PrimitiveOfFragment& read) const {
    return column_index(read.x() + read(primitives.left) - splat(tile_.area.left)) +
           row_index(read.y() + read(primitives.top) - splat(tile_.area.top));
  }

  HWY_INLINE int drop_hidden(const Primitives& primitives, std::size_t first, int count) {
    repeat_last(listed_.data(), count);
    for (int i = 0; i < count; i += kLanes)
      store(pixel_of(primitives, {first, load(&listed_[i])}), &held_nearness_[i]);
    look_up(tile_.nearness.data(), held_nearness_.data(), count);
    int kept = 0;
    for (int i = 0; i < count; i += kLanes) {
      const PrimitiveOfFragment read{first, load(&listed_[i])};
      const Packer pack(
          hn::And(read(primitives.nearest) >= floats_of(load(&held_nearness_[i])), first_lanes(count - i)));
      store(pack(read.code), &listed_[kept]);
      kept += pack.count();
    }
    return kept;
  }

  HWY_INLINE void find_points(const DrawCall& call, std::size_t first, int count) {
    repeat_last(listed_.data(), count);
    const bool mapped = call.material.occupancy != nullptr;
    float* s = &waiting_.s[waiting_.count];
    float* t = &waiting_.t[waiting_.count];
    for (int i = 0; i < count; i += kLanes) {
      const PrimitiveOfFragment read{first, load(&listed_[i])};
      const Surface surface = Surface::of(call.primitives, read);
      const TexturePoint point = surface.at(read.offset());
      store(point.s, s + i);
      store(point.t, t + i);
    }
    for (int i = 0; i < count && mapped; i += kLanes) {
      const PrimitiveOfFragment read{first, load(&listed_[i])};
      store(MapLanes::of(call.maps, read)
                .cell_of(Surface::of(call.primitives, read), {load(s + i), load(t + i), splat(0.0F)}),
            &cells_[i]);
    }
  }

  HWY_INLINE int drop_empty(const Occupancy& occupancy, int count) {
    look_up(occupancy.cells.data(), cells_.data(), count);
    float* s = &waiting_.s[waiting_.count];
    float* t = &waiting_.t[waiting_.count];
    int kept = 0;
    for (int i = 0; i < count; i += kLanes) {
      const Ints flags = load(&cells_[i]);
      const Packer pack(hn::And(less(splat(0), flags & splat(Occupancy::kMayShow)), first_lanes(count - i)));
      const Ints uncut =
          select(less(splat(0), flags & splat(Occupancy::kMayBeCut)), splat(0), splat(kNeedsCutoutTest));
      store(pack(load(&listed_[i]) - uncut), &listed_[kept]);
      store(pack(load(s + i)), s + kept);
      store(pack(load(t + i)), t + kept);
      kept += pack.count();
    }
    return kept;
  }

  HWY_INLINE void find_the_rest(const DrawCall& call, std::size_t first, int count) {
    const Primitives& primitives = call.primitives;
    const int at = waiting_.count;
    const ManyPrimitives own{first};
    const Ints uncut = splat(SpeckFragments::kUncut);
    Column<std::int32_t> cut_images;
    store(select(less(own(primitives.lod), splat(cutout_lod_limit(call.material))),
                 own(primitives.paint.image), uncut),
          &cut_images[first]);
    for (int i = 0; i < count; i += kLanes) {
      const PrimitiveOfFragment read{first, load(&listed_[i])};
      const Floats nearness = DepthPlane::of(primitives, read).at(read.offset());
      store(hn::IfThenElse(call.range.contains(nearness), nearness, splat(kNothingDrawn)),
            &waiting_.nearness[at + i]);
      store(pixel_of(primitives, read), &waiting_.pixel[at + i]);
      store(level_address(read(primitives.first_level), read(primitives.lod)),
            &waiting_.level_address[at + i]);
      store(read(primitives.paint.tint), &waiting_.tint[at + i]);
      store(read(primitives.paint.order), &waiting_.order[at + i]);
      store(select(less(read.code, splat(kNeedsCutoutTest)), uncut, read(cut_images)),
            &waiting_.cut_image[at + i]);
    }
  }

  HWY_NOINLINE void find_shading(const DrawCall& call, std::size_t first, int count) {
    const Primitives& primitives = call.primitives;
    const Material& material = call.material;
    for (int i = 0; i < count; i += kLanes) {
      const PrimitiveOfFragment read{first, load(&listed_[i])};
      const int at = waiting_.count + i;
      if (material.shading) {
        waiting_.set(at, Coloring::of(primitives, read, material.triangles, read.offset(),
                                      Surface::of(primitives, read).w_at(read.offset())));
      }
      if (material.triangles) store(read(primitives.triangle), &waiting_.triangle[at]);
      if (material.cross_fades) {
        waiting_.set(at, OtherView::of(primitives, read, *material.atlas, load(&waiting_.s[at]),
                                       load(&waiting_.t[at]), read(primitives.lod)));
      }
    }
  }

  std::array<Linear<Column<float>>, 4> edges_{};
  using FragmentList = Padded<std::int32_t, std::size_t{kLanes} * kSpeckSide * kSpeckSide>;
  FragmentList listed_{};
  /// For each listed fragment, these two hold an index, which `look_up` replaces by the value there.
  FragmentList held_nearness_{}, cells_{};
  SpeckFragments waiting_{};
  std::array<Ints, kSpeckSide> row_starts_{}, row_lengths_{};
  SpeckShader shader_;
  int batches_until_depth_test_ = 0;
  TileBuffers& tile_;
};

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
