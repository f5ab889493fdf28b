// What lies between a sample and its tint, for the materials that need it: sRGB, the cross-fade, recolouring,
// light and fog. Each step is a short loop of its own over a run of vectors.

#if defined(PLACARD_RASTER_SHADER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_SHADER_INL_H
#undef PLACARD_RASTER_SHADER_INL_H
#else
#define PLACARD_RASTER_SHADER_INL_H
#endif

#include "raster/setup/fragment-inl.h"
#include "raster/shade/recolor-inl.h"
#include "raster/texture/srgb-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

/// What a primitive gives a fragment for shading.
struct Coloring {
  Floats r, g, b, a;
  Floats light_x, light_y, light_z;  ///< The direction to the light, in the frame of the normals.

  template <class Read>
  static HWY_INLINE Coloring of(const Primitives& primitives, Read read, bool triangles, Offset offset,
                                Floats w) {
    const Floats zero = splat(0.0F);
    const Floats one = splat(1.0F);
    if (!triangles) {
      return {read(primitives.color[0].constant), read(primitives.color[1].constant),
              read(primitives.color[2].constant), one,
              read(primitives.light[0]),          read(primitives.light[1]),
              read(primitives.light[2])};
    }
    const Offset weights{clamp(Plane::of(primitives.u, read).at(offset) * w, zero, one),
                         clamp(Plane::of(primitives.v, read).at(offset) * w, zero, one)};
    const auto at = [&](const Linear<Column<float>>& value)
                        HWY_ATTR { return Plane::of(value, read).at(weights); };
    return {at(primitives.color[0]),
            at(primitives.color[1]),
            at(primitives.color[2]),
            at(primitives.color[3]),
            zero,
            zero,
            at(primitives.lambert)};
  }
};

/// Where a fragment reads the second nearest view.
struct OtherView {
  Floats s, t;
  Ints address, weight;

  template <class Read>
  static HWY_INLINE OtherView of(const Primitives& primitives, Read read, const Atlas& atlas, Floats s,
                                 Floats t, Ints lod) {
    const auto [u, v] = uv_of(atlas, read(primitives.paint.image), s, t);
    const AxisLanes s_axis = AxisLanes::of(atlas.s_axes(), read(primitives.fade.image));
    return {s_axis.at(u, v), AxisLanes::of(atlas.t_axes(), read(primitives.fade.image)).at(u, v),
            level_address(s_axis.first_level, lod), read(primitives.fade.weight)};
  }
};

class Shader {
 public:
  static constexpr int kCapacity = kLanes == 16 ? 32 : 64;

  /// Changes `samples`, which were read at `lookups`. For each vector k, `inputs` gives
  /// `coloring(k, triangles)`, `other_view(k)`, `nearness(k)` and `order(k)`.
  template <class Inputs>
  HWY_NOINLINE void run(const Material& material, bool perspective, const Inputs& inputs,
                        const Lookup* lookups, bool two_levels, int count, Sample* samples) {
    assert(count <= kCapacity);
    read_extra_texels(material, lookups, two_levels, count, samples, normals_.data());
    if (material.cross_fades) {
      const Sampler sampler(material);
      for (int k = 0; k < count; ++k) {
        const OtherView other = inputs.other_view(k);
        sampler.find(other.address, other.s, other.t, other_lookups_[k]);
        weights_[k] = other.weight;
      }
      fade(material, two_levels, count, samples);
    }
    for (int k = 0; k < count && material.recolor; ++k)
      samples[k] = recolored(samples[k], *material.recolor, hue_shares(*material.recolor, inputs.order(k)));
    if (!material.shading) return;

    const Shading shading = *material.shading;
    const Inputs own_inputs = inputs;  // In registers, where the stores below cannot reach it.
    const bool mapped = material.atlas->normal_pairs() != nullptr;
    for (int k = 0; k < count && !material.triangles; ++k) {
      const Coloring coloring = own_inputs.coloring(k, false);
      colors_[k] =
          lit(samples[k], coloring, mapped ? lambert_of(normals_[k], coloring) : coloring.light_z, shading);
    }
    const bool alpha_matters = material.least_alpha() > 0;
    for (int k = 0; k < count && material.triangles; ++k) {
      const Coloring coloring = own_inputs.coloring(k, true);
      colors_[k] = lit(samples[k], coloring, coloring.light_z, shading);
      if (alpha_matters)
        samples[k].a = round_to_ints(to_floats(samples[k].a) * clamp(coloring.a, splat(0.0F), splat(1.0F)));
    }
    if (shading.emission) add_emission(shading, mapped, count);
    for (int k = 0; k < count && shading.most_fog > 0; ++k) {
      const Floats depth = perspective ? splat(1.0F) / inputs.nearness(k) : hn::Neg(inputs.nearness(k));
      add_fog(depth, shading, colors_[k]);
    }
    finish(shading.srgb && !material.blended(), count, samples);
  }

