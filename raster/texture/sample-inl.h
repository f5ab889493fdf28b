// Texture filtering. The weights are integers that add up to kWeightSum,
// so equal texels filter to themselves.

#if defined(PLACARD_RASTER_SAMPLE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_SAMPLE_INL_H
#undef PLACARD_RASTER_SAMPLE_INL_H
#else
#define PLACARD_RASTER_SAMPLE_INL_H
#endif

#include "raster/simd/lanes-inl.h"
#include "raster/simd/prefetch.h"
#include "raster/texture/material.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

/// Channels, each times kWeightSum.
struct Sample {
  Ints r, g, b, a;
};

HWY_INLINE Sample white_sample(std::uint8_t alpha) {
  const Ints full = splat(kFullSample);
  return {full, full, full, splat(alpha * kWeightSum)};
}

/// Four texels in each lane, and their weights.
struct Footprint {
  /// The left of two neighbouring texel pairs. It waits in memory, where each lane's load needs it.
  alignas(sizeof(Ints)) std::array<std::int32_t, kLanes> pair;
  Ints left, right;  ///< The weights of each pair: the lower texel's in the low half.
};

struct Lookup {
  Footprint fine, coarse;
};

/// An index into the atlas's levels, in 1/256.
HWY_INLINE Ints level_address(Ints first_level, Ints lod) { return hn::ShiftLeft<8>(first_level) + lod; }

/// One mip level for each lane, and its share of the weight.
struct LevelLanes {
  Words level;  ///< Atlas::Levels.
  Ints share;   ///< Each 16-bit half holds the same share.

  /// Divides the share among the texels around (s, t), which is in level 0's texels and inside the texture.
  HWY_INLINE void look_up(Floats s, Floats t, Footprint& out) const {
    // Adding 2^23 rounds to a whole number in the low bits:
    // the padded level's texel above a fraction of 8 bits.
    const Floats half_texel = splat(0x1p23F + 128);
    const Ints x = bits_of(s * floats_of(level.w2) + half_texel);
    const Ints y = bits_of(t * floats_of(level.w3) + half_texel);
    store(level.w0 + dot_halves(join_halves(hn::ShiftRight<8>(x), hn::ShiftLeft<8>(y)), level.w1),
          out.pair.data());
    const Ints upper = scale_halves(share, y);
    const Ints both = join_halves(share - upper, upper);
    const Ints right = scale_halves(both, x);
    out.right = right;
    out.left = both - right;
  }
};

struct LevelPair {
  LevelLanes fine, coarse;

  static HWY_INLINE LevelPair of(const Words& fine, const Words& coarse, Ints address) {
    const Ints whole = splat(kWeightSum << 16 | kWeightSum);
    const Ints coarse_share = scale_halves(whole, address);
    return {{fine, whole - coarse_share}, {coarse, coarse_share}};
  }

  HWY_INLINE void look_up(Floats s, Floats t, Lookup& out) const {
    fine.look_up(s, t, out.fine);
    coarse.look_up(s, t, out.coarse);
  }
};

/// Finding a footprint and reading it are separate steps, so that each can have a short loop of its own: a
/// processor overlaps the rounds of a short loop, but waits out the delays in a long one.
class Sampler {
 public:
  explicit Sampler(const Material& material) : Sampler(material, material.atlas->pairs()) {}
  /// Reads another of the atlas's planes.
  Sampler(const Material& material, const Atlas::TexelPair* pairs)
      : atlas_(material.atlas.get()),
        levels_(atlas_->levels().data()),
        pairs_(pairs),
        wrap_(atlas_->wrap()),
        nearest_(material.filter == Filter::kNearest),
        gray_(atlas_->gray() && pairs != atlas_->normal_pairs()) {}

  /// Wraps the position and finds its texels and weights, ready for `read`.
  HWY_INLINE void find(Ints address, Floats s, Floats t, Lookup& out) const {
    if (may_leave_texture()) keep_inside(size_at(hn::ShiftRight<8>(address)), s, t);
    look_up(address, s, t, out);
  }

  [[nodiscard]] HWY_INLINE bool may_leave_texture() const { return nearest_ || atlas_->overhangs(); }

  /// An Atlas::Size for any level of a texture.
  [[nodiscard]] HWY_INLINE Words size_at(Ints level) const {
    return load_records(atlas_->sizes().data(), level);
  }

  [[nodiscard]] HWY_INLINE Words size_at(std::int32_t level) const {
    return splat_words(atlas_->sizes()[level]);
  }

  HWY_INLINE void keep_inside(const Words& size, Floats& s, Floats& t) const {
    s = wrapped(s, floats_of(size.w0), wrap_[0]);
    t = wrapped(t, floats_of(size.w1), wrap_[1]);
  }

