#include "golden/judge/envelope/ranges.h"

#include "golden/shared/srgb.h"

namespace placard::envelope {
namespace {

/// A curve from 0 to 255 as straight pieces. They are within a hundredth of a level of it, and far quicker.
class Table {
 public:
  static constexpr int kPiecesPerLevel = 8;

  explicit Table(float (*curve)(float)) : curve_(curve) {
    for (std::size_t k = 0; k < values_.size(); ++k)
      values_[k] = curve(static_cast<float>(k) / kPiecesPerLevel);
  }

  Rgba operator()(const Rgba& color) const { return {at(color[0]), at(color[1]), at(color[2]), color[3]}; }

 private:
  [[nodiscard]] float at(float level) const {
    // The darkest light is where the curve bends most.
    if (!(level > 4 && level < 256)) return curve_(level);
    const float place = level * kPiecesPerLevel;
    const auto piece = static_cast<std::size_t>(place);
    return values_[piece] + (values_[piece + 1] - values_[piece]) * (place - static_cast<float>(piece));
  }

  float (*curve_)(float);
  std::array<float, 256 * kPiecesPerLevel + 1> values_{};
};

const Table kEncoding(golden::linear_to_srgb);
const Table kDecoding(golden::srgb_to_linear);

}  // namespace

const std::array<float, 256> kLightOfLevel = [] {
  std::array<float, 256> table{};
  for (int level = 0; level < 256; ++level) table[level] = golden::srgb_to_linear(static_cast<float>(level));
  return table;
}();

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

Rgba encoded(const Rgba& light) { return kEncoding(light); }
Rgba decoded(const Rgba& levels) { return kDecoding(levels); }

}  // namespace placard::envelope
