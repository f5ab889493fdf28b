// Samples and writes patches: vectors of one primitive's pixels, each part of a block.

#if defined(PLACARD_RASTER_PATCH_SHADER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_PATCH_SHADER_INL_H
#undef PLACARD_RASTER_PATCH_SHADER_INL_H
#else
#define PLACARD_RASTER_PATCH_SHADER_INL_H
#endif

#include "raster/fill/draw_call-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

struct Patches {
  /// Few enough that all their stages stay in the nearest cache, and that a word has a bit for each.
  static constexpr int kCapacity = Shader::kCapacity;

  /// The tile's index of each patch's first pixel. BlockFill keeps flags in the bits from kTilePixels up.
  Padded<std::int32_t, kCapacity> pixels;
  std::array<Floats, kCapacity> nearness;  ///< kNothingDrawn for pixels that are hidden or not covered.
  std::array<TexturePoint, kCapacity> points;

  [[nodiscard]] HWY_INLINE std::size_t pixel(int k) const {
    return static_cast<unsigned>(pixels[k]) % kTilePixels;
  }
  [[nodiscard]] HWY_INLINE Mask open(int k) const { return nearness[k] > splat(kNothingDrawn); }
  HWY_INLINE void keep(int k, Mask kept) {
    nearness[k] = hn::IfThenElse(kept, nearness[k], splat(kNothingDrawn));
  }
};

class PatchShader {
 public:
  explicit PatchShader(TileBuffers& tile) : tile_(tile) {}

  HWY_INLINE void shade(const DrawCall& call, OnePrimitive read, const Patches& patches, int count) {
    assert(count >= 1 && count <= Patches::kCapacity);
    if (!call.material.shaded()) {
      sample(call, read, patches, count);
    } else if (has_one_color(call, read.lane)) {
      sample_and_shade(call, read, patches, 1);
      std::fill_n(samples_.begin() + 1, count - 1, Sample(samples_[0]));
    } else {
      sample_and_shade(call, read, patches, count);
    }
    const std::uint32_t covered = call.material.blended()   ? blend_or_defer(call, read, patches, count)
                                  : call.material.triangles ? test<true>(call, read, patches, count)
                                                            : test<false>(call, read, patches, count);
    for_each_bit(covered, [&](int k) HWY_ATTR { tile_.update_hi_z(patches.pixel(k) / kBlockPixels); });
  }

 private:
  /// What the Shader asks about each patch.
  struct Inputs {
    const DrawCall& call;
    OnePrimitive read;
    const Patches& patches;
    const PatchShader& owner;

    [[nodiscard]] HWY_INLINE Coloring coloring(int k, bool triangles) const {
      const Box& area = owner.tile_.area;
      const Offset block = block_position(patches.pixel(k));
      const Offset within = position_in_block(static_cast<int>(patches.pixel(k) % kBlockPixels));
      const Offset offset{block.x + within.x + to_floats(splat(area.left) - read(call.primitives.left)),
                          block.y + within.y + to_floats(splat(area.top) - read(call.primitives.top))};
      return Coloring::of(call.primitives, read, triangles, offset, patches.points[k].w);
    }
    [[nodiscard]] HWY_INLINE OtherView other_view(int k) const {
      const Ints lod = call.primitives.lod[read.lane] == kLodVaries
                           ? owner.addresses_[k] - level_address(read(call.primitives.first_level), splat(0))
                           : read(call.primitives.lod);
      return OtherView::of(call.primitives, read, *call.material.atlas, patches.points[k].s,
                           patches.points[k].t, lod);
    }
    [[nodiscard]] HWY_INLINE Floats nearness(int k) const { return patches.nearness[k]; }
    [[nodiscard]] HWY_INLINE Ints order(int /*k*/) const { return read(call.primitives.paint.order); }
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

  HWY_INLINE void sample_and_shade(const DrawCall& call, OnePrimitive read, const Patches& patches,
                                   int count) {
    if (call.material.plain_alpha) {
      std::fill_n(samples_.begin(), count, white_sample(*call.material.plain_alpha));
    } else {
      sample(call, read, patches, count);
    }
    const bool two_levels = reads_two_levels(call.primitives.lod[read.lane]);
    shader_.run(call.material, tile_.perspective, Inputs{call, read, patches, *this}, lookups_.data(),
                two_levels, count, samples_.data());
  }

  HWY_NOINLINE void sample(const DrawCall& call, OnePrimitive read, const Patches& patches, int count) {
    const Sampler sampler(call.material);
    const std::int32_t first_level = call.primitives.first_level[read.lane];
    const std::int32_t lod = call.primitives.lod[read.lane];
    const TexturePoint* points = patches.points.data();
    if (lod == kLodVaries) {
      const Surface surface = Surface::of(call.primitives, read);
      const LodRule rule = LodRule::of(call.material);
      for (int k = 0; k < count; ++k)
        addresses_[k] = level_address(splat(first_level), rule.at(surface, points[k]));
    }
    if (sampler.may_leave_texture()) {
      const Words size = sampler.size_at(splat(first_level));
      for (int k = 0; k < count; ++k) {
        TexturePoint point = points[k];
        sampler.keep_inside(size, point.s, point.t);
        inside_[k] = point;
      }
      points = inside_.data();
    }

    // Large primitives, which are those with one level or a varying one, read more texels than the caches
    // hold.
    const LevelPair levels = sampler.levels_at(first_level, std::max(lod, 0));
    if (!reads_two_levels(lod)) {
      for (int k = 0; k < count; ++k) {
        levels.fine.look_up(points[k].s, points[k].t, lookups_[k].fine);
        sampler.prefetch(lookups_[k].fine);
      }
      return sampler.read_all<false>(lookups_.data(), count, samples_.data());
    }
    if (lod == kLodVaries) {
      for (int k = 0; k < count; ++k) {
        sampler.look_up(addresses_[k], points[k].s, points[k].t, lookups_[k]);
        sampler.prefetch(lookups_[k].fine);
      }
    } else {
      for (int k = 0; k < count; ++k) levels.look_up(points[k].s, points[k].t, lookups_[k]);
    }
    sampler.read_all<true>(lookups_.data(), count, samples_.data());
  }

