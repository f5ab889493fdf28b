#include "golden/judge/envelope/ranges.h"

#include "golden/shared/srgb.h"

namespace placard::envelope {
namespace {

Rgba through(float (*curve)(float), const Rgba& color) {
  return {curve(color[0]), curve(color[1]), curve(color[2]), color[3]};
}

}  // namespace

Rgba light_of(Color color) {
  static const auto light = [] {
    std::array<float, 256> table{};
    for (int level = 0; level < 256; ++level)
      table[level] = golden::srgb_to_linear(static_cast<float>(level));
    return table;
  }();
  return {light[color.r], light[color.g], light[color.b], 1.0F * color.a};
}

ColorRange curved(const ColorRange& range, const ColorCurve& curve) {
  ColorRange result = range.through(curve);
  // Mixing moves a channel most where it is at one end and the other two are at the other.
  for (int k = 0; k < 3 && (range.high - range.low).head<3>().maxCoeff() > 1; ++k) {
    ColorRange crossed = range;
    std::swap(crossed.low[k], crossed.high[k]);
    result.include(crossed.through(curve));
  }
  return result;
}

Rgba encoded(const Rgba& light) { return through(golden::linear_to_srgb, light); }
Rgba decoded(const Rgba& levels) { return through(golden::srgb_to_linear, levels); }

}  // namespace placard::envelope
