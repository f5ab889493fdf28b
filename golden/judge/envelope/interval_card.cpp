#include "golden/judge/envelope/interval_card.h"

#include <cmath>
#include <numbers>

#include "base/vectors.h"

namespace placard::envelope {
namespace {

/// A fade's weight may have 8 bits.
constexpr double kFadeError = 1.0 / 400;

Rgba with_alpha(Rgba color, float alpha) {
  color[3] = alpha;
  return color;
}

ColorRange times_alpha(const ColorRange& color) {
  return {with_alpha(color.low * (color.low[3] / 255), color.low[3]),
          with_alpha(color.high * (color.high[3] / 255), color.high[3])};
}

ColorRange over_alpha(const ColorRange& color) {
  const auto divided = [](const Rgba& levels, float alpha) {
    return with_alpha((levels * (255 / std::max(alpha, 1e-6F))).min(255), levels[3]);
  };
  return {divided(color.low, color.high[3]), divided(color.high, color.low[3])};
}

Range in_half_precision(const Range& texels, double side) {
  const auto rounded = [&](double texel) {
    return side * static_cast<float>(Eigen::half(static_cast<float>(std::clamp(texel / side, -2.0, 2.0))));
  };
  return {rounded(texels.low), rounded(texels.high)};
}

}  // namespace

IntervalCard::IntervalCard(BillboardId id, const golden::Card& card, const Tolerances& tolerances)
    : first_image(card.image),
      tolerances_(tolerances),
      state_(tolerances.model.state),
      layer_(tolerances.model.layers[id.layer]),
      texels_(tolerances.layer_texels[id.layer]),
      instance_(tolerances.model.instance(id)),
      bounds_(card, instance_, layer_, tolerances),
      raster_(bounds_, tolerances),
      tint_(levels_of(instance_.tint, state_.filters_light() && !layer_.mistakes.tints_undecoded) / 255) {
  tint_ = layer_.mistakes.tints_twice.select(tint_.square(), tint_);
  tint_[3] *= layer_.mistakes.opacity;
  const AlphaMode mode = layer_.fill.alpha;
  least_alpha_ =
      state_.covers_by_alpha(mode) ? 1
      : mode == AlphaMode::kTest
          ? 255 * layer_.fill.cutoff / (layer_.mistakes.tints_after_test ? 1 : std::max(tint_[3], 1e-3F)) - 1
      : state_.writes_depth(mode) || layer_.mistakes.extra_premultiplications < 0 ? 0
                                                                                  : 1;
  if (instance_.image == Instance::kImageByView && layer_.shape.selects_by_view()) find_images(instance_);
  if (layer_.source->asset->recolors())
    recolor_.emplace(*layer_.source->asset, instance_.position, tolerances.precision, state_.filters_light());
  if (tolerances.model.scene->light || tolerances.model.scene->fog)
    shading_.emplace(bounds_, layer_, tolerances.model, tolerances.precision);
  first_planes_ = planes_of(first_image);
  is_plain_ = !recolor_ && !shading_ && !state_.premultiplied_textures &&
              state_.filter_space == state_.blend_space && !layer_.mistakes.curve &&
              layer_.mistakes.extra_premultiplications == 0 && tint_[3] <= 1;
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
  if (layer_.fill.cross_fades) fade_place_ = index.shifted(-0.5).widened(kFadeError);
  if (std::floor(index.low) == std::floor(index.high)) return;
  first_image = static_cast<int>(std::floor(index.low) - count * std::floor(index.low / count));
  image_count = static_cast<int>(std::min<double>(std::floor(index.high) - std::floor(index.low) + 1, count));
}

Chance IntervalCard::mesh_chance(const std::array<double, 2>& point, double reach) {
  const auto [u, v] = raster_.ranges_near(bounds_.u, bounds_.v, point, reach);
  const raster::Cutout& cutout = *layer_.fill.cutout;
  std::optional<Chance> agreed;
  std::size_t first_skew = 0;
  for (int k = 0; k < (cutout.meshes.size() == 1 ? 1 : image_count); ++k) {
    const std::size_t mesh = cutout.meshes.size() == 1 ? 0 : (first_image + k) % layer_.shape.image_count;
    const std::vector<raster::MeshTriangle>& triangles = cutout.meshes[mesh].triangles;
    mesh_skews_.resize(std::max(mesh_skews_.size(), first_skew + triangles.size()));
    const Chance chance = (*layer_.meshes)[mesh].covers(u, v, [&](std::size_t triangle) {
      std::optional<Skew>& skew = mesh_skews_[first_skew + triangle];
      if (!skew) skew = raster_.skew_of(triangles[triangle]);
      raster_.allow_skew(*skew);
    });
    first_skew += triangles.size();
    agreed = chance == agreed.value_or(chance) ? chance : Chance::kMaybe;
  }
  return *agreed;
}

std::array<PointMask, 2> IntervalCard::mesh_coverage(PointMask candidates) {
  const SamplePattern& pattern = tolerances_.pattern;
  std::array<PointMask, 2> masks{};
  const auto add = [&](Chance chance, PointMask points) {
    masks[0] |= chance != Chance::kNever ? points : 0;
    masks[1] |= chance == Chance::kCertain ? points : 0;
  };
  const Chance whole = mesh_chance({}, pattern.reach);
  if (whole != Chance::kMaybe || pattern.reach == 0) {
    add(whole, candidates);
    return masks;
  }
  for (std::size_t k = 0; k < pattern.points.size(); ++k) {
    if ((candidates >> k & 1) != 0) add(mesh_chance(pattern.points[k], 0), 1U << k);
  }
  return masks;
}

std::optional<Fragment> IntervalCard::cover(int x, int y) {
  std::optional<Fragment> fragment = raster_.cover(x, y);
  if (fragment && layer_.mistakes.skips_depth_test) fragment->nearness = {kInfinity, kInfinity};
  return fragment;
}

TexturePlanes IntervalCard::planes_of(int image) const {
  const raster::Placement& placement = layer_.images[image];
  const auto plane = [&](const std::array<double, 3>& axis) {
    return raster_.plane_of(axis[0], axis[1] * placement.width, axis[2] * placement.height);
  };
  const bool rotated = placement.s[1] == 0;
  return {plane(placement.s),
          plane(placement.t),
          {rotated ? placement.height : placement.width, rotated ? placement.width : placement.height}};
}

Lookup IntervalCard::lookup_of(int image) const {
  const int texture = layer_.images[image].texture;
  Lookup lookup{&texels_.low->textures[texture], &texels_.high->textures[texture], {}, {}, {}};
  if (image == first_image) {
    raster_.aim(first_planes_, layer_.fill, lookup);
  } else {
    raster_.aim(planes_of(image), layer_.fill, lookup);
  }

  const Mistakes& mistakes = layer_.mistakes;
  lookup.wrap = {mistakes.wrap, mistakes.wrap};
  lookup.nearest = lookup.nearest || mistakes.nearest[lookup.lod.low > 0 ? 1 : 0];
  if (mistakes.nearest_level) lookup.lod = {std::round(lookup.lod.low), std::round(lookup.lod.high)};
  if (mistakes.half_precision) {
    lookup.s = in_half_precision(lookup.s, lookup.low->front().width());
    lookup.t = in_half_precision(lookup.t, lookup.low->front().height());
  }
  return lookup;
}

IntervalCard::Samples IntervalCard::samples_of(const Lookup& lookup, int image) const {
  const Decoding decoding = state_.filters_light() ? layer_.mistakes.decoding : Decoding::kNever;
  Samples samples{sample_range(lookup, tolerances_.precision, decoding == Decoding::kBeforeFiltering), {}};
  if (decoding == Decoding::kAfterFiltering) samples.color = samples.color.through(decoded);
  if (layer_.textures->normals.empty()) return samples;
  Lookup of_normals = lookup;
  of_normals.low = &texels_.low->normals[layer_.images[image].texture];
  of_normals.high = &texels_.high->normals[layer_.images[image].texture];
  samples.normal = sample_range(of_normals, tolerances_.precision, false);
  return samples;
}

IntervalCard::Samples IntervalCard::faded_samples(Fragment& fragment) const {
  const int count = layer_.shape.image_count;
  const auto first = static_cast<std::int64_t>(std::floor(fade_place_->low));
  Samples range;
  for (std::int64_t place = first; place <= std::min<double>(fade_place_->high, first + count); ++place) {
    const auto before = static_cast<int>((place % count + count) % count);
    const int after = (before + 1) % count;
    // Images of different sizes may each have their own level of detail, or share the nearer one's.
    std::array lookups{lookup_of(before), lookup_of(after)};
    const Range level = lookups[0].lod.hull(lookups[1].lod);
    for (Lookup& lookup : lookups) lookup.lod = level.clamped(0, static_cast<double>(lookup.low->size() - 1));
    fragment.lod = fragment.lod.hull(lookups[0].lod);
    const Samples from = samples_of(lookups[0], before);
    const Samples to = samples_of(lookups[1], after);
    for (const double end : {fade_place_->low, fade_place_->high}) {
      const auto weight = static_cast<float>(std::clamp(end - static_cast<double>(place), 0.0, 1.0));
      const float share = layer_.mistakes.swaps_fade_weights ? 1 - weight : weight;
      range.color.include(mix(from.color, to.color, share));
      range.normal.include(mix(from.normal, to.normal, share));
    }
  }
  return range;
}

/// The result has the texture's alpha, and is premultiplied by it if the texture is.
ColorRange IntervalCard::shaded(const Samples& samples, const Range& nearness) const {
  const Rgba tint = with_alpha(tint_, 1);
  if (!recolor_ && !shading_) return samples.color * tint;
  ColorRange color = state_.premultiplied_textures ? over_alpha(samples.color) : samples.color;
  color = (recolor_ ? (*recolor_)(color) : color) * tint;
  if (shading_) color = (*shading_)(color, samples.normal, nearness);
  if (!state_.premultiplied_textures) return color;
  return times_alpha(color);
}

void IntervalCard::set_color(const Samples& samples, Fragment& fragment) const {
  if (is_plain_) {
    fragment.color = samples.color * tint_;
    return;
  }
  const Mistakes& mistakes = layer_.mistakes;
  const bool blends = state_.blends(layer_.fill.alpha);
  ColorRange color = shaded(samples, fragment.nearness);
  // An engine may write a tested fragment as it was filtered, or divide it by its alpha first.
  const bool may_divide = state_.premultiplied_textures && !blends;
  if (may_divide) color.include(over_alpha(color));
  color = in_blend_space(color, state_);
  if (may_divide) color.include(over_alpha(in_blend_space(shaded(samples, fragment.nearness), state_)));
  // A shader that decodes its sample itself may tint it before or after.
  if (state_.blends_light() && !state_.filters_light() && !recolor_ && !shading_)
    color.include(samples.color.through(decoded) * with_alpha(light_of(instance_.tint) / 255, 1));

  if (mistakes.curve) {
    color = curved(color, [&](const Rgba& levels) {
      return state_.blends_light() ? decoded(mistakes.curve(encoded(levels))) : mistakes.curve(levels);
    });
  }
  fragment.premultiplied = blends && (state_.premultiplied_textures || mistakes.extra_premultiplications < 0);
  color = color * (fragment.premultiplied && state_.premultiplied_textures ? Rgba::Constant(tint_[3])
                                                                           : Rgba{1, 1, 1, tint_[3]});
  fragment.color = mistakes.extra_premultiplications > 0 ? times_alpha(color) : color;
  fragment.color.low[3] = std::min(fragment.color.low[3], 255.0F);
  fragment.color.high[3] = std::min(fragment.color.high[3], 255.0F);
}

void IntervalCard::test_alpha(Fragment& fragment) const {
  const AlphaMode mode = layer_.fill.alpha;
  // An opaque tint multiplies exactly.
  const double rounding = tint_[3] == 1 ? 0 : 1e-6;
  const Range alpha{fragment.color.low[3] * (1 - rounding), fragment.color.high[3] * (1 + rounding)};
  const double cutoff = 255 * layer_.fill.cutoff * (layer_.mistakes.tints_after_test ? tint_[3] : 1);
  const auto shows = [&](double level) {
    if (mode == AlphaMode::kTest) return level >= cutoff;
    return level >= 255 * layer_.mistakes.blend_cutoff && (level > 0 || least_alpha_ == 0);
  };
  fragment.shows = shows(alpha.low) ? Chance::kCertain : shows(alpha.high) ? Chance::kMaybe : Chance::kNever;
  if (layer_.mistakes.blend_cutoff > 0 && fragment.shows == Chance::kMaybe && mode != AlphaMode::kTest)
    fragment.must_cover = 0;
  if (!state_.covers_by_alpha(mode)) return;

  // An engine may keep the alpha test or drop it, so under the cutoff there may be no sample.
  const double per_level = state_.samples / 255.0;
  const double least = shows(alpha.low) ? std::max(std::ceil(alpha.low * per_level - 1), 0.0) : 0;
  fragment.kept_samples = {static_cast<std::uint8_t>(least),
                           static_cast<std::uint8_t>(alpha.high * per_level + 1)};
  fragment.shows = alpha.low >= 255 ? Chance::kCertain : alpha.high > 0 ? Chance::kMaybe : Chance::kNever;
}

bool IntervalCard::sample(Fragment& fragment, double least_alpha) const {
  fragment.lod = {kInfinity, -kInfinity};
  Samples samples = fade_place_ ? faded_samples(fragment) : Samples();
  for (int k = 0; k < image_count && !fade_place_; ++k) {
    const int image = k == 0 ? first_image : (first_image + k) % layer_.shape.image_count;
    const Lookup lookup = lookup_of(image);
    fragment.lod = fragment.lod.hull(lookup.lod);
    if (least_alpha > 0 && image_count == 1 && !may_reach_alpha(lookup, tolerances_.precision, least_alpha))
      return false;
    const Samples own = samples_of(lookup, image);
    samples.color.include(own.color);
    samples.normal.include(own.normal);
  }
  set_color(samples, fragment);
  return true;
}

[[gnu::flatten]] ColorRange IntervalCard::color_at(int x, int y) {
  raster_.move_to(x, y);
  // Only fog needs the depth.
  std::optional<Fragment> fragment = shading_ ? raster_.cover(x, y) : Fragment();
  if (!fragment || fade_place_ || image_count > 1) return {};
  Lookup lookup = lookup_of(first_image);
  // A device seldom strays past the two levels around the exact one.
  const double finer = std::floor(lookup.lod.middle());
  lookup.lod = lookup.lod.clamped(finer, finer + 1);
  set_color(samples_of(lookup, first_image), *fragment);
  return fragment->color;
}

void IntervalCard::shade(Fragment& fragment, bool thorough) {
  const auto& cutout = layer_.fill.cutout;
  const auto in_mesh = cutout ? mesh_coverage(fragment.may_cover) : std::array{~0U, ~0U};
  // A lossless mesh may give way to the quad, and must below its last level.
  if (cutout && !cutout->deepest_level) fragment.may_cover &= in_mesh[0];
  if (fragment.may_cover == 0 || !sample(fragment, thorough ? 0 : least_alpha_)) return;
  fragment.may_fold = raster_.may_fold();
  if (cutout && fragment.lod.low <= cutout->deepest_level.value_or(std::numeric_limits<int>::max()))
    fragment.must_cover &= in_mesh[1];
  test_alpha(fragment);
}

}  // namespace placard::envelope
