// A list of patches, and the depth and texture position of their pixels.

#if defined(PLACARD_RASTER_PATCHES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_PATCHES_INL_H
#undef PLACARD_RASTER_PATCHES_INL_H
#else
#define PLACARD_RASTER_PATCHES_INL_H
#endif

#include "raster/fill/block_list-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

/// Patches in the order in which they must be drawn.
struct Patches {
  /// Few enough that all their stages stay in the nearest cache.
  static constexpr int kCapacity = Shader::kCapacity;
  static_assert(kCapacity <= 1 << (32 - Patch::kSlotShift));

  int count;
  std::array<Patch, kCapacity> list;
  /// For each patch of a list that is not filtered, a bit for each pixel beyond the cutout.
  std::array<std::uint16_t, kCapacity> cut;

  /// Filtering leaves these in each patch's slot. Without it they are worked out where they are used, which
  /// costs less than storing them.
  std::array<Floats, kCapacity> nearness;  ///< kNothingDrawn for pixels that are hidden or not covered.
  std::array<Offset, kCapacity> offsets;
  std::array<TexturePoint, kCapacity> points;
};

struct Coverage {
  Floats nearness;
  Mask open;
};

/// Gives what `make(OnePrimitive)` does for the primitive in any lane. Unless a list is `kMixed`, it has only
/// one primitive, whose values are then read once and stay in registers.
template <bool kMixed, class Make>
class PerPrimitive {
 public:
  HWY_INLINE PerPrimitive(std::size_t only_lane, const Make& make)
      : make_(make), only_(make(OnePrimitive{only_lane})) {}
  /// Bind the result to a reference: GCC copies a struct of vectors through memory, even where none is
  /// needed.
  HWY_INLINE decltype(auto) operator()(std::size_t lane) const {
    if constexpr (kMixed) {
      return make_(OnePrimitive{lane});
    } else {
      return (only_);
    }
  }

 private:
  Make make_;
  std::invoke_result_t<Make, OnePrimitive> only_;
};

template <bool kMixed, class Make>
HWY_INLINE PerPrimitive<kMixed, Make> per_primitive(std::size_t only_lane, const Make& make) {
  return {only_lane, make};
}

/// Interpolates over the patches of one list. Make one just before each loop, so that it lives in registers.
template <bool kMixed>
class Interpolator {
  struct Corner {
    const DrawCall& call;
    HWY_INLINE Offset operator()(OnePrimitive read) const { return {read(call.tile_x), read(call.tile_y)}; }
  };
  template <class Planes>
  struct Of {
    const Primitives& primitives;
    HWY_INLINE Planes operator()(OnePrimitive read) const { return Planes::of(primitives, read); }
  };

 public:
  HWY_INLINE Interpolator(const DrawCall& call, Patch first)
      : surface(first.lane(), {call.primitives}),
        corner_(first.lane(), {call}),
        depth_(first.lane(), {call.primitives}),
        range_(call.range),
        parallel_(call.parallel),
        clipped_(call.clipped) {}

  template <class AnyPatch>
  [[nodiscard]] HWY_INLINE Offset offset(AnyPatch patch) const {
    const Offset position = position_of(patch);
    const Offset& corner = corner_(patch.lane());
    return {position.x + corner.x, position.y + corner.y};
  }

  [[nodiscard]] HWY_INLINE TexturePoint point(Patch patch) const {
    if (parallel_) return surface(patch.lane()).at(offset(patch), splat(1.0F));
    return surface(patch.lane()).at(offset(patch));
  }

  /// The pixels that are inside the primitive's edges, and between the near and far planes.
  template <bool kMayBeClipped = true, class AnyPatch>
  [[nodiscard]] HWY_INLINE Coverage coverage(const BlockList& blocks, AnyPatch patch) const {
    const Floats nearness = parallel_ ? depth_(patch.lane()).nearest : depth_(patch.lane()).at(offset(patch));
    Mask open = blocks.covered(patch, position_of(patch).x);
    if (kMayBeClipped && HWY_UNLIKELY(clipped_)) open = hn::And(open, range_.contains(nearness));
    return {nearness, open};
  }

  PerPrimitive<kMixed, Of<Surface>> surface;

 private:
  PerPrimitive<kMixed, Corner> corner_;
  PerPrimitive<kMixed, Of<DepthPlane>> depth_;
  DepthRange range_;
  bool parallel_, clipped_;
};

template <bool kFiltered, bool kMixed>
HWY_INLINE decltype(auto) point_of(const Interpolator<kMixed>& interpolator, const Patches& patches,
                                   Patch patch) {
  if constexpr (kFiltered) {
    return patches.points[patch.slot()];
  } else {
    return interpolator.point(patch);
  }
}

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