 private:
  static constexpr float kFull = kFullSample;

  /// Values run from 0 to 1.
  struct Rgb {
    Floats r, g, b;
  };

  HWY_INLINE void read_extra_texels(const Material& material, const Lookup* lookups, bool two_levels,
                                    int count, Sample* samples, Sample* normals) {
    const Atlas& atlas = *material.atlas;
    if (atlas.normal_pairs() != nullptr)
      Sampler(material, atlas.normal_pairs()).read_all(lookups, two_levels, count, normals);
    if (atlas.low_pairs() == nullptr) return;
    Sampler(material, atlas.low_pairs()).read_all(lookups, two_levels, count, low_bytes_.data());
    for (int k = 0; k < count; ++k) {
      samples[k].r = samples[k].r + hn::ShiftRight<8>(low_bytes_[k].r);
      samples[k].g = samples[k].g + hn::ShiftRight<8>(low_bytes_[k].g);
      samples[k].b = samples[k].b + hn::ShiftRight<8>(low_bytes_[k].b);
    }
  }

  HWY_NOINLINE void fade(const Material& material, bool two_levels, int count, Sample* samples) {
    Sampler(material).read_all(other_lookups_.data(), two_levels, count, other_samples_.data());
    read_extra_texels(material, other_lookups_.data(), two_levels, count, other_samples_.data(),
                      other_normals_.data());
    const bool mapped = material.atlas->normal_pairs() != nullptr;
    for (int k = 0; k < count; ++k) {
      const auto mix = [&](Ints own, Ints other)
                           HWY_ATTR { return own + hn::ShiftRight<8>((other - own) * weights_[k]); };
      const Sample& other = other_samples_[k];
      samples[k] = {mix(samples[k].r, other.r), mix(samples[k].g, other.g), mix(samples[k].b, other.b),
                    mix(samples[k].a, other.a)};
      if (!mapped) continue;
      normals_[k].r = mix(normals_[k].r, other_normals_[k].r);
      normals_[k].g = mix(normals_[k].g, other_normals_[k].g);
    }
  }

  static HWY_INLINE Floats lambert_of(const Sample& normal, const Coloring& coloring) {
    const Floats one = splat(1.0F);
    const Floats x = to_floats(normal.r) * splat(2 / kFull) - one;
    const Floats y = to_floats(normal.g) * splat(2 / kFull) - one;
    const Floats z = hn::Sqrt(hn::Max(one - x * x - y * y, splat(0.0F)));
    return x * coloring.light_x + y * coloring.light_y + z * coloring.light_z;
  }

  static HWY_INLINE Rgb lit(const Sample& sample, const Coloring& coloring, Floats lambert,
                            const Shading& shading) {
    const Floats facing = hn::Max(lambert, splat(0.0F));
    const auto channel = [&](Ints sum, Floats color, std::size_t k) HWY_ATTR {
      const Floats light = splat(shading.ambient[k]) + splat(shading.direct[k]) * facing;
      return clamp(to_floats(sum) * splat(1 / kFull) * color * light, splat(0.0F), splat(1.0F));
    };
    return {channel(sample.r, coloring.r, 0), channel(sample.g, coloring.g, 1),
            channel(sample.b, coloring.b, 2)};
  }

