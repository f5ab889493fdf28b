// Samples and writes the fragments of specks, once enough are waiting to fill many vectors.

#if defined(PLACARD_RASTER_SPECK_SHADER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_SPECK_SHADER_INL_H
#undef PLACARD_RASTER_SPECK_SHADER_INL_H
#else
#define PLACARD_RASTER_SPECK_SHADER_INL_H
#endif

#include <cmath>
#include <utility>

#include "raster/fill/tile_buffers-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

/// A speck's corners are at most this many pixels apart,
/// so single precision holds every term of its edges exactly.
inline constexpr int kSpeckSide = 10;

/// Tested fragments of one material.
struct SpeckFragments {
  static constexpr int kEnough = 192;
  static constexpr int kCapacity = kEnough + kLanes * kSpeckSide * kSpeckSide;
  static constexpr int kUncut = -1;

  Padded<std::int32_t, kCapacity> pixel, level_address, tint, order;
  Padded<float, kCapacity> s, t;
  Padded<float, kCapacity> nearness;          ///< kNothingDrawn for one that was clipped.
  Padded<std::int32_t, kCapacity> cut_image;  ///< The image whose cutout has yet to be tested, or kUncut.
  int count;

  // These are filled only where the material needs them.
  std::array<Padded<float, kCapacity>, 7> coloring;
  Padded<float, kCapacity> other_s, other_t;
  Padded<std::int32_t, kCapacity> other_address, other_weight, triangle;

  HWY_INLINE void set(int i, const Coloring& value) {
    std::size_t column = 0;
    for (const Floats& part :
         {value.r, value.g, value.b, value.a, value.light_x, value.light_y, value.light_z})
      store(part, &coloring[column++][i]);
  }
  HWY_INLINE void set(int i, const OtherView& value) {
    store(value.s, &other_s[i]);
    store(value.t, &other_t[i]);
    store(value.address, &other_address[i]);
    store(value.weight, &other_weight[i]);
  }
};

class SpeckShader {
 public:
  explicit SpeckShader(TileBuffers& tile) : tile_(tile) {}

  /// Leaves `fragments` empty.
  HWY_NOINLINE void shade(const Material& material, SpeckFragments& fragments) {
    const int count = std::exchange(fragments.count, 0);
    assert(count <= SpeckFragments::kCapacity);
    if (count == 0) return;
    sample(material, fragments, count);
    const int vectors = (count + kLanes - 1) / kLanes;
    for (int first = 0; first < vectors && material.shaded(); first += Shader::kCapacity) {
      shader_.run(material, tile_.perspective, Inputs{fragments, first}, &lookups_[first], true,
                  std::min(Shader::kCapacity, vectors - first), &samples_[first]);
    }

    const Floats least_alpha = splat(material.least_alpha());
    int passed = 0;
    int doubtful = 0;
    for (int i = 0; i < count; i += kLanes) {
      const Sample& sample = samples_[i / kLanes];
      const Tint tint = Tint::of(load(&fragments.tint[i]));
      const Mask kept = hn::And(load(&fragments.nearness[i]) > splat(kNothingDrawn), first_lanes(count - i));
      const std::uint32_t shows = lane_bits(kF, hn::And(tint.alpha(sample) >= least_alpha, kept));
      const std::uint32_t uncut =
          lane_bits(kI, load(&fragments.cut_image[i]) == splat(SpeckFragments::kUncut));
      const Packer sure(shows & uncut);
      const Packer unsure(shows & ~uncut);
      store(sure.lanes() + splat(i), &passed_[passed]);
      store(unsure.lanes() + splat(i), &doubtful_[doubtful]);
      store(tint.opaque(sample), &colors_[i]);
      passed += sure.count();
      doubtful += unsure.count();
    }
    if (doubtful > 0) passed = add_those_in_cutout(material, fragments, doubtful, passed);
    material.triangles ? write<true>(fragments, passed) : write<false>(fragments, passed);
  }

 private:
  /// What the Shader asks about each vector from `first` on.
  struct Inputs {
    const SpeckFragments& fragments;
    int first;

