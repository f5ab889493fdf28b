// Samples and shades a list of patches.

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

  /// Returns a sample for each listed patch, which lasts until the next call.
  template <bool kMixed>
  HWY_INLINE const Sample* shade(const DrawCall& call, std::uint32_t lanes, Patches& patches) {
    assert(patches.count >= 1 && patches.count <= Patches::kCapacity);
    const Levels levels = (call.varying_lods & lanes) != 0 ? Levels::kVarying
                          : (call.two_levels & lanes) != 0 ? Levels::kTwo
                                                           : Levels::kOne;
    if (call.material.plain_alpha) {
      std::fill_n(samples_.begin(), patches.count, white_sample(*call.material.plain_alpha));
    } else {
      sample<kMixed>(call, levels, (call.scattered & lanes) != 0, patches);
    }
    if (!call.material.shaded()) return samples_.data();
    const bool alike = !kMixed && has_one_color(call, patches.list[0].lane);
    shader_.run(call.material, tile_.perspective, Inputs{call, patches, *this}, lookups_.data(),
                levels != Levels::kOne, alike ? 1 : patches.count, samples_.data());
    if (alike) std::fill_n(samples_.begin() + 1, patches.count - 1, Sample(samples_[0]));
    return samples_.data();
  }

 private:
  /// The most that any of a list's primitives needs.
  enum class Levels { kOne, kTwo, kVarying };

  /// What the Shader asks about each patch.
  struct Inputs {
    const DrawCall& call;
    const Patches& patches;
    const PatchShader& owner;

    [[nodiscard]] HWY_INLINE Coloring coloring(int k, bool triangles) const {
      const Patch patch = patches.list[k];
      return Coloring::of(call.primitives, OnePrimitive{patch.lane}, triangles, patches.offsets[patch.slot],
                          patches.points[patch.slot].w);
    }
    [[nodiscard]] HWY_INLINE OtherView other_view(int k) const {
      const OnePrimitive read{patches.list[k].lane};
      const TexturePoint& point = patches.points[patches.list[k].slot];
      const Ints lod = call.primitives.lod[read.lane] == kLodVaries
                           ? owner.addresses_[k] - level_address(read(call.primitives.first_level), splat(0))
                           : read(call.primitives.lod);
      return OtherView::of(call.primitives, read, *call.material.atlas, point.s, point.t, lod);
    }
    [[nodiscard]] HWY_INLINE Floats nearness(int k) const { return patches.nearness[patches.list[k].slot]; }
    [[nodiscard]] HWY_INLINE Ints order(int k) const {
      return splat(call.primitives.paint.order[patches.list[k].lane]);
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

  template <bool kMixed>
  HWY_NOINLINE void sample(const DrawCall& call, Levels levels, bool scattered, const Patches& patches) {
    const Primitives& primitives = call.primitives;
    const Sampler sampler(call.material);
    const int count = patches.count;
    const std::size_t first_lane = patches.list[0].lane;
    const TexturePoint* points = patches.points.data();
    if (levels == Levels::kVarying) {
      const auto surface_of = per_primitive<kMixed>(
          first_lane, [&](OnePrimitive read) HWY_ATTR { return Surface::of(primitives, read); });
      const LodRule rule = LodRule::of(call.material);
      for (int k = 0; k < count; ++k) {
        const Patch patch = patches.list[k];
        addresses_[k] = level_address(splat(primitives.first_level[patch.lane]),
                                      rule.at(primitives.lod[patch.lane], surface_of(patch.lane), points[patch.slot]));
      }
    }
    if (sampler.may_leave_texture()) {
      const auto size_of = per_primitive<kMixed>(
          first_lane, [&](OnePrimitive read) HWY_ATTR { return sampler.size_at(primitives.first_level[read.lane]); });
      for (int k = 0; k < count; ++k) {
        const Patch patch = patches.list[k];
        TexturePoint point = points[patch.slot];
        sampler.keep_inside(size_of(patch.lane), point.s, point.t);
        inside_[patch.slot] = point;
      }
      points = inside_.data();
    }

    const bool prefetches = call.material.atlas->outgrows_cache();
    const auto levels_of = per_primitive<kMixed>(first_lane, [&](OnePrimitive read) HWY_ATTR {
      return sampler.levels_at(primitives.first_level[read.lane], std::max(primitives.lod[read.lane], 0));
    });
    if (levels == Levels::kOne) {
      for (int k = 0; k < count; ++k) {
        const Patch patch = patches.list[k];
        levels_of(patch.lane).fine.look_up(points[patch.slot].s, points[patch.slot].t, lookups_[k].fine);
      }
      for (int k = 0; k < count && scattered; ++k)
        sampler.prefetch_each(lookups_[k].fine, patches.open(patches.list[k].slot));
      for (int k = 0; k < count && prefetches && !scattered; ++k) sampler.prefetch(lookups_[k].fine);
      return  sampler.read_all<false>(lookups_.data(), count, samples_.data());
    }
    if (levels == Levels::kVarying) {
      for (int k = 0; k < count; ++k) {
        const TexturePoint& point = points[patches.list[k].slot];
        sampler.look_up(addresses_[k], point.s, point.t, lookups_[k]);
      }
    } else {
      for (int k = 0; k < count; ++k) {
        const Patch patch = patches.list[k];
        levels_of(patch.lane).look_up(points[patch.slot].s, points[patch.slot].t, lookups_[k]);
      }
    }
    for (int k = 0; k < count && prefetches ; ++k) {
      sampler.prefetch(lookups_[k].fine);
      sampler.prefetch(lookups_[k].coarse);
    }
    sampler.read_all<true>(lookups_.data(), count, samples_.data());
  }

  std::array<Lookup, Patches::kCapacity> lookups_{};
  std::array<Sample, Patches::kCapacity> samples_{};
  std::array<Ints, Patches::kCapacity> addresses_{};
  std::array<TexturePoint, Patches::kCapacity> inside_{};
  Shader shader_;
  const TileBuffers& tile_;
};

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
