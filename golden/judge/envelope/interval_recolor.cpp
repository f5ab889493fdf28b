#include "golden/judge/envelope/interval_recolor.h"

#include "billboard/prepare/materials.h"
#include "golden/shared/srgb.h"

namespace placard::envelope {
namespace {

/// An engine may keep the share in half precision.
constexpr double kShareError = 0x1p-10;

float brightest(const Rgba& color) { return color.head<3>().maxCoeff(); }

}  // namespace

IntervalRecolor::IntervalRecolor(const Asset& asset, const Vec3& position, const Precision& precision,
                                 bool linear_color)
    : color_(golden::working_color(asset.color, linear_color).data()),
      hue_(Rgba(golden::working_color(asset.hue_variation.value_or(asset.color), linear_color).data()) *
           255) {
  if (!asset.hue_variation) return;
  const double most = (*asset.hue_variation)[3];
  const double error =
      precision.float_error * (std::abs(position.x) + std::abs(position.y) + std::abs(position.z));
  const auto share_at = [&](double offset) {
    return billboard::hue_share(asset, {position.x + offset, position.y, position.z});
  };
  // Where the sum of the coordinates is nearly whole, its fraction may come out at either end.
  share_ = share_at(-error) <= share_at(error) && error < 0.5 ? Range{share_at(-error), share_at(error)}
                                                              : Range{0, most};
  share_ = share_.widened(kShareError).clamped(0, 1);
}

ColorRange IntervalRecolor::operator()(const ColorRange& sample) const {
  ColorRange shifted;
  for (const auto share : {static_cast<float>(share_.low), static_cast<float>(share_.high)})
    shifted.include(ColorRange{mix(sample.low, hue_, share), mix(sample.high, hue_, share)});
  // With no share, the two that are divided are one and the same.
  const auto gain = [&](const Rgba& before, const Rgba& after) {
    return share_.high == 0 ? 1 : 0.5F + 0.5F * brightest(before) / std::max(brightest(after), 1e-6F);
  };
  ColorRange range{((shifted.low * gain(sample.low, shifted.high)).min(255) * color_).min(255),
                   ((shifted.high * gain(sample.high, shifted.low)).min(255) * color_).min(255)};
  range.low[3] = sample.low[3];
  range.high[3] = sample.high[3];
  return range;
}

}  // namespace placard::envelope
