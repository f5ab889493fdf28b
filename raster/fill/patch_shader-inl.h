// Finds the texels of a list of patches and samples and shades them.

#if defined(PLACARD_RASTER_PATCH_SHADER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_PATCH_SHADER_INL_H
#undef PLACARD_RASTER_PATCH_SHADER_INL_H
#else
#define PLACARD_RASTER_PATCH_SHADER_INL_H
#endif

#include "raster/fill/patches-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

class PatchShader {
 public:
  explicit PatchShader(const TileBuffers& tile) : tile_(tile) {}

  /// `lanes` has a bit for each primitive that may be in the list. The result lasts until the next call.
  template <bool kMixed, bool kFiltered>
  HWY_INLINE const Lookup* find_texels(const DrawCall& call, std::uint32_t lanes, const Patches& patches) {
    assert(patches.count >= 1 && patches.count <= Patches::kCapacity);
    const bool two_levels = (call.two_levels & lanes) != 0;
    if (kFiltered && (call.varying_lods & lanes) != 0) {
      look_up_varying<kMixed>(call, patches);
    } else {
      two_levels ? look_up<kMixed, kFiltered, true>(call, patches)
                 : look_up<kMixed, kFiltered, false>(call, patches);
    }
    if (call.material.atlas->outgrows_cache())
      prefetch(Sampler(call.material), two_levels, kFiltered && (call.scattered & lanes) != 0, patches);
    return lookups_.data();
  }

  /// The same for a filtered list, but it goes on to read and shade the texels.
  template <bool kMixed>
  HWY_INLINE const Sample* shade(const DrawCall& call, std::uint32_t lanes, const Patches& patches) {
    const Material& material = call.material;
    const bool two_levels = (call.two_levels & lanes) != 0;
    if (material.plain_alpha) {
      std::fill_n(samples_.begin(), patches.count, white_sample(*material.plain_alpha));
    } else {
      Sampler(material).read_all(find_texels<kMixed, true>(call, lanes, patches), two_levels, patches.count,
                                 samples_.data());
    }
    if (!material.shaded()) return samples_.data();
    const bool alike = !kMixed && has_one_color(call, patches.list[0].lane());
    shader_.run(material, tile_.perspective, Inputs{call, patches, *this}, lookups_.data(), two_levels,
                alike ? 1 : patches.count, samples_.data());
    if (alike) std::fill_n(samples_.begin() + 1, patches.count - 1, Sample(samples_[0]));
    return samples_.data();
  }

 private:
  /// What the Shader asks about each patch.
  struct Inputs {
    const DrawCall& call;
    const Patches& patches;
    const PatchShader& owner;

    [[nodiscard]] HWY_INLINE Coloring coloring(int k, bool triangles) const {
      const Patch patch = patches.list[k];
      return Coloring::of(call.primitives, OnePrimitive{patch.lane()}, triangles,
                          patches.offsets[patch.slot()], patches.points[patch.slot()].w);
    }
    [[nodiscard]] HWY_INLINE OtherView other_view(int k) const {
      const OnePrimitive read{patches.list[k].lane()};
      const TexturePoint& point = patches.points[patches.list[k].slot()];
      const Ints lod = call.primitives.lod[read.lane] == kLodVaries
                           ? owner.addresses_[k] - level_address(read(call.primitives.first_level), splat(0))
                           : read(call.primitives.lod);
      return OtherView::of(call.primitives, read, *call.material.atlas, point.s, point.t, lod);
    }
    [[nodiscard]] HWY_INLINE Floats nearness(int k) const { return patches.nearness[patches.list[k].slot()]; }
    [[nodiscard]] HWY_INLINE Ints order(int k) const {
      return splat(call.primitives.paint.order[patches.list[k].lane()]);
    }
  };

  /// Whether all of a triangle's fragments shade alike, as those of low-polygon art do.
  static HWY_INLINE bool has_one_color(const DrawCall& call, std::size_t lane) {
    const auto level = [&](const Linear<Column<float>>& value) {
      return value.per_x[lane] == 0 && value.per_y[lane] == 0;
    };
    const Primitives& primitives = call.primitives;
    return call.material.plain_alpha && call.material.shading->most_fog == 0 &&
           (!call.material.shading->lit || level(primitives.lambert)) &&
           std::all_of(primitives.color.begin(), primitives.color.end(), level);
  }

  template <bool kMixed, bool kFiltered, bool kTwoLevels>
  HWY_NOINLINE void look_up(const DrawCall& call, const Patches& patches) {
    const Primitives& primitives = call.primitives;
    const Sampler sampler(call.material);
    const Interpolator<kMixed> interpolator(call, patches.list[0]);
    const auto levels_of = per_primitive<kMixed>(patches.list[0].lane(), [&](OnePrimitive read) HWY_ATTR {
      return sampler.levels_at(primitives.first_level[read.lane], primitives.lod[read.lane]);
    });

    const bool wraps = sampler.may_leave_texture();
    const int count = patches.count;
    for (int k = 0; k < count; ++k) {
      const Patch patch = patches.list[k];
      const TexturePoint& point = point_of<kFiltered>(interpolator, patches, patch);
      Floats s = point.s;
      Floats t = point.t;
      if (wraps) sampler.keep_inside(sampler.size_at(primitives.first_level[patch.lane()]), s, t);
      const LevelPair& levels = levels_of(patch.lane());
      kTwoLevels ? levels.look_up(s, t, lookups_[k]) : levels.fine.look_up(s, t, lookups_[k].fine);
    }
  }

  template <bool kMixed>
  HWY_NOINLINE void look_up_varying(const DrawCall& call, const Patches& patches) {
    const Primitives& primitives = call.primitives;
    const Sampler sampler(call.material);
    const Interpolator<kMixed> interpolator(call, patches.list[0]);
    const LodRule rule = LodRule::of(call.material);
    const int count = patches.count;
    for (int k = 0; k < count; ++k) {
      const Patch patch = patches.list[k];
      const Ints lod = rule.at(primitives.lod[patch.lane()], interpolator.surface(patch.lane()),
                               patches.points[patch.slot()]);
      addresses_[k] = level_address(splat(primitives.first_level[patch.lane()]), lod);
    }
    for (int k = 0; k < count; ++k) {
      const TexturePoint& point = patches.points[patches.list[k].slot()];
      sampler.find(addresses_[k], point.s, point.t, lookups_[k]);
    }
  }

  HWY_INLINE void prefetch(const Sampler& sampler, bool two_levels, bool scattered, const Patches& patches) {
    for (int k = 0; k < patches.count; ++k) {
      if (scattered) {
        sampler.prefetch_each(lookups_[k].fine,
                              patches.nearness[patches.list[k].slot()] > splat(kNothingDrawn));
      } else {
        sampler.prefetch(lookups_[k].fine);
      }
      if (two_levels) sampler.prefetch(lookups_[k].coarse);
    }
  }

  std::array<Lookup, Patches::kCapacity> lookups_{};
  std::array<Sample, Patches::kCapacity> samples_{};
  std::array<Ints, Patches::kCapacity> addresses_{};
  Shader shader_;
  const TileBuffers& tile_;
};

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
