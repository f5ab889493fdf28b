// The rows of one quad within one tile.

#if defined(PLACARD_RASTER_ROW_SPANS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PLACARD_RASTER_ROW_SPANS_INL_H
#undef PLACARD_RASTER_ROW_SPANS_INL_H
#else
#define PLACARD_RASTER_ROW_SPANS_INL_H
#endif

#include "raster/canvas.h"
#include "raster/fragment-inl.h"

HWY_BEFORE_NAMESPACE();
namespace placard::raster::HWY_NAMESPACE {

/// Row `top` + k covers the pixels with begin[k] <= x < end[k], where x is relative to the quad's left bound.
struct RowSpans {
  Padded<float, kTileHeight> begin, end;

  HWY_INLINE void find(const Quads& quads, std::size_t lane, int top, int bottom) {
    const Box bounds = quads.bounds(lane);
    const Span limits{splat(1.0 * bounds.left), splat(1.0 * bounds.right)};
    for (int row = 0; row < bottom - top; row += kDoubleLanes) {
      const Doubles y = hn::Iota(kD, 0) + splat(1.0 * (top + row));
      const Span span = covered_span(quads, OneQuad{lane}, y, limits);
      const DoubleMask in_bounds = hn::And(y >= splat(1.0 * bounds.top), y < splat(1.0 * bounds.bottom));
      store(span.begin - limits.begin, &begin[row]);
      store(hn::IfThenElseZero(in_bounds, span.end - limits.begin), &end[row]);
    }
  }
};

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
