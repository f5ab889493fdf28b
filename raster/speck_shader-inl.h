// Samples and writes the fragments of specks, once enough are waiting to fill many vectors.

#if defined(PLACARD_RASTER_SPECK_SHADER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_SPECK_SHADER_INL_H
#undef PLACARD_RASTER_SPECK_SHADER_INL_H
#else
#define PLACARD_RASTER_SPECK_SHADER_INL_H
#endif

#include <cmath>
#include <utility>

#include "raster/tile_buffers-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

/// A speck's corners are at most this many pixels apart,
/// so single precision holds every term of its edges exactly.
inline constexpr int kSpeckSide = 10;

/// Tested fragments of one material.
struct SpeckFragments {
  static constexpr int kEnough = 192;
  static constexpr int kCapacity = kEnough + kLanes * kSpeckSide * kSpeckSide;

  Padded<std::int32_t, kCapacity> pixel, level_address, tint, order;
  Padded<float, kCapacity> s, t;
  Padded<float, kCapacity> nearness;  ///< kNothingDrawn for one that was clipped or cut out.
  int count;
};

class SpeckShader {
 public:
  explicit SpeckShader(TileBuffers& tile) : tile_(tile) {}

  /// Leaves `fragments` empty.
  HWY_NOINLINE void shade(const Material& material, SpeckFragments& fragments) {
    const int count = std::exchange(fragments.count, 0);
    if (count == 0) return;
    sample(material, fragments, count);
    for (int i = 0; i < count && material.recolor; i += kLanes)
      samples_[i / kLanes] = recolored(samples_[i / kLanes], *material.recolor,
                                       hue_shares(*material.recolor, load(&fragments.order[i])));

    const Floats least_alpha = splat(material.least_alpha());
    int passed = 0;
    for (int i = 0; i < count; i += kLanes) {
      const Sample& sample = samples_[i / kLanes];
      const Tint tint = Tint::of(load(&fragments.tint[i]));
      const Mask kept = hn::And(load(&fragments.nearness[i]) > splat(kNothingDrawn), first_lanes(count - i));
      const Packer pack(hn::And(tint.alpha(sample) >= least_alpha, kept));
      store(pack.lanes() + splat(i), &passed_[passed]);
      store(tint.opaque(sample), &colors_[i]);
      passed += pack.count();
    }
    write(fragments, passed);
  }

 private:
  HWY_INLINE void sample(const Material& material, SpeckFragments& fragments, int count) {
    // The last vector's spare lanes must read valid texels too.
    repeat_last(fragments.s.data(), count);
    repeat_last(fragments.t.data(), count);
    repeat_last(fragments.level_address.data(), count);
    const Sampler sampler(material);
    for (int i = 0; i < count; i += kLanes) {
      const Ints address = load(&fragments.level_address[i]);
      Floats s = load(&fragments.s[i]);
      Floats t = load(&fragments.t[i]);
      if (sampler.may_leave_texture()) sampler.keep_inside(hn::ShiftRight<8>(address), s, t);
      sampler.look_up(address, s, t, lookups_[i / kLanes]);
    }
    sampler.read_all<true>(lookups_.data(), (count + kLanes - 1) / kLanes, samples_.data());
  }

  /// Fragments of one vector may share a pixel, so they are written one at a time.
  HWY_INLINE void write(const SpeckFragments& fragments, int passed) {
    TileBuffers& tile = tile_;
    for (int k = 0; k < passed; ++k) {
      const int i = passed_[k];
      const int pixel = fragments.pixel[i];
      const float nearness = fragments.nearness[i];
      const float held = tile.nearness[pixel];
      // All ones if the fragment is in front: a branch here could not be predicted.
      auto wins = -static_cast<std::int32_t>(nearness > held);
      if (HWY_UNLIKELY(!std::islessgreater(nearness, held)))
        wins = -static_cast<std::int32_t>(fragments.order[i] < tile.order[pixel]);
      tile.nearness[pixel] = std::max(nearness, held);
      tile.order[pixel] ^= (tile.order[pixel] ^ fragments.order[i]) & wins;
      tile.color[pixel] ^= (tile.color[pixel] ^ colors_[i]) & wins;
    }
    tile.drew = tile.drew || passed > 0;
    // Raising a floor costs several of these writes, so all are raised at once, and seldom.
    written_since_floors_ += passed;
    if (written_since_floors_ < tile.area.width() * tile.area.height() / 2) return;
    tile.raise_all_floors();
    written_since_floors_ = 0;
  }

  Padded<std::int32_t, SpeckFragments::kCapacity> passed_{}, colors_{};
  std::array<Lookup, SpeckFragments::kCapacity / kLanes> lookups_{};
  std::array<Sample, SpeckFragments::kCapacity / kLanes> samples_{};
  int written_since_floors_ = 0;
  TileBuffers& tile_;
};

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