    template <class T>
    [[nodiscard]] HWY_INLINE auto at(const T& column, int k) const {
      return load(&column[(first + k) * kLanes]);
    }
    [[nodiscard]] HWY_INLINE Coloring coloring(int k, bool /*triangles*/) const {
      const auto& [r, g, b, a, x, y, z] = fragments.coloring;
      return {at(r, k), at(g, k), at(b, k), at(a, k), at(x, k), at(y, k), at(z, k)};
    }
    [[nodiscard]] HWY_INLINE OtherView other_view(int k) const {
      return {at(fragments.other_s, k), at(fragments.other_t, k), at(fragments.other_address, k),
              at(fragments.other_weight, k)};
    }
    [[nodiscard]] HWY_INLINE Floats nearness(int k) const { return at(fragments.nearness, k); }
    [[nodiscard]] HWY_INLINE Ints order(int k) const { return at(fragments.order, k); }
  };

  HWY_INLINE void sample(const Material& material, SpeckFragments& fragments, int count) {
    if (material.plain_alpha) {
      std::fill_n(samples_.begin(), (count + kLanes - 1) / kLanes, white_sample(*material.plain_alpha));
      return;
    }
    // The last vector's spare lanes must read valid texels too.
    repeat_last(fragments.s.data(), count);
    repeat_last(fragments.t.data(), count);
    repeat_last(fragments.level_address.data(), count);
    if (material.cross_fades) {
      repeat_last(fragments.other_s.data(), count);
      repeat_last(fragments.other_t.data(), count);
      repeat_last(fragments.other_address.data(), count);
    }
    const Sampler sampler(material);
    for (int i = 0; i < count; i += kLanes)
      sampler.find(load(&fragments.level_address[i]), load(&fragments.s[i]), load(&fragments.t[i]),
                   lookups_[i / kLanes]);
    sampler.read_all(lookups_.data(), true, (count + kLanes - 1) / kLanes, samples_.data());
  }

  /// This test comes last, since alpha rejects nearly all that it would.
  HWY_INLINE int add_those_in_cutout(const Material& material, const SpeckFragments& fragments, int doubtful,
                                     int passed) {
    repeat_last(doubtful_.data(), doubtful);
    for (int i = 0; i < doubtful; i += kLanes) {
      const Ints index = load(&doubtful_[i]);
      const Ints images = hn::GatherIndex(kI, fragments.cut_image.data(), index);
      const UvLanes point = uv_of(*material.atlas, images, hn::GatherIndex(kF, fragments.s.data(), index),
                                  hn::GatherIndex(kF, fragments.t.data(), index));
      const Packer pack(hn::And(inside(*material.cutout, images, point), first_lanes(doubtful - i)));
      store(pack(index), &passed_[passed]);
      passed += pack.count();
    }
    return passed;
  }

  /// Fragments of one vector may share a pixel, so they are written one at a time.
  template <bool kTriangles>
  HWY_INLINE void write(SpeckFragments& fragments, int passed) {
    TileBuffers& tile = tile_;
    const auto depths = tile.depths<kTriangles, OneLane>();
    const decltype(depths) listed{fragments.nearness.data(), fragments.order.data(),
                                  fragments.triangle.data()};
    constexpr auto kWhole = decltype(depths)::kWhole;
    for (int k = 0; k < passed; ++k) {
      const int i = passed_[k];
      const int pixel = fragments.pixel[i];
      assert(pixel >= 0 && pixel < kTilePixels);
      // Masks take the place of a branch, which could not be predicted.
      const Depth<OneLane> fragment = listed.read(i);
      const auto passes = depths.test(pixel, fragment);
      depths.write(pixel, passes, fragment);
      hn::StoreU(hn::IfThenElse(hn::RebindMask(kWhole, passes), hn::LoadU(kWhole, &colors_[i]),
                                hn::LoadU(kWhole, &tile.color[pixel])),
                 kWhole, &tile.color[pixel]);
      tile.touched[static_cast<unsigned>(pixel) / kBlockPixels] = 1;
    }
    // A fragment that passes the alpha test may still lose to the backdrop.
    for (int k = 0; k < passed && !tile.drew; ++k)
      tile.drew = tile.order[fragments.pixel[passed_[k]]] == fragments.order[passed_[k]];
    // Updating a block's hierarchical Z costs several of these writes, so all are updated at once, and
    // seldom.
    written_since_hi_z_ += passed;
    if (written_since_hi_z_ < tile.area.width() * tile.area.height() / 2) return;
    tile.update_all_hi_z();
    written_since_hi_z_ = 0;
  }

  Padded<std::int32_t, SpeckFragments::kCapacity> passed_{}, doubtful_{}, colors_{};
  std::array<Lookup, SpeckFragments::kCapacity / kLanes> lookups_{};
  std::array<Sample, SpeckFragments::kCapacity / kLanes> samples_{};
  Shader shader_;
  int written_since_hi_z_ = 0;
  TileBuffers& tile_;
};

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
