// Fragments wait here to be sampled, so that the sampler always works on full vectors, however small or
// hidden their quads were.

#if defined(PLACARD_RASTER_FRAGMENT_QUEUE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_FRAGMENT_QUEUE_INL_H
#undef PLACARD_RASTER_FRAGMENT_QUEUE_INL_H
#else
#define PLACARD_RASTER_FRAGMENT_QUEUE_INL_H
#endif

#include "raster/tile_buffers-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

struct Fragments {
  Ints pixel;
  Floats nearness;
  Floats s, t;
  Ints level_address;
  Ints tint, order;
};

/// Holds fragments of one material, and hands them to the tile in the order they came.
class FragmentQueue {
 public:
  HWY_INLINE void push(const Fragments& fragments, Mask keep) {
    const Packer pack(keep);
    const int at = count_;
    store(pack(fragments.pixel), &pixel_[at]);
    store(pack(fragments.nearness), &nearness_[at]);
    store(pack(fragments.s), &s_[at]);
    store(pack(fragments.t), &t_[at]);
    store(pack(fragments.level_address), &level_address_[at]);
    store(pack(fragments.tint), &tint_[at]);
    store(pack(fragments.order), &order_[at]);
    count_ = at + pack.count();
  }

  [[nodiscard]] HWY_INLINE bool full() const { return count_ >= kCapacity - kLanes; }

  HWY_NOINLINE void drain(const Material& material, TileBuffers& tile) {
    const int count = count_;
    if (count == 0) return;
    count_ = 0;
    // The last vector's spare lanes must read valid texels too.
    store(splat(s_[count - 1]), &s_[count]);
    store(splat(t_[count - 1]), &t_[count]);
    store(splat(level_address_[count - 1]), &level_address_[count]);
    if (material.blended()) {
      blend(count, material, tile);
    } else {
      test(count, material, tile);
    }
  }

 private:
  static constexpr int kCapacity = 256;

  [[nodiscard]] HWY_INLINE Tinted shade(int i, const Material& material) const {
    return tinted(sample(material, load(&s_[i]), load(&t_[i]), load(&level_address_[i])), load(&tint_[i]));
  }

  HWY_INLINE void test(int count, const Material& material, TileBuffers& tile) {
    int passed = 0;
    for (int i = 0; i < count; i += kLanes) {
      const Tinted color = shade(i, material);
      const Packer pack(hn::And(shows(color, material), hn::FirstN(kF, count - i)));
      store(pack.lanes() + splat(i), &survivor_[passed]);
      store(opaque_color(color), &color_[i]);
      passed += pack.count();
    }
    for (int k = 0; k < passed; ++k) {
      const int i = survivor_[k];
      tile.write(pixel_[i], nearness_[i], order_[i], color_[i]);
    }
  }

  HWY_INLINE void blend(int count, const Material& material, TileBuffers& tile) {
    int passed = 0;
    for (int i = 0; i < count; i += kLanes) {
      const Tinted color = shade(i, material);
      const Packer pack(hn::And(shows(color, material), hn::FirstN(kF, count - i)));
      store(pack.lanes() + splat(i), &survivor_[passed]);
      const Glaze layer = glaze(color, material.alpha);
      hn::StoreInterleaved4(layer.r, layer.g, layer.b, layer.dimming, kF,
                            &glaze_[4 * static_cast<std::size_t>(i)]);
      store(layer.alpha, &alpha_[i]);
      passed += pack.count();
    }
    for (int k = 0; k < passed; ++k) {
      const int i = survivor_[k];
      tile.blend(pixel_[i], nearness_[i], order_[i], &glaze_[4 * static_cast<std::size_t>(i)], alpha_[i]);
    }
  }

  int count_ = 0;
  Padded<std::int32_t, kCapacity> pixel_{}, level_address_{}, tint_{}, order_{}, survivor_{}, color_{};
  Padded<float, kCapacity> nearness_{}, s_{}, t_{}, alpha_{};
  Padded<float, 4 * kCapacity> glaze_{};
};

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
