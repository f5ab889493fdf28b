// A mesh such as water spans many depths, so no order of whole objects blends it rightly with others. Its
// fragments wait in a sorted list for each pixel instead: a k-buffer, whose last entry takes any overflow.
#if defined(PLACARD_RASTER_DEFERRED_FRAGMENTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_DEFERRED_FRAGMENTS_INL_H
#undef PLACARD_RASTER_DEFERRED_FRAGMENTS_INL_H
#else
#define PLACARD_RASTER_DEFERRED_FRAGMENTS_INL_H
#endif

#include <vector>

#include "raster/fill/canvas.h"
#include "raster/shade/composite-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

/// The lists of one vector of pixels, from near to far.
class DeferredFragments {
 public:
  /// The order that a pixel takes from a fragment that `hides_all`, so that every tie in depth passes.
  static constexpr std::int32_t kLastOrder = std::numeric_limits<std::int32_t>::max();

  /// Such fragments write their depth, which spares all work behind them.
  static HWY_INLINE Mask hides_all(Floats tinted_alpha, Floats hiding) {
    return tinted_alpha * hiding >= splat(static_cast<float>(kFullProduct));
  }

  void clear() { slots_.clear(); }

  /// Lanes with no opacity are left alone. Every insertion must come before the first `release`.
  HWY_INLINE void insert(const BlendedFragment& fragment, Floats nearness) {
    Slot carried{fragment, hn::IfThenElse(fragment.opacity > splat(0.0F), nearness, splat(kNothingDrawn))};
    Mask shifting = first_lanes(0);
    for (Slot& slot : slots_) {
      // Surfaces in one plane keep the order in which they came, whatever rounding does to their depths.
      const Floats margin = hn::IfThenElseZero(carried.filled(), hn::Abs(carried.nearness) * splat(0x1p-16F));
      shifting = hn::Or(shifting, carried.nearness - margin > slot.nearness);
      const Slot displaced = slot;
      slot = Slot::choose(shifting, carried, displaced);
      carried = Slot::choose(shifting, displaced, carried);
    }
    if (!any(carried.filled())) return;
    if (slots_.size() < kMostDeferredFragments) return slots_.push_back(carried);
    Slot& last = slots_.back();
    last = Slot::choose(carried.filled(), {merged(last.fragment, carried.fragment), last.nearness}, last);
  }

  /// In the given lanes, blends the fragments that are nearer than `nearness` and takes them off the list.
  HWY_INLINE void release(Mask lanes, Floats nearness, float least_transmittance, Accumulator& accumulator) {
    for (Slot& slot : slots_) {
      const Mask due = hn::And(lanes, slot.nearness > nearness);
      accumulator.blend_under(
          slot.fragment.only(hn::AndNot(accumulator.saturated(least_transmittance), due)));
      slot.nearness = hn::IfThenElse(due, splat(kNothingDrawn), slot.nearness);
    }
  }

  HWY_INLINE void release_all(float least_transmittance, Accumulator& accumulator) {
    release(first_lanes(kLanes), splat(kNothingDrawn), least_transmittance, accumulator);
  }

 private:
  /// The vector that holds these is compiled for no target, and would not know how to align them.
  struct alignas(sizeof(Floats)) Slot {
    BlendedFragment fragment;
    Floats nearness;  ///< kNothingDrawn in lanes that hold no fragment.

    [[nodiscard]] HWY_INLINE Mask filled() const { return nearness > splat(kNothingDrawn); }

    static HWY_INLINE Slot choose(Mask mask, const Slot& yes, const Slot& no) {
      const auto pick = [&](Floats BlendedFragment::*part)
                            HWY_ATTR { return hn::IfThenElse(mask, yes.fragment.*part, no.fragment.*part); };
      return {{pick(&BlendedFragment::r), pick(&BlendedFragment::g), pick(&BlendedFragment::b),
               pick(&BlendedFragment::opacity), pick(&BlendedFragment::hiding)},
              hn::IfThenElse(mask, yes.nearness, no.nearness)};
    }
  };

  /// One fragment that does what these two do in turn.
  static HWY_INLINE BlendedFragment merged(const BlendedFragment& front, const BlendedFragment& back) {
    Accumulator both = Accumulator::clear();
    both.blend_under(front);
    both.blend_under(back);
    const Floats scale = splat(1.0F) / hn::Max(both.alpha, splat(0x1p-40F));
    return {both.sum.r * scale, both.sum.g * scale, both.sum.b * scale, both.alpha,
            (splat(1.0F) - both.sum.transmittance) * scale};
  }

  std::vector<Slot> slots_;
};

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
