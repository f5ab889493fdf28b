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

/// Row box.top + k covers the frame's pixels with begin[k] <= x < end[k].
struct RowSpans {
  std::array<std::int32_t, kTileHeight + kBatch> begin, end;

  HWY_INLINE void find(const Quads& quads, std::size_t lane, const Box& box) {
    const Span limits{splat(1.0 * box.left), splat(1.0 * box.right)};
    for (int row = 0; row < box.height(); row += kDoubleLanes) {
      const Span span =
          covered_span(quads, OneQuad{lane}, hn::Iota(kD, 0) + splat(1.0 * (box.top + row)), limits);
      store(span.begin, &begin[row]);
      store(span.end, &end[row]);
    }
  }
};

}  // namespace placard::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
