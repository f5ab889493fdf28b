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

/// An Atlas::Level in each lane.
struct LevelLanes {
  Ints first_pair, last_column, last_row;
  Floats scale_s, scale_t;

  static HWY_INLINE LevelLanes of(const Atlas::Level& level) {
    return {splat(level.first_pair), splat(std::int32_t{level.last_column}),
            splat(std::int32_t{level.last_row}), splat(level.scale_s), splat(level.scale_t)};
  }
  static HWY_INLINE LevelLanes of(const Atlas::Level* levels, Ints index) {
    const std::int32_t first = hn::GetLane(index);
    if (hn::AllTrue(kI, index == splat(first))) return of(levels[first]);
    std::array<std::int32_t, kLanes> indices;  // NOLINT(*-member-init)
    store(index, indices.data());
    const Words words = load_words(levels, indices.data());
    return {words.w0, words.w1 & splat(0xffff), hn::ShiftRight<16>(words.w1), hn::BitCast(kF, words.w2),
            hn::BitCast(kF, words.w3)};
  }
};

/// Four texels and their weights.
struct Footprint {
  Ints pair;         ///< The left of two neighbouring texel pairs.
  Ints left, right;  ///< The weights of each pair: the lower texel's in the low half.
};

/// Divides `share` of the weight among the texels around (s, t), which is in level 0's texels.
HWY_INLINE Footprint footprint(const LevelLanes& level, Floats s, Floats t, Ints share) {
  const Ints x = round_to_ints(hn::Max(s * level.scale_s - splat(128.0F), splat(0.0F)));
  const Ints y = round_to_ints(hn::Max(t * level.scale_t - splat(128.0F), splat(0.0F)));
  const Ints column = hn::Min(hn::ShiftRight<8>(x), level.last_column);
  const Ints row = hn::Min(hn::ShiftRight<8>(y), level.last_row);
  const Ints x_fraction = x & splat(255);
  const Ints upper = hn::ShiftRight<8>(dot_halves(share, y & splat(255)));
  const Ints lower = share - upper;
  const Ints right = hn::ShiftRight<8>(dot_halves(lower, x_fraction)) |
                     hn::ShiftLeft<16>(hn::ShiftRight<8>(dot_halves(upper, x_fraction)));
  return {level.first_pair + dot_halves(row, level.last_column + splat(2)) + column,
          (lower | hn::ShiftLeft<16>(upper)) - right, right};
}

HWY_INLINE Sample weigh(const Words& texels, Ints left, Ints right) {
  return {dot_halves(even_bytes(texels.w0), left) + dot_halves(even_bytes(texels.w2), right),
          dot_halves(odd_bytes(texels.w0), left) + dot_halves(odd_bytes(texels.w2), right),
          dot_halves(even_bytes(texels.w1), left) + dot_halves(even_bytes(texels.w3), right),
          dot_halves(odd_bytes(texels.w1), left) + dot_halves(odd_bytes(texels.w3), right)};
}

HWY_INLINE Sample read_footprint(const Atlas& atlas, const Footprint& at) {
  std::array<std::int32_t, kLanes> pairs;  // NOLINT(*-member-init)
  store(at.pair, pairs.data());
  return weigh(load_words(atlas.pairs(), pairs.data()), at.left, at.right);
}

HWY_INLINE Floats texel_centre(Floats position) { return hn::Floor(position) + splat(0.5F); }

/// An index into the atlas's levels, in 1/256.
HWY_INLINE Ints level_address(Ints first_level, Ints lod) { return hn::ShiftLeft<8>(first_level) + lod; }

HWY_INLINE Sample sample(const Material& material, Floats s, Floats t, Ints address) {
  const Atlas& atlas = *material.atlas;
  if (material.filter == Filter::kNearest) {
    s = texel_centre(s);
    t = texel_centre(t);
  }
  const Ints level = hn::ShiftRight<8>(address);
  const Ints coarse_share = hn::ShiftLeft<6>(address & splat(255));
  const Sample fine = read_footprint(
      atlas, footprint(LevelLanes::of(atlas.levels().data(), level), s, t, splat(kWeightSum) - coarse_share));
  if (hn::AllTrue(kI, coarse_share == splat(0))) return fine;
  const Sample coarse =
      read_footprint(atlas, footprint(LevelLanes::of(atlas.levels().data() + 1, level), s, t, coarse_share));
  return {fine.r + coarse.r, fine.g + coarse.g, fine.b + coarse.b, fine.a + coarse.a};
}

/// Channels, each up to kFullProduct.
struct Tinted {
  Floats r, g, b, a;
};

HWY_INLINE Tinted tinted(const Sample& sample, Ints tint) {
  const Ints byte = splat(255);
  return {to_floats(sample.r) * to_floats(tint & byte),
          to_floats(sample.g) * to_floats(hn::ShiftRight<8>(tint) & byte),
          to_floats(sample.b) * to_floats(hn::ShiftRight<16>(tint) & byte),
          to_floats(sample.a) * to_floats(hn::ShiftRight<24>(tint) & byte)};
}

HWY_INLINE Mask shows(const Tinted& color, const Material& material) {
  return color.a >= splat(material.least_alpha());
}

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
