// A bilinear patch has its extremes at the corners of any box within it, so a box of positions is split at
// texel centres. A trilinear lookup has its extremes at the ends of its range of levels, and at the whole
// levels between.

#include "golden/judge/envelope/texel_range.h"

#include <cmath>

namespace placard::envelope {
namespace {

/// A box over more texels than this may give any colour.
constexpr std::int64_t kMostTexels = 400;
/// Equal texels filter to within this of themselves, and those of 0 and 255 to just that.
constexpr float kUniformError = 1.0F / 64;
/// The line of an anisotropic filter's taps is cut into pieces of about this many texels, but no more of them
/// than the next.
constexpr double kTapPiece = 1.0 / 16;
constexpr double kMostTapPieces = 6;

/// Rounds up a value that is not negative. Without SSE4, std::ceil is a call.
int ceiling(double value) {
  const auto whole = static_cast<int>(value);
  return whole + (whole < value ? 1 : 0);
}

/// The positions along one axis of a level, with texel centres at whole numbers, and the texels they touch.
struct Reach {
  float low, high;
  int first, last;
  int side;
  Wrap wrap;

  /// `per_base_texel` is the reciprocal of level 0's side.
  Reach(const Range& position, int side, double per_base_texel, Wrap wrap, bool nearest, double error)
      : side(side), wrap(wrap) {
    const double scale = side * per_base_texel;
    Range range = Range{position.low * scale - 0.5, position.high * scale - 0.5}.widened(error);
    if (wrap == Wrap::kClamp) {
      range = range.clamped(0, side - 1);
    } else {
      const double period = 2.0 * side;
      const double start = range.low - period * std::floor(range.low / period);
      range = {start, start + std::min(range.high - range.low, period)};
    }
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

  [[nodiscard]] int wrapped(int index) const {
    if (index < side) return index;
    return wrap == Wrap::kRepeat || index / side % 2 == 0 ? index % side : side - 1 - index % side;
  }
};

struct LevelBox {
  const Image &low, &high;
  Reach x, y;

  LevelBox(const Lookup& lookup, int index, const Precision& precision)
      : low((*lookup.low)[index]),
        high((*lookup.high)[index]),
        x(lookup.s, low.width(), 1.0 / lookup.low->front().width(), lookup.wrap[0], lookup.nearest,
          precision.sub_texel_error),
        y(lookup.t, low.height(), 1.0 / lookup.low->front().height(), lookup.wrap[1], lookup.nearest,
          precision.sub_texel_error) {}

