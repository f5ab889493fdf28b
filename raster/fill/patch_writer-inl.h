// Writes sampled patches into the tile: by the alpha and depth tests, or by blending.
//
// A `Source` has a `count()` of patches. Its `patch(k)` has an `index()` in the tile and a primitive's
// `lane()`, and it gives the `sample(k, patch)` and `coverage(k, patch)`. For blending, the open pixels must
// have passed the depth test, and `kAllOpen` says that all are. Unless `kMixed`, all its primitives have one
// tint. Each function makes its own source from the arguments, so that the source lives in registers.

#if defined(PLACARD_RASTER_PATCH_WRITER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_PATCH_WRITER_INL_H
#undef PLACARD_RASTER_PATCH_WRITER_INL_H
#else
#define PLACARD_RASTER_PATCH_WRITER_INL_H
#endif

#include <span>

#include "raster/fill/patches-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

class PatchWriter {
  /// Reads a primitive's Tint.
  struct TintOf {
    const std::array<Column<float>, 4>& tints;
    HWY_INLINE Tint operator()(OnePrimitive read) const {
      return {read(tints[0]), read(tints[1]), read(tints[2]), read(tints[3])};
    }
  };

 public:
  /// The most patches that a source may have.
  static constexpr int kCapacity = 640 * kPatchesPerBlock;

  explicit PatchWriter(TileBuffers& tile) : tile_(tile) {}

  /// Call it for each batch, before writing any of its patches. Only triangles need `triangles`.
  HWY_INLINE void begin(const Placements& primitives, const Material& material,
                        const Column<std::int32_t>* triangles) {
    primitives_ = &primitives;
    triangles_ = triangles;
    material_ = &material;
    for (std::size_t i = 0; i < primitives.count; i += kLanes) {
      const Tint tint = Tint::of(load(&primitives.paint.tint[i]));
      store(tint.r, &tints_[0][i]);
      store(tint.g, &tints_[1][i]);
      store(tint.b, &tints_[2][i]);
      store(tint.a, &tints_[3][i]);
    }
  }

  /// `ties` says whether equal depths are likely.
  template <bool kMixed, bool kTriangles, class Source, class... Arguments>
  HWY_NOINLINE void test(bool ties, Arguments&... arguments) {
    const Source source(arguments...);
    const Placements& primitives = *primitives_;
    const auto tint_of = per_primitive<kMixed>(source.patch(0).lane(), TintOf{tints_});
    const Floats least_alpha = splat(material_->least_alpha());
    TileBuffers& tile = tile_;
    const auto depths = tile.depths<kTriangles>();
    Mask drew = first_lanes(0);

    for (int k = 0; k < source.count(); ++k) {
      const auto patch = source.patch(k);
      const auto [nearness, open] = source.coverage(k, patch);
      const std::size_t pixel = patch.index() * kLanes;
      const OnePrimitive read{patch.lane()};
      const Tint& tint = tint_of(read.lane);
      const Sample& sample = source.sample(k, patch);
      const Depth<> depth{nearness, read(primitives.paint.order), kTriangles ? read(*triangles_) : splat(0)};
      const Mask passes =
          hn::And(hn::And(tint.alpha(sample) >= least_alpha, open), depths.test(pixel, depth));
      const Ints color = select(passes, tint.opaque(sample), load(&tile.color[pixel]));
      const Floats held = depths.write(pixel, passes, depth);
      store(color, &tile.color[pixel]);
      tile.touched[patch.block()] = 1;
      marks_[k] = lane_bits(kF, held <= splat(kNothingDrawn));
      drew = hn::Or(drew, passes);
    }
    tile.drew = tile.drew || any(drew);
    for (const std::int32_t k : closing(source.count())) {
      const std::size_t block = source.patch(k).block();
      ties ? tile.update_hi_z<true>(block) : tile.update_hi_z<false>(block);
    }
  }

  /// Use it unless the tile defers triangles.
  template <bool kMixed, class Source, class... Arguments>
  HWY_INLINE void blend(Arguments&... arguments) {
    const bool hides = material_->alpha == AlphaMode::kBlend;
    tile_.dimmed = tile_.dimmed || hides;
    if (tile_.opaque && tile_.drew && hides) return blend_onto<kMixed, Onto::kOpaque, Source>(arguments...);
    if (tile_.opaque && tile_.drew && !tile_.dimmed)
      return blend_onto<kMixed, Onto::kLight, Source>(arguments...);
    blend_onto<true, Onto::kAnything, Source>(arguments...);
  }

  template <class Source, class... Arguments>
  HWY_INLINE void blend_among_deferred(Arguments&... arguments) {
    tile_.dimmed = true;
    blend_onto<true, Onto::kDeferred, Source>(arguments...);
  }

