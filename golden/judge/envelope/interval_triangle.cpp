#include "golden/judge/envelope/interval_triangle.h"

#include "base/vectors.h"
#include "billboard/prepare/prepared_mesh.h"
#include "billboard/scene/mesh_geometry.h"
#include "golden/judge/envelope/interval_shading.h"

namespace placard::envelope {
namespace {

/// What a vertex shader may lose in the cosine of a normal, beside the error of its sines.
constexpr double kLambertError = 1e-4;

}  // namespace

PosedPart::PosedPart(const ModelPart& part, const Instance& instance, const Model& model)
    : part_(part),
      instance_(instance),
      model_(model),
      transform_(billboard::ModelTransform::at(instance.position - model.view.eye, instance, {})) {}

golden::Card PosedPart::card_of(std::size_t first_index) const {
  const billboard::View& view = model_.view;
  const auto corner = [&](std::size_t k) {
    const Vec3& point = part_.source->vertices[part_.source->indices[first_index + k]].position;
    const Vec3 offset = transform_.offset + transform_.axis(0) * point.x + transform_.axis(1) * point.y +
                        transform_.axis(2) * point.z;
    return golden::in_view(offset, view);
  };
  const Vec3 first = corner(0);
  return {first, corner(1) - first, corner(2) - first, 0};
}

CardBounds PosedPart::bounds_of(const golden::Card& card, const Tolerances& tolerances) const {
  const Precision& precision = tolerances.precision;
  const billboard::Shape& shape = part_.shape;
  const double radius = length(
      {shape.width / 2 * instance_.scale_x, (std::abs(shape.bottom) + shape.height) * instance_.scale_y, 0});
  const double extent =
      radius + length(transform_.offset) + std::min(length(model_.view.eye), precision.world_extent);
  const bool turns = instance_.yaw != 0 || instance_.roll != 0;
  return {card, precision.float_error * extent, turns ? 2 * precision.angle_error * radius : 0, tolerances};
}

bool PosedPart::shows_front(const golden::Card& card) const {
  const Vec3 ray = model_.view.projection.perspective ? card.corner : Vec3{0, 0, 1};
  const bool mirrored = (instance_.scale_x < 0) != (instance_.scale_y < 0);
  return (dot(cross(card.across, card.upward), ray) > 0) != mirrored;
}

double PosedPart::lambert_at(std::size_t index) const {
  const std::array<float, 3> own = billboard::normal_at(*part_.source, index);
  Vec3 normal;
  for (std::size_t k = 0; k < 3; ++k)
    normal = normal + transform_.directions[k] * (own[k] / transform_.scales[k]);
  return normal == Vec3{} ? 0 : dot(unit(normal), unit(model_.scene->light->from));
}

IntervalTriangle::IntervalTriangle(std::size_t part, std::size_t instance, std::size_t first_index,
                                   const Tolerances& tolerances)
    : tolerances_(tolerances),
      part_(tolerances.model.parts[part]),
      texels_(tolerances.part_texels[part]),
      instance_(tolerances.model.layers[part_.layer].source->instances[instance]),
      pose_(part_, instance_, tolerances.model),
      bounds_(pose_.bounds_of(pose_.card_of(first_index), tolerances)),
      raster_(bounds_, tolerances) {
  const Model& model = tolerances.model;
  const MeshPart& source = *part_.source;
  const bool light = model.state.filters_light();
  shading_ = billboard::part_shading_of(*model.scene, *model.layers[part_.layer].source, source,
                                        part_.fill.alpha, light);
  Rgba factor = levels_of(source.color, light) / 255 * levels_of(instance_.tint, light) / 255;
  // The part's own alpha is already in its texture.
  factor[3] = static_cast<float>(instance_.tint.a) / 255;
  const Image& texture = texels_.low->textures[0][0];
  for (std::size_t k = 0; k < 3; ++k) {
    const MeshVertex& vertex = source.vertices[source.indices[first_index + k]];
    const Rgba color = factor * levels_of(vertex.color, light) / 255;
    for (int channel = 0; channel < 4; ++channel) color_[channel][k] = color[channel];
    texel_[0][k] = 1.0 * vertex.uv[0] * texture.width();
    texel_[1][k] = 1.0 * vertex.uv[1] * texture.height();
    if (shading_.lit) lambert_[k] = pose_.lambert_at(first_index + k);
  }
}

Plane IntervalTriangle::plane_of(const Corners& values) const {
  return raster_.plane_of(values[0], values[1] - values[0], values[2] - values[0]);
}

Range IntervalTriangle::interpolated(const Corners& values) const {
  if (values[0] == values[1] && values[0] == values[2]) return {values[0], values[0]};
  return raster_.interpolated(plane_of(values), {})[0];
}

std::optional<Fragment> IntervalTriangle::cover(int x, int y) {
  std::optional<Fragment> fragment = raster_.cover(x, y);
  if (!fragment || part_.source->double_sided) return fragment;
  // Snapping may turn a sliver over.
  if (raster_.may_fold()) fragment->must_cover = 0;
  return raster_.may_fold() || pose_.shows_front(bounds_.card) ? fragment : std::nullopt;
}

void IntervalTriangle::shade(Fragment& fragment) {
  if (part_.fill.blended()) {
    fragment.shows = Chance::kMaybe;
    fragment.is_unknown = true;
    return;
  }
  const golden::RenderState& state = tolerances_.model.state;
  const auto largest = [](const Corners& values) {
    return std::max({std::abs(values[0]), std::abs(values[1]), std::abs(values[2])});
  };
  Lookup lookup{texels_.low->textures.data(), texels_.high->textures.data(), {}, {}, {}};
  if (part_.source->texture) {
    lookup.wrap = part_.source->wrap;
    raster_.aim({plane_of(texel_[0]), plane_of(texel_[1]), {largest(texel_[0]), largest(texel_[1])}},
                part_.fill, lookup);
  }
  fragment.lod = lookup.lod;
  ColorRange color = sample_range(lookup, tolerances_.precision, state.filters_light());
  for (int channel = 0; channel < 4; ++channel) {
    // Past its triangle a factor may exceed 1, and an engine may clamp it or not.
    const Range factor = interpolated(color_[channel]).clamped(0, 1e3);
    color.low[channel] *= static_cast<float>(std::min(factor.low, 1.0));
    color.high[channel] *= static_cast<float>(factor.high);
  }

  Range lambert = interpolated(lambert_).widened(kLambertError + 2 * tolerances_.precision.angle_error);
  const Range from_behind{-lambert.high, -lambert.low};
  if (!pose_.shows_front(bounds_.card) || raster_.may_fold())
    lambert = raster_.may_fold() ? lambert.hull(from_behind) : from_behind;
  color = lit(color, lambert, shading_);
  if (const auto& emission = shading_.emission) {
    ColorRange glow{Rgba::Constant(255), Rgba::Constant(255)};
    if (part_.source->emission_texture) {
      lookup.low = texels_.low->normals.data();
      lookup.high = texels_.high->normals.data();
      glow = sample_range(lookup, tolerances_.precision, false);
      if (state.filters_light()) {
        glow = glow.through(decoded);
        glow.include(sample_range(lookup, tolerances_.precision, true));
      }
    }
    glow = glow * Rgba{(*emission)[0], (*emission)[1], (*emission)[2], 0};
    color = {(color.low + glow.low).min(255), (color.high + glow.high).min(255)};
  }
  color = fogged(color, fragment.nearness, tolerances_.model.view.projection.perspective, shading_);
  fragment.color = in_blend_space({color.low.min(255), color.high.min(255)}, state);

  const double cutoff = 255 * part_.fill.cutoff;
  fragment.shows = color.low[3] * (1 - 1e-6) >= cutoff    ? Chance::kCertain
                   : color.high[3] * (1 + 1e-6) >= cutoff ? Chance::kMaybe
                                                          : Chance::kNever;
}

}  // namespace placard::envelope
