#include "golden/judge/envelope/interval_shading.h"

#include "base/vectors.h"
#include "billboard/prepare/materials.h"

namespace placard::envelope {
namespace {

/// What a shader's few operations on a unit vector may lose, in units of the profile's `float_error`.
constexpr double kShadingSteps = 64;

Range product(const Range& a, const Range& b) {
  const auto [low, high] = std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
  return {low, high};
}

Range square_of(const Range& a) { return product(a, a).clamped(0, kInfinity); }

Rgba rgba_from(const std::array<float, 3>& color, float alpha) {
  return {color[0], color[1], color[2], alpha};
}

}  // namespace

IntervalShading::IntervalShading(const CardBounds& bounds, const ModelLayer& layer, const Model& model,
                                 const Precision& precision)
    : layer_(layer),
      shading_(
          billboard::shading_of(*model.scene, *layer.source, layer.fill.alpha, model.state.filters_light())),
      perspective_(model.view.projection.perspective) {
  if (!shading_.lit) return;
  const golden::Card& card = bounds.card;
  light_.fill({-1, 1});
  if (card.across == Vec3{} || card.upward == Vec3{}) return;
  const Vec3 light = golden::in_view(unit(model.scene->light->from), model.view);
  const Vec3 right = unit(card.across);
  const Vec3 up = unit(card.upward);
  const Vec3 ray = perspective_ ? card.corner : Vec3{0, 0, 1};
  const double away = dot(cross(right, up), ray);
  const double error = 2 * bounds.rotation_error + kShadingSteps * precision.float_error;
  const double along_front = dot(light, cross(right, up)) * (away > 0 ? -1 : 1);
  light_ = {Range::around(dot(light, right), error), Range::around(dot(light, up), error),
            Range::around(along_front, error)};
  // Seen edge-on, either side may count as the front.
  if (std::abs(away) <= error * length(ray) + bounds.corner_error)
    light_[2] = Range::around(0, std::abs(along_front) + error);
}

Range IntervalShading::lambert(const ColorRange& normal) const {
  if (layer_.textures->normals.empty()) return light_[2];
  const auto component = [&](std::size_t k) {
    return product({normal.low[k] / 127.5 - 1, normal.high[k] / 127.5 - 1},
                   Range::around(layer_.mistakes.normal_signs[k], 0));
  };
  const Range x = component(0);
  const Range y = component(1);
  const Range rest = Range{1 - square_of(x).high - square_of(y).high, 1 - square_of(x).low - square_of(y).low}
                         .widened(1e-6)
                         .clamped(0, 1);
  Range sum;
  for (const Range& term : {product(x, light_[0]), product(y, light_[1]),
                            product({std::sqrt(rest.low), std::sqrt(rest.high)}, light_[2])})
    sum += term;
  return sum;
}

ColorRange IntervalShading::operator()(const ColorRange& color, const ColorRange& normal,
                                       const Range& nearness) const {
  return fogged(shading_.lit ? lit(color, lambert(normal), shading_) : color, nearness, perspective_,
                shading_);
}

ColorRange lit(const ColorRange& color, const Range& lambert, const raster::Shading& shading) {
  if (!shading.lit) return color;
  const auto under = [&](const Rgba& levels, double share) -> Rgba {
    return (levels * (rgba_from(shading.ambient, 1) +
                      rgba_from(shading.direct, 0) * static_cast<float>(std::max(share, 0.0))))
        .min(255);
  };
  return {under(color.low, lambert.low), under(color.high, lambert.high)};
}

ColorRange fogged(const ColorRange& color, const Range& nearness, bool perspective,
                  const raster::Shading& shading) {
  if (shading.most_fog == 0) return color;
  const Range depth = perspective ? Range{1 / nearness.high, nearness.low > 0 ? 1 / nearness.low : kInfinity}
                                  : Range{-nearness.high, -nearness.low};
  const Rgba fog = rgba_from(shading.fog, 0) * 255;
  ColorRange range;
  for (const double end : {depth.low, depth.high}) {
    const double share = std::clamp((end - shading.fog_start) * shading.fog_per_depth, 0.0, 1.0);
    range.include(mix(color, {fog, fog}, static_cast<float>(share) * shading.most_fog));
  }
  range.low[3] = color.low[3];
  range.high[3] = color.high[3];
  return range;
}

ColorRange in_blend_space(const ColorRange& color, const golden::RenderState& state) {
  if (state.filter_space == state.blend_space) return color;
  if (state.blends_light()) return color.through(decoded);
  return color.through(encoded).widened({kSrgbError, kSrgbError, kSrgbError, 0});
}

}  // namespace placard::envelope