  /// Applies the alpha test and writes what passes. Returns a bit for each patch whose pixels are all drawn.
  template <bool kTriangle>
  HWY_NOINLINE std::uint32_t test(const DrawCall& call, OnePrimitive read, const Patches& patches,
                                  int count) {
    const Tint tint = Tint::of(read(call.primitives.paint.tint));
    const Ints order = read(call.primitives.paint.order);
    const Floats least_alpha = splat(call.material.least_alpha());
    TileBuffers& tile = tile_;
    const auto depths = tile.depths<kTriangle>();
    const Ints triangle = kTriangle ? read(call.primitives.triangle) : splat(0);
    Mask drew = first_lanes(0);
    std::uint32_t covered = 0;
    for (int k = count - 1; k >= 0; --k) {
      const std::size_t pixel = patches.pixel(k);
      const Mask passes = hn::And(tint.alpha(samples_[k]) >= least_alpha, patches.open(k));
      const Ints color = select(passes, tint.opaque(samples_[k]), load(&tile.color[pixel]));
      const Floats nearness = depths.write(pixel, passes, {patches.nearness[k], order, triangle});
      store(color, &tile.color[pixel]);
      covered = 2 * covered + (hn::AllTrue(kF, nearness > splat(kNothingDrawn)) ? 1 : 0);
      drew = hn::Or(drew, passes);
    }
    tile.drew = tile.drew || any(drew);
    return covered;
  }

  HWY_INLINE std::uint32_t blend_or_defer(const DrawCall& call, OnePrimitive read, const Patches& patches,
                                          int count) {
    if (!tile_.blending.defers_triangles) return blend<false>(call, read, patches, count);
    return call.material.triangles ? defer(call, read, patches, count)
                                   : blend<true>(call, read, patches, count);
  }

  /// Returns a bit for each patch in which a fragment has written its depth.
  HWY_NOINLINE std::uint32_t defer(const DrawCall& call, OnePrimitive read, const Patches& patches,
                                   int count) {
    const Tint tint = Tint::of(read(call.primitives.paint.tint));
    const Floats hiding = BlendedFragment::hiding_of(call.material.alpha);
    TileBuffers& tile = tile_;
    std::uint32_t written = 0;
    for (int k = count - 1; k >= 0; --k) {
      const std::size_t pixel = patches.pixel(k);
      const Floats alpha = hn::IfThenElseZero(patches.open(k), tint.alpha(samples_[k]));
      tile.deferred[pixel / kLanes].insert(BlendedFragment::of(samples_[k], tint, alpha, hiding),
                                           patches.nearness[k]);
      const Mask writes = DeferredFragments::hides_all(alpha, hiding);
      tile.depths<false>().write(pixel, writes,
                                 {patches.nearness[k], splat(DeferredFragments::kLastOrder), splat(0)});
      tile.drew = tile.drew || any(alpha > splat(0.0F));
      written = 2 * written + (any(writes) ? 1 : 0);
    }
    return written;
  }

  /// Returns a bit for each patch in which a pixel has become saturated.
  template <bool kAmongDeferred>
  HWY_NOINLINE std::uint32_t blend(const DrawCall& call, OnePrimitive read, const Patches& patches,
                                   int count) {
    const Tint tint = Tint::of(read(call.primitives.paint.tint));
    const Floats hiding = BlendedFragment::hiding_of(call.material.alpha);
    TileBuffers& tile = tile_;
    const float least = tile.blending.least_transmittance;
    Floats most_alpha = splat(0.0F);
    std::uint32_t closing = 0;
    for (int k = count - 1; k >= 0; --k) {
      const Mask open = patches.open(k);
      Floats alpha = hn::IfThenElseZero(open, tint.alpha(samples_[k]));
      Accumulator& stored = tile.accumulators[patches.pixel(k) / kLanes];
      Accumulator accumulator = stored;
      if (kAmongDeferred) {
        tile.deferred[patches.pixel(k) / kLanes].release(alpha > splat(0.0F), patches.nearness[k], least,
                                                         accumulator);
        alpha = hn::IfThenZeroElse(accumulator.saturated(least), alpha);
      }
      accumulator.blend_under(BlendedFragment::of(samples_[k], tint, alpha, hiding));
      stored = accumulator;
      most_alpha = hn::Max(most_alpha, alpha);
      closing = 2 * closing + (any(hn::And(open, accumulator.saturated(least))) ? 1 : 0);
    }
    tile.drew = tile.drew || any(most_alpha > splat(0.0F));
    for_each_bit(closing, [&](int k) HWY_ATTR {
      const std::size_t pixel = patches.pixel(k);
      float* nearness = &tile.nearness[pixel];
      store(hn::IfThenElse(tile.accumulators[pixel / kLanes].saturated(least), splat(TileBuffers::kOccluded),
                           load(nearness)),
            nearness);
    });
    return closing;
  }

  std::array<Ints, Patches::kCapacity> addresses_{};
  Shader shader_;
  std::array<TexturePoint, Patches::kCapacity> inside_{};
  std::array<Lookup, Patches::kCapacity> lookups_{};
  std::array<Sample, Patches::kCapacity> samples_{};
  TileBuffers& tile_;
};

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
