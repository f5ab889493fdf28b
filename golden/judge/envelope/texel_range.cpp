// A bilinear patch has its extremes at the corners of any box within it, so a box of positions is split at
// texel centres. A trilinear lookup has its extremes at the ends of its range of levels, and at the whole
// levels between.

#include "golden/judge/envelope/texel_range.h"

#include <cmath>

#include "golden/shared/srgb.h"

namespace placard::envelope {
namespace {

/// A box over more texels than this may give any colour.
constexpr int kMostTexels = 400;
/// Equal texels filter to within this of themselves, and those of 0 and 255 to just that.
constexpr float kUniformError = 1.0F / 64;

/// Rounds up a value that is not negative. Without SSE4, std::ceil is a call.
int ceiling(double value) {
  const auto whole = static_cast<int>(value);
  return whole + (whole < value ? 1 : 0);
}

/// The positions along one axis of a level, with texel centres at whole numbers, and the texels they touch.
struct Reach {
  float low, high;
  int first, last;

  Reach(const Range& position, int side, int base_side, bool nearest, double error) {
    const double scale = 1.0 * side / base_side;
    const Range range =
        Range{position.low * scale - 0.5, position.high * scale - 0.5}.widened(error).clamped(0, side - 1);
    low = static_cast<float>(range.low);
    high = static_cast<float>(range.high);
    const Range read = nearest ? Range{range.low + 0.5, range.high + 0.5} : range;
    first = static_cast<int>(read.low);
    last = nearest ? static_cast<int>(read.high) : ceiling(read.high);
  }

  /// The ends of the positions that lie between texel `cell` and the next, as shares of the next.
  [[nodiscard]] std::array<float, 2> shares(int cell) const {
    return {std::max(low - static_cast<float>(cell), 0.0F), std::min(high - static_cast<float>(cell), 1.0F)};
  }
};

struct LevelBox {
  const Image& level;
  Reach x, y;

  LevelBox(const Lookup& lookup, int index, const Precision& precision)
      : level((*lookup.levels)[index]),
        x(lookup.s, level.width(), lookup.levels->front().width(), lookup.nearest, precision.sub_texel_error),
        y(lookup.t, level.height(), lookup.levels->front().height(), lookup.nearest,
          precision.sub_texel_error) {}

  [[nodiscard]] bool vast() const { return (x.last - x.first + 1) * (y.last - y.first + 1) > kMostTexels; }
  [[nodiscard]] Color texel(int column, int row) const { return level.at(column, level.height() - 1 - row); }
};

/// Also adds every texel read to `texels`.
ColorRange level_range(const LevelBox& box, bool nearest, bool linear_color, ColorRange& texels) {
  ColorRange range;
  if (box.vast()) {
    range = {Rgba::Constant(0), Rgba::Constant(255)};
    texels.include(range);
    return range;
  }
  for (int row = box.y.first; row < std::max(box.y.last, box.y.first + 1); ++row) {
    for (int column = box.x.first; column < std::max(box.x.last, box.x.first + 1); ++column) {
      const auto read = [&](int right, int up) {
        Rgba texel = levels_of(
            box.texel(std::min(column + right, box.x.last), std::min(row + up, box.y.last)), linear_color);
        texels.include(texel);
        return texel;
      };
      const std::array<Rgba, 4> cell{read(0, 0), read(1, 0), read(0, 1), read(1, 1)};
      for (const float across : box.x.shares(column)) {
        const Rgba lower = mix(cell[0], cell[1], across);
        const Rgba upper = mix(cell[2], cell[3], across);
        for (const float upward : box.y.shares(row)) range.include(mix(lower, upper, upward));
      }
    }
  }
  return nearest ? texels : range;
}

int last_level(const Lookup& lookup) { return ceiling(lookup.lod.high); }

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

bool may_reach_alpha(const Lookup& lookup, const Precision& precision, double enough) {
  int alpha = 0;
  for (auto level = static_cast<int>(lookup.lod.low); level <= last_level(lookup) && alpha < enough;
       ++level) {
    const LevelBox box(lookup, level, precision);
    if (box.vast()) return true;
    for (int row = box.y.first; row <= box.y.last; ++row) {
      for (int column = box.x.first; column <= box.x.last; ++column)
        alpha = std::max<int>(alpha, box.texel(column, row).a);
    }
  }
  return alpha >= enough;
}

ColorRange sample_range(const Lookup& lookup, const Precision& precision, bool linear_color) {
  ColorRange texels;
  const auto range_at = [&](int level) {
    return level_range(LevelBox(lookup, level, precision), lookup.nearest, linear_color, texels);
  };
  const auto first = static_cast<int>(lookup.lod.low);
  ColorRange finer = range_at(first);
  ColorRange range = first == last_level(lookup) ? finer : ColorRange();
  for (int level = first; level < last_level(lookup); ++level) {
    const ColorRange coarser = range_at(level + 1);
    const Range shares = Range{lookup.lod.low - level, lookup.lod.high - level}.clamped(0, 1);
    for (const auto share : {static_cast<float>(shares.low), static_cast<float>(shares.high)})
      range.include(ColorRange{mix(finer.low, coarser.low, share), mix(finer.high, coarser.high, share)});
    finer = coarser;
  }

  // Light is filtered with more bits, of which the darkest sRGB levels need them all.
  const auto error = static_cast<float>(precision.filter_error);
  const float color_error = linear_color ? error / 13 : error;
  range = range.widened({color_error, color_error, color_error, error});
  texels = texels.widened((texels.high == 0 || texels.low == 255).select(0, Rgba::Constant(kUniformError)));
  return {range.low.max(texels.low).max(0), range.high.min(texels.high).min(255)};
}

}  // namespace placard::envelope
