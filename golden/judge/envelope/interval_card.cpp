// A device that moves a triangle's corners by up to some error shows at each pixel what the exact triangle
// has within that error of it. So every quantity here is a range over a small box around the pixel.

#include "golden/judge/envelope/interval_card.h"

#include <cmath>
#include <numbers>

#include "base/vectors.h"
#include "golden/shared/srgb.h"

namespace placard::envelope {
namespace {

using raster::MeshPoint;
using raster::MeshTriangle;

constexpr Range kAnywhere{-1e6, 1e6};
/// The errors of a depth's last few operations, in steps of the depth buffer.
constexpr double kDepthSteps = 4;
/// A fade's weight may have 8 bits.
constexpr double kFadeError = 1.0 / 400;

/// A device may split the quad along either diagonal.
constexpr std::array<MeshTriangle, 4> kHalves{{{{{0, 0}, {1, 0}, {1, 1}}},
                                               {{{0, 0}, {1, 1}, {0, 1}}},
                                               {{{0, 0}, {1, 0}, {0, 1}}},
                                               {{{1, 0}, {1, 1}, {0, 1}}}}};

double squared(double value) { return value * value; }

std::array<double, 2> greater(const std::array<double, 2>& a, const std::array<double, 2>& b) {
  return {std::max(a[0], b[0]), std::max(a[1], b[1])};
}

}  // namespace

Tolerances::Tolerances(const Model& model, const Precision& precision, double deepest)
    : model(model), precision(precision) {
  const raster::Projection& p = model.view.projection;
  clip = p.perspective ? Range{1 / p.far_depth, 1 / p.near_depth} : Range{-p.far_depth, -p.near_depth};
  // An engine has to put an orthographic far plane somewhere.
  const double span = std::isinf(clip.low) ? 4 * (deepest - p.near_depth + 1) : clip.high - clip.low;
  depth_error = model.conventions.reversed_depth && p.perspective
                    ? 0
                    : kDepthSteps * std::ldexp(span, -precision.depth_bits);
}

IntervalCard::IntervalCard(const CardBounds& bounds, const Instance& instance, const ModelLayer& layer,
                           const Tolerances& tolerances)
    : first_image(bounds.card.image),
      bounds_(bounds),
      layer_(layer),
      tolerances_(tolerances),
      sides_{{bounds.u, {bounds.q - bounds.u}, bounds.v, {bounds.q - bounds.v}}},
      tint_(levels_of(instance.tint, tolerances.model.conventions.linear_color) * (1.0F / 255)) {
  if (instance.tint.a == 255) tint_[3] = 1;
  if (instance.image == Instance::kImageByView && layer.shape.selects_by_view()) find_images(instance);
  if (layer.source->asset->recolors())
    recolor_.emplace(*layer.source->asset, instance.position, tolerances.precision,
                     tolerances.model.conventions.linear_color);
  if (tolerances.model.scene->light || tolerances.model.scene->fog)
    shading_.emplace(bounds, layer, tolerances.model, tolerances.precision);
  for (const MeshTriangle& half : kHalves) quad_skew_ = greater(quad_skew_, skew_of(half));
}

void IntervalCard::find_images(const Instance& instance) {
  constexpr double kTurn = 2 * std::numbers::pi;
  const Vec3& n = bounds_.toward_viewer;
  const double level = std::sqrt(n.x * n.x + n.z * n.z);
  const double azimuth = level * level < kParallel ? 0 : std::atan2(-n.z, n.x);
  const Precision& precision = tolerances_.precision;
  const double error = precision.angle_error + direction_error_across(bounds_.viewer_error, level) +
                       precision.float_error * kTurn * (1 + std::abs(instance.yaw) / 360);
  const int count = layer_.shape.image_count;
  const Range index =
      Range::around((azimuth / kTurn - instance.yaw / 360.0) * count + 0.5, error / kTurn * count);
  if (layer_.fill.cross_fades) fade_place_ = Range{index.low - 0.5, index.high - 0.5}.widened(kFadeError);
  if (std::floor(index.low) == std::floor(index.high)) return;
  first_image = static_cast<int>(std::floor(index.low) - count * std::floor(index.low / count));
  image_count = static_cast<int>(std::min<double>(std::floor(index.high) - std::floor(index.low) + 1, count));
}

/// Returns the line's edge function times q, which is positive to its left.
Plane IntervalCard::side_plane(const MeshPoint& from, const MeshPoint& to) const {
  const double along_u = double{to[0]} - from[0];
  const double along_v = double{to[1]} - from[1];
  return {bounds_.v * along_u - bounds_.u * along_v + bounds_.q * (from[0] * along_v - from[1] * along_u)};
}

IntervalCard::Skew IntervalCard::skew_of(const MeshTriangle& triangle) const {
  const golden::Card& card = bounds_.card;
  const double size = std::abs(twice_area(triangle)) * bounds_.scale;
  if (size == 0) return {kInfinity, kInfinity};
  Skew skew{};
  for (std::size_t k = 0; k < 3; ++k) {
    // This is the gradient of corner k's weight on the screen.
    const auto [u, v] = triangle[k];
    const double w = tolerances_.model.view.projection.perspective
                         ? card.corner.z + u * card.across.z + v * card.upward.z
                         : 1;
    const Plane side = side_plane(triangle[(k + 1) % 3], triangle[(k + 2) % 3]);
    skew[0] += bounds_.jitter * std::abs(side.x * w) / size;
    skew[1] += bounds_.jitter * std::abs(side.y * w) / size;
  }
  return skew;
}

Chance IntervalCard::side_chance(const Plane& side, int x, int y) const {
  const double value = side.at(x, y);
  const double margin = bounds_.pixel_error * side.slope();
  return value > margin ? Chance::kCertain : value >= -margin ? Chance::kMaybe : Chance::kNever;
}

Chance IntervalCard::mesh_chance(const Fragment& fragment) {
  const raster::Cutout& cutout = *layer_.fill.cutout;
  std::optional<Chance> agreed;
  std::size_t first_skew = 0;
  for (int k = 0; k < (cutout.meshes.size() == 1 ? 1 : image_count); ++k) {
    const std::size_t mesh = cutout.index_of((first_image + k) % layer_.shape.image_count);
    const std::vector<MeshTriangle>& triangles = cutout.meshes[mesh].triangles;
    mesh_skews_.resize(std::max(mesh_skews_.size(), first_skew + triangles.size()));
    const Chance chance = (*layer_.meshes)[mesh].covers(fragment.u, fragment.v, [&](std::size_t triangle) {
      std::optional<Skew>& skew = mesh_skews_[first_skew + triangle];
      if (!skew) skew = skew_of(triangles[triangle]);
      skew_ = greater(skew_, *skew);
    });
    first_skew += triangles.size();
    agreed = chance == agreed.value_or(chance) ? chance : Chance::kMaybe;
  }
  return *agreed;
}

std::optional<Fragment> IntervalCard::cover(int x, int y) {
  Fragment fragment{
      bounds_.may_vanish ? Chance::kMaybe : Chance::kCertain, kAnywhere, kAnywhere, {-kInfinity, kInfinity}};
  for (const Plane& side : sides_) fragment.covers = std::min(fragment.covers, side_chance(side, x, y));
  if (fragment.covers == Chance::kNever) return std::nullopt;

  const Plane& q = bounds_.q;
  const double error = bounds_.pixel_error;
  const double least_q = q.at(x, y) - error * q.slope();
  // Otherwise the card is seen edge-on, and may show any part of itself at any depth.
  if (bounds_.scale > 0 && least_q > 0) {
    const double inverse_q = 1 / q.at(x, y);
    const double reach = error / least_q;
    const auto coordinate = [&](const Plane& plane) {
      const double value = plane.at(x, y) * inverse_q;
      return Range::around(value, Plane{plane - q * value}.slope() * reach);
    };
    fragment.u = coordinate(bounds_.u);
    fragment.v = coordinate(bounds_.v);
    fragment.nearness = Range::around(bounds_.nearness.at(x, y), error * bounds_.nearness.slope());
    const double per_unit =
        tolerances_.model.view.projection.perspective ? squared(fragment.nearness.high) : 1;
    // Clip depth is rounded at the corners, where w may be far greater than here.
    const double depth_error =
        tolerances_.depth_error * std::max(bounds_.greatest_w * fragment.nearness.high, 1.0);
    fragment.nearness = fragment.nearness.widened(bounds_.corner_error * per_unit + depth_error);
  }
  const Range& clip = tolerances_.clip;
  if (!fragment.nearness.overlaps(clip)) return std::nullopt;
  if (fragment.nearness.low <= clip.low || fragment.nearness.high >= clip.high)
    fragment.covers = Chance::kMaybe;

  skew_ = quad_skew_;
  if (!layer_.fill.cutout) return fragment;
  in_mesh_ = mesh_chance(fragment);
  // Whether a lossless mesh may be used depends on the level of detail, so `shade` settles it.
  if (layer_.fill.cutout->deepest_level) return fragment;
  fragment.covers = std::min(fragment.covers, in_mesh_);
  return in_mesh_ == Chance::kNever ? std::nullopt : std::optional(fragment);
}

/// A device takes differences between the pixels of a 2x2 block, which are the derivatives somewhere within
/// one pixel.
Range IntervalCard::lod_of(int x, int y, const raster::Placement& image) const {
  const Plane& q = bounds_.q;
  const double reach = 1 + bounds_.pixel_error;
  const Range q_range = Range::around(q.at(x, y), reach * q.slope());
  const double skew_sum = skew_[0] + skew_[1];
  if (q_range.low <= 0 || skew_sum >= 1) return kAnywhere;

  const Range factor{1 / squared(q_range.high), 1 / squared(q_range.low)};
  const Precision& precision = tolerances_.precision;
  // In texels, along x and along y.
  const auto steps = [&](const Plane& plane, double texels) {
    const double bend = reach * std::abs(plane.x * q.y - plane.y * q.x);
    const auto step = [&](double of_plane, double of_q) {
      const double middle = std::abs(of_plane * q.at(x, y) - of_q * plane.at(x, y));
      return Range{(middle - bend) * factor.low * texels, (middle + bend) * factor.high * texels};
    };
    const std::array<Range, 2> exact{step(plane.x, q.x), step(plane.y, q.y)};
    const double both = (exact[0].high + exact[1].high) / (1 - skew_sum);
    const double rounding = precision.float_error * texels;
    return std::array{exact[0].widened(skew_[0] * both + rounding).clamped(0, kInfinity),
                      exact[1].widened(skew_[1] * both + rounding).clamped(0, kInfinity)};
  };
  const auto [u_x, u_y] = steps(bounds_.u, image.width);
  const auto [v_x, v_y] = steps(bounds_.v, image.height);
  Range length_squared{
      std::max(squared(u_x.low) + squared(v_x.low), squared(u_y.low) + squared(v_y.low)),
      std::max(squared(u_x.high) + squared(v_x.high), squared(u_y.high) + squared(v_y.high))};
  if (precision.lod_by_ellipse) {
    // The long axis is the Jacobian's largest singular value. It grows with each derivative's length, and
    // with their dot product, in which the terms of u and v may cancel.
    const auto product = [&](const Plane& plane, const Range& along_x, const Range& along_y) {
      const auto numerator = [&](double of_plane, double of_q) {
        return of_plane * q.at(x, y) - of_q * plane.at(x, y);
      };
      const Range size{along_x.low * along_y.low, along_x.high * along_y.high};
      if (size.low == 0) return Range{-size.high, size.high};
      return numerator(plane.x, q.x) * numerator(plane.y, q.y) > 0 ? size : Range{-size.high, -size.low};
    };
    const Range of_u = product(bounds_.u, u_x, u_y);
    const Range of_v = product(bounds_.v, v_x, v_y);
    const double shear = std::max(of_u.high + of_v.high, -(of_u.low + of_v.low));
    const double along_x = squared(u_x.high) + squared(v_x.high);
    const double along_y = squared(u_y.high) + squared(v_y.high);
    length_squared.high =
        (along_x + along_y) / 2 + std::sqrt(squared((along_x - along_y) / 2) + squared(shear));
  }
  if (precision.lod_estimated) {
    // The upper bounds are OpenGL ES 3.0's and Vulkan's.
    length_squared = {squared(std::max({u_x.low, u_y.low, v_x.low, v_y.low})),
                      std::max(squared(std::max(u_x.high, u_y.high) + std::max(v_x.high, v_y.high)),
                               2 * squared(std::max(u_x.high + v_x.high, u_y.high + v_y.high)))};
  }
  return {std::log2(static_cast<float>(length_squared.low)) / 2,
          std::log2(static_cast<float>(length_squared.high)) / 2};
}

Range IntervalCard::level_of(int x, int y, int image) const {
  if (layer_.fill.filter != Filter::kTrilinear) return {};
  const Range lod = layer_.fill.fixed_lod ? Range() : lod_of(x, y, layer_.images[image]);
  return Range{lod.low + layer_.fill.lod_offset, lod.high + layer_.fill.lod_offset}.widened(
      tolerances_.precision.lod_error);
}

Lookup IntervalCard::lookup_of(const Fragment& fragment, int image, const Range& level) const {
  const raster::Placement& placement = layer_.images[image];
  const raster::MipChain& levels = layer_.textures->textures[placement.texture];
  const Precision& precision = tolerances_.precision;
  const auto texels = [&](const std::array<double, 3>& axis, int side) {
    const Range& along = axis[1] != 0 ? fragment.u : fragment.v;
    const double factor = axis[1] * placement.width + axis[2] * placement.height;
    const double from = axis[0] + factor * along.low;
    const double to = axis[0] + factor * along.high;
    return Range{std::min(from, to), std::max(from, to)}.widened(precision.float_error * side);
  };
  return {&levels, texels(placement.s, levels[0].width()), texels(placement.t, levels[0].height()),
          level.clamped(0, static_cast<double>(levels.size() - 1)), layer_.fill.filter == Filter::kNearest};
}

IntervalCard::Samples IntervalCard::samples_of(Lookup lookup, int image) const {
  const bool linear = tolerances_.model.conventions.linear_color;
  Samples samples{sample_range(lookup, tolerances_.precision, linear && !layer_.decodes_after_filtering), {}};
  for (std::size_t k = 0; k < 3 && linear && layer_.decodes_after_filtering; ++k) {
    for (Rgba* end : {&samples.color.low, &samples.color.high}) (*end)[k] = golden::srgb_to_linear((*end)[k]);
  }
  if (layer_.textures->normals.empty()) return samples;
  lookup.levels = &layer_.textures->normals[layer_.images[image].texture];
  samples.normal = sample_range(lookup, tolerances_.precision, false);
  return samples;
}

IntervalCard::Samples IntervalCard::faded_samples(int x, int y, Fragment& fragment) const {
  const int count = layer_.shape.image_count;
  const auto first = static_cast<std::int64_t>(std::floor(fade_place_->low));
  Samples range;
  for (std::int64_t place = first; place <= std::min<double>(fade_place_->high, first + count); ++place) {
    const auto before = static_cast<int>((place % count + count) % count);
    const int after = (before + 1) % count;
    // Images of different sizes may each have their own level of detail, or share the nearer one's.
    const Range level = level_of(x, y, before).hull(level_of(x, y, after));
    const Lookup lookup = lookup_of(fragment, before, level);
    fragment.lod = fragment.lod.hull(lookup.lod);
    const Samples from = samples_of(lookup, before);
    const Samples to = samples_of(lookup_of(fragment, after, level), after);
    for (const double end : {fade_place_->low, fade_place_->high}) {
      const auto weight = static_cast<float>(std::clamp(end - static_cast<double>(place), 0.0, 1.0));
      const auto mixed = [share = layer_.swaps_fade_weights ? 1 - weight : weight](const ColorRange& a,
                                                                                   const ColorRange& b) {
        return ColorRange{mix(a.low, b.low, share), mix(a.high, b.high, share)};
      };
      range.color.include(mixed(from.color, to.color));
      range.normal.include(mixed(from.normal, to.normal));
    }
  }
  return range;
}

void IntervalCard::shade(int x, int y, Fragment& fragment, bool thorough) const {
  const Precision& precision = tolerances_.precision;
  const bool blended = layer_.fill.blended();
  const double cutoff = 255 * layer_.fill.cutoff;
  const double least_alpha = blended ? 1 : cutoff / std::max(tint_[3], 1e-3F) - 1;
  // An opaque tint multiplies exactly.
  const double rounding = tint_[3] == 1 ? 0 : 1e-6;
  fragment.may_fold = skew_[0] + skew_[1] >= 1;
  fragment.lod = {kInfinity, -kInfinity};
  Samples samples = fade_place_ ? faded_samples(x, y, fragment) : Samples();
  for (int k = 0; k < image_count && !fade_place_; ++k) {
    const int image = (first_image + k) % layer_.shape.image_count;
    const Lookup lookup = lookup_of(fragment, image, level_of(x, y, image));
    fragment.lod = fragment.lod.hull(lookup.lod);
    if (!thorough && image_count == 1 && !may_reach_alpha(lookup, precision, least_alpha)) return;
    const Samples own = samples_of(lookup, image);
    samples.color.include(own.color);
    samples.normal.include(own.normal);
  }
  fragment.color = recolor_ ? (*recolor_)(samples.color) : samples.color;
  fragment.color = {fragment.color.low * tint_, fragment.color.high * tint_};
  if (shading_) fragment.color = (*shading_)(fragment.color, samples.normal, fragment.nearness);
  const Range alpha{fragment.color.low[3] * (1 - rounding), fragment.color.high[3] * (1 + rounding)};
  const auto shows = [&](double level) { return blended ? level > 0 : level >= cutoff; };
  fragment.shows = shows(alpha.low) ? Chance::kCertain : shows(alpha.high) ? Chance::kMaybe : Chance::kNever;

  const auto& cutout = layer_.fill.cutout;
  if (cutout && cutout->deepest_level && in_mesh_ != Chance::kCertain &&
      fragment.lod.low <= *cutout->deepest_level)
    fragment.covers = Chance::kMaybe;
}

}  // namespace placard::envelope