  [[nodiscard]] bool vast() const {
    return std::int64_t{x.last - x.first + 1} * (y.last - y.first + 1) > kMostTexels;
  }
  [[nodiscard]] const Color* row_of(const Image& level, int row) const {
    return &level.at(0, y.side - 1 - y.wrapped(row));
  }
};

/// Also adds every texel read to `texels`.
ColorRange bilinear_range(const LevelBox& box, const Image& level, bool filters_light, ColorRange& texels) {
  ColorRange range;
  ColorRange read = texels;
  for (int row = box.y.first; row < std::max(box.y.last, box.y.first + 1); ++row) {
    const Color* lower_row = box.row_of(level, row);
    const Color* upper_row = box.row_of(level, std::min(row + 1, box.y.last));
    const auto [least_up, most_up] = box.y.shares(row);
    for (int column = box.x.first; column < std::max(box.x.last, box.x.first + 1); ++column) {
      const int left = box.x.wrapped(column);
      const int right = box.x.wrapped(std::min(column + 1, box.x.last));
      const Rgba a = levels_of(lower_row[left], filters_light);
      const Rgba b = levels_of(lower_row[right], filters_light);
      const Rgba c = levels_of(upper_row[left], filters_light);
      const Rgba d = levels_of(upper_row[right], filters_light);
      read.include(ColorRange{a.min(b).min(c.min(d)), a.max(b).max(c.max(d))});
      for (const float across : box.x.shares(column)) {
        const Rgba lower = mix(a, b, across);
        const Rgba upper = mix(c, d, across);
        range.include(mix(lower, upper, least_up));
        range.include(mix(lower, upper, most_up));
      }
    }
  }
  texels = read;
  return range;
}

ColorRange level_range(const LevelBox& box, bool nearest, bool filters_light, ColorRange& texels) {
  if (box.vast()) return texels = ColorRange::any();
  ColorRange range = bilinear_range(box, box.low, filters_light, texels);
  if (&box.high != &box.low) range.include(bilinear_range(box, box.high, filters_light, texels));
  return nearest ? texels : range;
}

/// The lookup moved by each share of `axis` in a range.
Lookup moved(Lookup lookup, const Eigen::Vector2d& axis, const Range& shares) {
  const double half_length = (shares.high - shares.low) / 2;
  lookup.s = lookup.s.shifted(axis.x() * shares.middle()).widened(std::abs(axis.x()) * half_length);
  lookup.t = lookup.t.shifted(axis.y() * shares.middle()).widened(std::abs(axis.y()) * half_length);
  return lookup;
}

/// Taps come in pairs about the pixel's centre, so their mean lies among the means of such pairs. That is far
/// tighter than the range of the taps, since a slope cancels within a pair.
ColorRange anisotropic_range(const Lookup& lookup, int level, const Precision& precision, bool filters_light,
                             ColorRange& texels) {
  ColorRange range;
  for (int k = 0; k < lookup.tap_axis_count; ++k) {
    const Eigen::Vector2d& axis = lookup.tap_axes[k];
    const int pieces = ceiling(std::clamp(std::ldexp(axis.norm(), -level) / kTapPiece, 1.0, kMostTapPieces));
    for (int piece = 0; piece < pieces; ++piece) {
      const auto side = [&](double sign) {
        const Lookup tap = moved(lookup, axis * sign / pieces, {1.0 * piece, piece + 1.0});
        return level_range(LevelBox(tap, level, precision), false, filters_light, texels);
      };
      range.include(mix(side(1), side(-1), 0.5F));
    }
  }
  return range;
}

int last_level(const Lookup& lookup) { return ceiling(lookup.lod.high); }

bool box_reaches_alpha(const Lookup& lookup, const Precision& precision, double enough) {
  int alpha = 0;
  for (auto level = static_cast<int>(lookup.lod.low); level <= last_level(lookup) && alpha < enough;
       ++level) {
    const LevelBox box(lookup, level, precision);
    if (box.vast()) return true;
    for (int row = box.y.first; row <= box.y.last; ++row) {
      for (int column = box.x.first; column <= box.x.last; ++column)
        alpha = std::max<int>(alpha, box.row_of(box.high, row)[box.x.wrapped(column)].a);
    }
  }
  return alpha >= enough;
}

}  // namespace

bool may_reach_alpha(const Lookup& lookup, const Precision& precision, double enough) {
  if (lookup.tap_axis_count == 0) return box_reaches_alpha(lookup, precision, enough);
  return std::any_of(lookup.tap_axes.begin(), lookup.tap_axes.begin() + lookup.tap_axis_count,
                     [&](const Eigen::Vector2d& axis) {
                       return box_reaches_alpha(moved(lookup, axis, {-1, 1}), precision, enough);
                     });
}

[[gnu::flatten]] ColorRange sample_range(const Lookup& lookup, const Precision& precision,
                                         bool filters_light) {
  ColorRange texels;
  const auto range_at = [&](int level) {
    return lookup.tap_axis_count > 0
               ? anisotropic_range(lookup, level, precision, filters_light, texels)
               : level_range(LevelBox(lookup, level, precision), lookup.nearest, filters_light, texels);
  };
  const auto first = static_cast<int>(lookup.lod.low);
  ColorRange finer = range_at(first);
  ColorRange range = first == last_level(lookup) ? finer : ColorRange();
  for (int level = first; level < last_level(lookup); ++level) {
    const ColorRange coarser = range_at(level + 1);
    const Range shares = lookup.lod.shifted(-level).clamped(0, 1);
    for (const auto share : {static_cast<float>(shares.low), static_cast<float>(shares.high)})
      range.include(mix(finer, coarser, share));
    finer = coarser;
  }

  // Light is filtered with more bits, of which the darkest sRGB levels need them all.
  const auto error = static_cast<float>(precision.filter_error);
  const float color_error = filters_light ? error / 13 : error;
  range = range.widened({color_error, color_error, color_error, error});
  texels = texels.widened((texels.high == 0 || texels.low == 255).select(0, Rgba::Constant(kUniformError)));
  return {range.low.max(texels.low).max(0), range.high.min(texels.high).min(255)};
}

}  // namespace placard::envelope
