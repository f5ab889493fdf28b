// Texture filtering. The weights are integers that add up to kWeightSum, so equal texels filter to
// themselves.

#if defined(PLACARD_RASTER_SAMPLE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_SAMPLE_INL_H
#undef PLACARD_RASTER_SAMPLE_INL_H
#else
#define PLACARD_RASTER_SAMPLE_INL_H
#endif

#include "raster/lanes-inl.h"
#include "raster/material.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

/// Channels, each times kWeightSum.
struct Sample {
  Ints r, g, b, a;
};

/// Four texels in each lane, and their weights.
struct Footprint {
  /// The left of two neighbouring texel pairs. It waits in memory, where each lane's load needs it.
  alignas(sizeof(Ints)) std::array<std::int32_t, kLanes> pair;
  Ints left, right;  ///< The weights of each pair: the lower texel's in the low half.
};

/// All that a sample will read. Finding it and reading it are apart so that each can have a short loop of its
/// own, in which the processor overlaps the work of several vectors.
struct Lookup {
  Footprint fine, coarse;
  bool two_levels;
};

/// An index into the atlas's levels, in 1/256.
HWY_INLINE Ints level_address(Ints first_level, Ints lod) { return hn::ShiftLeft<8>(first_level) + lod; }

class Sampler {
 public:
  explicit Sampler(const Material& material)
      : atlas_(material.atlas.get()),
        levels_(atlas_->levels().data()),
        pairs_(atlas_->pairs()),
        nearest_(material.filter == Filter::kNearest),
        may_leave_texture_(nearest_ || atlas_->overhangs()) {}

  /// (s, t) is in level 0's texels.
  HWY_INLINE void look_up(Floats s, Floats t, Ints address, Lookup& out) const {
    const Ints level = hn::ShiftRight<8>(address);
    if (HWY_UNLIKELY(may_leave_texture_)) keep_inside(level, s, t);
    const Ints coarse_share = scale_halves(whole_in_both(), address);
    find_footprint(load_records(levels_, level), s, t, whole_in_both() - coarse_share, out.fine);
    out.two_levels = !hn::AllTrue(kI, coarse_share == splat(0));
    if (out.two_levels) find_footprint(load_records(levels_ + 1, level), s, t, coarse_share, out.coarse);
  }

  [[nodiscard]] HWY_INLINE Sample read(const Lookup& lookup) const {
    const Sample fine = weigh(lookup.fine);
    if (!lookup.two_levels) return fine;
    const Sample coarse = weigh(lookup.coarse);
    return {fine.r + coarse.r, fine.g + coarse.g, fine.b + coarse.b, fine.a + coarse.a};
  }

  [[nodiscard]] HWY_INLINE Sample at(Floats s, Floats t, Ints address) const {
    Lookup lookup;
    look_up(s, t, address, lookup);
    return read(lookup);
  }

 private:
  static HWY_INLINE Ints whole_in_both() { return splat(kWeightSum << 16 | kWeightSum); }

  HWY_INLINE void keep_inside(Ints level, Floats& s, Floats& t) const {
    if (nearest_) {
      s = hn::Floor(s) + splat(0.5F);
      t = hn::Floor(t) + splat(0.5F);
    }
    const Words size = load_records(atlas_->sizes().data(), level);
    s = clamp(s, splat(0.0F), floats_of(size.w0));
    t = clamp(t, splat(0.0F), floats_of(size.w1));
  }

  /// Divides `share`, which is in both halves, among the texels around (s, t). `level` holds Atlas::Levels.
  static HWY_INLINE void find_footprint(const Words& level, Floats s, Floats t, Ints share, Footprint& out) {
    // Adding 2^23 rounds to a whole number in the low bits: the padded level's texel above a fraction of 8
    // bits.
    const Floats half_texel = splat(0x1p23F + 128);
    const Ints x = bits_of(s * floats_of(level.w2) + half_texel);
    const Ints y = bits_of(t * floats_of(level.w3) + half_texel);
    store(level.w0 + dot_halves(join_halves(hn::ShiftRight<8>(x), hn::ShiftLeft<8>(y)), level.w1),
          out.pair.data());
    const Ints upper = scale_halves(share, y);
    const Ints both = join_halves(share - upper, upper);
    out.right = scale_halves(both, x);
    out.left = both - out.right;
  }

  [[nodiscard]] HWY_INLINE Sample weigh(const Footprint& at) const {
    const Words texels = load_words(pairs_, at.pair.data());
    return {dot_halves(even_bytes(texels.w0), at.left) + dot_halves(even_bytes(texels.w2), at.right),
            dot_halves(odd_bytes(texels.w0), at.left) + dot_halves(odd_bytes(texels.w2), at.right),
            dot_halves(even_bytes(texels.w1), at.left) + dot_halves(even_bytes(texels.w3), at.right),
            dot_halves(odd_bytes(texels.w1), at.left) + dot_halves(odd_bytes(texels.w3), at.right)};
  }

  const Atlas* atlas_;
  const Atlas::Level* levels_;
  const Atlas::TexelPair* pairs_;
  bool nearest_, may_leave_texture_;
};

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