  [[nodiscard]] HWY_INLINE LevelPair levels_at(std::int32_t first_level, std::int32_t lod) const {
    assert(lod >= 0 && lod / 256 < atlas_->level_count());
    const Atlas::Level* fine = levels_ + first_level + lod / 256;
    return LevelPair::of(splat_words(fine[0]), splat_words(fine[1]), splat(lod));
  }

  HWY_INLINE void look_up(Ints address, Floats s, Floats t, Lookup& out) const {
    const Ints level = hn::ShiftRight<8>(address);
    if (HWY_LIKELY(all_equal(level))) {
      const Atlas::Level* fine = levels_ + hn::GetLane(level);
      LevelPair::of(splat_words(fine[0]), splat_words(fine[1]), address).look_up(s, t, out);
    } else {
      std::array<std::int32_t, kLanes> index;
      store_indices(level, index);
      LevelPair::of(load_words(levels_, index.data()), load_words(levels_ + 1, index.data()), address)
          .look_up(s, t, out);
    }
  }

  /// An upright patch reads one row of texel pairs for each row of its pixels, so one prefetch for each row
  /// is enough.
  HWY_INLINE void prefetch(const Footprint& at) const {
    for (int lane = 0; lane < kLanes; lane += 4)
      raster::prefetch(pairs_ + at.pair[lane + std::min(kLanes - 1, 2)]);
  }

  /// Where no two lanes share a cache line, it also turns those that are not `wanted` to one that is at hand.
  HWY_INLINE void prefetch_each(Footprint& at, Mask wanted) const {
    store(select(wanted, load(at.pair.data()), splat(0)), at.pair.data());
    for (const std::int32_t pair : at.pair) raster::prefetch(pairs_ + pair);
  }

  HWY_NOINLINE void read_all(const Lookup* lookups, bool two_levels, int count, Sample* samples) const {
    const Sampler copy = *this;  // In registers, where the stores below cannot reach it.
    const auto read_each = [&](auto gray) HWY_ATTR {
      if (two_levels) {
        for (int k = 0; k < count; ++k) samples[k] = copy.read<gray>(lookups[k]);
      } else {
        for (int k = 0; k < count; ++k) samples[k] = copy.read<gray>(lookups[k].fine);
      }
    };
    gray_ ? read_each(std::true_type()) : read_each(std::false_type());
  }

  /// Reads in the cheapest way that suits the atlas. Without `two_levels`, the coarse one must have no
  /// weight.
  [[nodiscard]] HWY_INLINE Sample read_any(const Lookup& lookup, bool two_levels) const {
    if (gray_) return two_levels ? read<true>(lookup) : read<true>(lookup.fine);
    return two_levels ? read<false>(lookup) : read<false>(lookup.fine);
  }

  /// With `kGray`, blue stands for red and green too.
  template <bool kGray = false>
  [[nodiscard]] HWY_INLINE Sample read(const Lookup& lookup) const {
    const Sample fine = read<kGray>(lookup.fine);
    const Sample coarse = read<kGray>(lookup.coarse);
    return {fine.r + coarse.r, fine.g + coarse.g, fine.b + coarse.b, fine.a + coarse.a};
  }

  template <bool kGray>
  [[nodiscard]] HWY_INLINE Sample read(const Footprint& at) const {
    const Words texels = load_words(pairs_, at.pair.data());
    const auto weighed = [&](Ints left, Ints right)
                             HWY_ATTR { return dot_halves(left, at.left) + dot_halves(right, at.right); };
    const Ints blue = weighed(even_bytes(texels.w1), even_bytes(texels.w3));
    const Ints alpha = weighed(odd_bytes(texels.w1), odd_bytes(texels.w3));
    if (kGray) return {blue, blue, blue, alpha};
    return {weighed(even_bytes(texels.w0), even_bytes(texels.w2)),
            weighed(odd_bytes(texels.w0), odd_bytes(texels.w2)), blue, alpha};
  }

 private:
  [[nodiscard]] HWY_INLINE Floats wrapped(Floats position, Floats side, Wrap wrap) const {
    if (nearest_) position = hn::Floor(position) + splat(0.5F);
    if (wrap != Wrap::kClamp) {
      const Floats period = wrap == Wrap::kMirror ? side + side : side;
      position = position - hn::Floor(position / period) * period;
      if (wrap == Wrap::kMirror) position = side - hn::Abs(position - side);
    }
    return clamp(position, splat(0.0F), side);
  }

  const Atlas* atlas_;
  const Atlas::Level* levels_;
  const Atlas::TexelPair* pairs_;
  std::array<Wrap, 2> wrap_;
  bool nearest_;
  bool gray_;
};

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
