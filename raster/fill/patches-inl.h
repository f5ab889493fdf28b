// Patches: vectors of one primitive's pixels, each part of a block.

#if defined(PLACARD_RASTER_PATCHES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_PATCHES_INL_H
#undef PLACARD_RASTER_PATCHES_INL_H
#else
#define PLACARD_RASTER_PATCHES_INL_H
#endif

#include "raster/fill/draw_call-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

struct Patch {
  std::uint16_t index;  ///< Which of the tile's patches it is.
  std::uint16_t lane;   ///< Its primitive's place in the batch.
  std::uint16_t slot;   ///< Where its vectors are, so that dropping another patch need not move them.
  std::uint16_t may_be_cut;
};

/// A list of patches, in the order in which they must be drawn.
struct Patches {
  /// Few enough that all their stages stay in the nearest cache.
  static constexpr int kCapacity = Shader::kCapacity;

  int count;
  std::array<Patch, kCapacity> list;
  std::array<Floats, kCapacity> nearness;  ///< kNothingDrawn for pixels that are hidden or not covered.
  std::array<Offset, kCapacity> offsets;
  std::array<TexturePoint, kCapacity> points;

  [[nodiscard]] HWY_INLINE Mask open(std::size_t slot) const { return nearness[slot] > splat(kNothingDrawn); }
};

/// Gives what `make(OnePrimitive)` does for the primitive in any lane. Unless a list is `kMixed`, it has only
/// one primitive, whose values are then read once and stay in registers.
template <bool kMixed, class Make>
class PerPrimitive {
 public:
  HWY_INLINE PerPrimitive(std::size_t only_lane, const Make& make) : make_(make), only_(make(OnePrimitive{only_lane})) {}
  /// Bind the result to a reference: GCC copies a struct of vectors through memory, even where none is needed.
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

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