  HWY_NOINLINE void add_emission(const Shading& shading, bool mapped, int count) {
    for (int k = 0; k < count; ++k) {
      const auto with_emission = [&](Floats color, Ints sum, std::size_t channel) HWY_ATTR {
        Floats texel = splat(1.0F);
        if (mapped) {
          const Ints level = round_to_ints(to_floats(sum) * splat(1.0F / kWeightSum));
          texel = shading.srgb ? to_floats(light_of(level)) / splat(1.0F * kWhiteLight)
                               : to_floats(level) / splat(255.0F);
        }
        return hn::Min(color + texel * splat((*shading.emission)[channel]), splat(1.0F));
      };
      colors_[k] = {with_emission(colors_[k].r, normals_[k].r, 0),
                    with_emission(colors_[k].g, normals_[k].g, 1),
                    with_emission(colors_[k].b, normals_[k].b, 2)};
    }
  }

  static HWY_INLINE void add_fog(Floats depth, const Shading& shading, Rgb& color) {
    const Floats share =
        clamp((depth - splat(shading.fog_start)) * splat(shading.fog_per_depth), splat(0.0F), splat(1.0F)) *
        splat(shading.most_fog);
    color = {color.r + (splat(shading.fog[0]) - color.r) * share,
             color.g + (splat(shading.fog[1]) - color.g) * share,
             color.b + (splat(shading.fog[2]) - color.b) * share};
  }

  /// Blended colours stay in linear light until the pixel is finished, so only tested ones are encoded here.
  HWY_NOINLINE void finish(bool encodes, int count, Sample* samples) const {
    for (int k = 0; k < count; ++k) {
      const auto sum = [&](Floats value) HWY_ATTR {
        return round_to_ints(encodes ? encoded(value) * splat(1.0F * kWeightSum) : value * splat(kFull));
      };
      samples[k] = {sum(colors_[k].r), sum(colors_[k].g), sum(colors_[k].b), samples[k].a};
    }
  }

  std::array<Sample, kCapacity> normals_{}, low_bytes_{}, other_samples_{}, other_normals_{};
  std::array<Lookup, kCapacity> other_lookups_{};
  std::array<Ints, kCapacity> weights_{};
  std::array<Rgb, kCapacity> colors_{};
};

/// One vector of one primitive's fragments, as the plain loops shade it.
struct PlainFragments {
  const Primitives& primitives;
  OnePrimitive read;
  const Material& material;
  Offset offset;
  TexturePoint point;
  Floats own_nearness;

  [[nodiscard]] HWY_INLINE Sample sample(Shader& shader, bool perspective) const {
    const Sampler sampler(material);
    Lookup lookup;
    sampler.find(level_address(read(primitives.first_level), lod()), point.s, point.t, lookup);
    Sample result = sampler.read(lookup);
    if (material.shaded()) shader.run(material, perspective, *this, &lookup, true, 1, &result);
    return result;
  }

  [[nodiscard]] HWY_INLINE Ints lod() const {
    return LodRule::of(material).at(primitives.lod[read.lane], Surface::of(primitives, read), point);
  }
  [[nodiscard]] HWY_INLINE Coloring coloring(int /*k*/, bool triangles) const {
    return Coloring::of(primitives, read, triangles, offset, point.w);
  }
  [[nodiscard]] HWY_INLINE OtherView other_view(int /*k*/) const {
    return OtherView::of(primitives, read, *material.atlas, point.s, point.t, lod());
  }
  [[nodiscard]] HWY_INLINE Floats nearness(int /*k*/) const { return own_nearness; }
  [[nodiscard]] HWY_INLINE Ints order(int /*k*/) const { return read(primitives.paint.order); }
};

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