  template <class Source, class... Arguments>
  HWY_NOINLINE void defer(Arguments&... arguments) {
    const Source source(arguments...);
    const auto tint_of = per_primitive<true>(0, TintOf{tints_});
    const Floats hiding = BlendedFragment::hiding_of(material_->alpha);
    TileBuffers& tile = tile_;

    for (int k = 0; k < source.count(); ++k) {
      const auto patch = source.patch(k);
      const auto [nearness, open] = source.coverage(k, patch);
      const std::size_t pixel = patch.index() * kLanes;
      const Tint& tint = tint_of(patch.lane());
      const OnePrimitive read{patch.lane()};
      // An earlier patch of this list may have written its depth since this one was tested.
      const Mask in_front =
          tile.depths<true>().test(pixel, {nearness, read(primitives_->paint.order), read(*triangles_)});
      const Sample& sample = source.sample(k, patch);
      const Floats alpha = hn::IfThenElseZero(hn::And(open, in_front), tint.alpha(sample));
      tile.deferred[patch.index()].insert(BlendedFragment::of(sample, tint, alpha, hiding), nearness);
      const Mask writes = DeferredFragments::hides_all(alpha, hiding);
      tile.depths<false>().write(pixel, writes, {nearness, splat(DeferredFragments::kLastOrder), splat(0)});
      tile.drew = tile.drew || any(alpha > splat(0.0F));
      tile.touched[patch.block()] = 1;
      marks_[k] = any(writes) ? 0 : 1;
    }
    for (const std::int32_t k : closing(source.count())) tile.update_hi_z<false>(source.patch(k).block());
  }

 private:
  /// The first two are shortcuts for an opaque tile in which something has shown. `kLight` adds light where
  /// nothing else has been blended, so that every transmittance is still 1, and `kOpaque` blends.
  enum class Onto { kLight, kOpaque, kAnything, kDeferred };

  template <bool kMixed, Onto kOnto, class Source, class... Arguments>
  HWY_NOINLINE void blend_onto(Arguments&... arguments) {
    const Source source(arguments...);
    const auto tint_of = per_primitive<kMixed>(source.patch(0).lane(), TintOf{tints_});
    const Floats hiding =
        BlendedFragment::hiding_of(kOnto == Onto::kOpaque ? AlphaMode::kBlend : material_->alpha);
    TileBuffers& tile = tile_;
    const float least = tile.blending.least_transmittance;
    Floats most_alpha = splat(0.0F);

    for (int k = 0; k < source.count(); ++k) {
      const auto patch = source.patch(k);
      const auto [nearness, open] = source.coverage(k, patch);
      const std::size_t index = patch.index();
      const Tint& tint = tint_of(patch.lane());
      const Sample& sample = source.sample(k, patch);
      tile.touched[patch.block()] = 1;
      if (kOnto == Onto::kLight) {
        ColorSum& stored = tile.sums[index];
        ColorSum sum{stored.r, stored.g, stored.b, splat(1.0F)};
        sum.blend_under(
            BlendedFragment::of(sample, tint, hn::IfThenElseZero(open, tint.alpha(sample)), hiding));
        stored.r = sum.r;
        stored.g = sum.g;
        stored.b = sum.b;
        continue;
      }
      Accumulator accumulator =
          kOnto == Onto::kOpaque ? Accumulator{tile.sums[index], splat(0.0F)} : tile.accumulator(index);
      if (kOnto == Onto::kDeferred) {
        tile.deferred[index].release(hn::And(open, tint.alpha(sample) > splat(0.0F)), nearness, least,
                                     accumulator);
      }
      const Mask unsaturated = accumulator.sum.transmittance >= splat(least);
      const BlendedFragment fragment = BlendedFragment::of(sample, tint, tint.alpha(sample), hiding)
                                           .only(Source::kAllOpen ? unsaturated : hn::And(open, unsaturated));
      accumulator.blend_under(fragment);
      if (kOnto == Onto::kOpaque) {
        tile.sums[index] = accumulator.sum;
      } else {
        tile.set_accumulator(index, accumulator);
      }
      if (kOnto != Onto::kOpaque) most_alpha = hn::Max(most_alpha, fragment.opacity);
      marks_[k] = lane_bits(kF, accumulator.sum.transmittance >= splat(least));
    }
    if (kOnto == Onto::kLight) return;
    tile.drew = tile.drew || any(most_alpha > splat(0.0F));
    for (const std::int32_t k : closing(source.count())) tile.close_if_saturated(source.patch(k).block());
  }

  /// Lists the patches whose mark is 0. Were they listed as they are written, each would wait for the last.
  HWY_INLINE std::span<const std::int32_t> closing(int count) {
    std::size_t found = 0;
    for (int k = 0; k < count; k += kLanes) {
      const Packer pack(hn::And(less(load(&marks_[k]), splat(1)), first_lanes(count - k)));
      store(pack.lanes() + splat(k), &closing_[found]);
      found += pack.count();
    }
    return {closing_.data(), found};
  }

  std::array<Column<float>, 4> tints_{};
  /// A patch's mark is 0 if its block's hierarchical Z may now be nearer.
  Padded<std::int32_t, kCapacity> marks_{}, closing_{};
  const Placements* primitives_ = nullptr;
  const Column<std::int32_t>* triangles_ = nullptr;
  const Material* material_ = nullptr;
  TileBuffers& tile_;
};

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
