#pragma once

#include "golden/judge/envelope/ranges.h"
#include "golden/judge/envelope/sample_pattern.h"

namespace placard::envelope {

/// All that one primitive may give at one pixel.
struct Fragment {
  PointMask may_cover = 0;
  PointMask must_cover = 0;
  Range nearness{};  ///< Over all the pixel's samples.
  // The rest is known once it is shaded.
  Range lod{};
  ColorRange color{};  ///< Tinted, and in the space in which it is blended.
  bool premultiplied = false;
  Chance shows = Chance::kNever;  ///< Whether it passes the alpha test or, when blended, has any effect.
  /// Whether a triangle here is so thin that snapping may turn it over, onto its neighbour.
  bool may_fold = false;
  /// Under alpha-to-coverage, the least and the most samples that its alpha keeps.
  std::array<std::uint8_t, 2> kept_samples{0, 255};
  bool is_unknown = false;  ///< It is of something that the envelope does not model, and may be any colour.
};

}  // namespace placard::envelope
