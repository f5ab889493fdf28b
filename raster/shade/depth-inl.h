// The depth test and the depth write, for every fill and for vectors of any width.
#if defined(PLACARD_RASTER_DEPTH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_DEPTH_INL_H
#undef PLACARD_RASTER_DEPTH_INL_H
#else
#define PLACARD_RASTER_DEPTH_INL_H
#endif

#include <limits>

#include "raster/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

/// The nearness of a cleared pixel, and of a lane that has no fragment.
inline constexpr float kNothingDrawn = -std::numeric_limits<float>::infinity();

using AllLanes = hn::ScalableTag<float>;
using OneLane = hn::CappedTag<float, 1>;

/// All that decides which of two fragments is in front.
template <class D = AllLanes>
struct Depth {
  using Whole = hn::Vec<hn::RebindToSigned<D>>;

  hn::Vec<D> nearness;
  Whole order;     ///< At equal nearness, the lower is in front.
  Whole triangle;  ///< Within one instance of a mesh, the lower is in front. Cards ignore it.
};

/// Depths in memory: a depth buffer, or a list of fragments. `triangle` is used only with `kTriangles`.
template <bool kTriangles, class D = AllLanes>
struct DepthArrays {
  static constexpr D kFloats{};
  static constexpr hn::RebindToSigned<D> kWhole{};

  float* nearness;
  std::int32_t* order;
  std::int32_t* triangle = nullptr;

  [[nodiscard]] HWY_INLINE Depth<D> read(std::size_t at) const {
    return {hn::LoadU(kFloats, nearness + at), hn::LoadU(kWhole, order + at),
            kTriangles ? hn::LoadU(kWhole, triangle + at) : hn::Zero(kWhole)};
  }

  /// The lanes in which the fragment is in front of what is held.
  [[nodiscard]] HWY_INLINE hn::Mask<D> test(std::size_t at, const Depth<D>& fragment) const {
    const Depth<D> held = read(at);
    auto wins_tie = fragment.order < held.order;
    if (kTriangles)
      wins_tie = hn::Or(wins_tie, hn::And(fragment.order == held.order, fragment.triangle < held.triangle));
    return hn::Or(fragment.nearness > held.nearness,
                  hn::And(fragment.nearness == held.nearness, hn::RebindMask(kFloats, wins_tie)));
  }

  /// Stores the fragment in the given lanes, and returns the nearness that all lanes then hold.
  // NOLINTNEXTLINE(modernize-use-nodiscard): only the fill that keeps hierarchical Z needs the result
  HWY_INLINE hn::Vec<D> write(std::size_t at, hn::Mask<D> lanes, const Depth<D>& fragment) const {
    const Depth<D> held = read(at);
    const auto choose = [lanes](hn::Vec<decltype(kWhole)> yes, hn::Vec<decltype(kWhole)> no) HWY_ATTR {
      return hn::BitCast(kWhole, hn::IfThenElse(lanes, hn::BitCast(kFloats, yes), hn::BitCast(kFloats, no)));
    };
    const hn::Vec<D> written = hn::IfThenElse(lanes, fragment.nearness, held.nearness);
    hn::StoreU(written, kFloats, nearness + at);
    hn::StoreU(choose(fragment.order, held.order), kWhole, order + at);
    if (kTriangles) hn::StoreU(choose(fragment.triangle, held.triangle), kWhole, triangle + at);
    return written;
  }
};

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
