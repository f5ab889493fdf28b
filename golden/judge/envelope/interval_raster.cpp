// A device that moves a triangle's corners by up to some error shows at each pixel what the exact triangle
// has within that error of it. So every quantity here is a range over a small box around the pixel.

#include "golden/judge/envelope/interval_raster.h"

#include <Eigen/Eigenvalues>

#include "base/vectors.h"

namespace placard::envelope {
namespace {

constexpr Range kAnywhere{-1e6, 1e6};
/// A footprint less oblong than this has no long axis but its derivatives.
constexpr double kRoundFootprint = 1.05;

/// A device may split the quad along either diagonal. The third is also a mesh's triangle.
constexpr std::array<raster::MeshTriangle, 4> kHalves{{{{{0, 0}, {1, 0}, {1, 1}}},
                                                       {{{0, 0}, {1, 1}, {0, 1}}},
                                                       {{{0, 0}, {1, 0}, {0, 1}}},
                                                       {{{1, 0}, {1, 1}, {0, 1}}}}};

double squared(double value) { return value * value; }

}  // namespace

IntervalRaster::IntervalRaster(const CardBounds& bounds, const Tolerances& tolerances)
    : bounds_(bounds),
      tolerances_(tolerances),
      sides_{{bounds.u, bounds.v, {bounds.q - bounds.u}, {bounds.q - bounds.v}}} {
  if (bounds.is_triangle) {
    sides_[2] = sides_[3] = plane_of(1, -1, -1);
    own_skew_ = skew_of(kHalves[2]);
    return;
  }
  for (const raster::MeshTriangle& half : kHalves) own_skew_ = greater(own_skew_, skew_of(half));
}

Skew IntervalRaster::skew_of(const raster::MeshTriangle& triangle) const {
  const golden::Card& card = bounds_.card;
  const double size = std::abs(twice_area(triangle)) * bounds_.scale;
  if (size == 0) return {kInfinity, kInfinity};
  Skew skew{};
  for (std::size_t k = 0; k < 3; ++k) {
    // This is the gradient of corner k's weight on the screen, from the edge function of the opposite side.
    const auto [u, v] = triangle[k];
    const double w = tolerances_.model.view.projection.perspective
                         ? card.corner.z + u * card.across.z + v * card.upward.z
                         : 1;
    const raster::MeshPoint& from = triangle[(k + 1) % 3];
    const raster::MeshPoint& to = triangle[(k + 2) % 3];
    const double along_u = double{to[0]} - from[0];
    const double along_v = double{to[1]} - from[1];
    const Plane side = plane_of(from[0] * along_v - from[1] * along_u, -along_v, along_u);
    skew[0] += std::abs(side.x * w);
    skew[1] += std::abs(side.y * w);
  }
  return {skew[0] * bounds_.jitter / size, skew[1] * bounds_.jitter / size};
}

std::optional<Fragment> IntervalRaster::cover(int x, int y) {
  const SamplePattern& pattern = tolerances_.pattern;
  Fragment fragment{pattern.all, bounds_.may_vanish ? 0 : pattern.all, {-kInfinity, kInfinity}};
  const double reach = bounds_.pixel_error + pattern.reach;
  for (const Plane& side : sides_) {
    const double value = side.at(x, y);
    if (value > reach * side.slope()) continue;
    if (value < -reach * side.slope()) return std::nullopt;
    const double margin = bounds_.pixel_error * side.slope();
    for (std::size_t k = 0; k < pattern.points.size(); ++k) {
      const double there = value + side.x * pattern.points[k][0] + side.y * pattern.points[k][1];
      if (there <= margin) fragment.must_cover &= ~(1U << k);
      if (there < -margin) fragment.may_cover &= ~(1U << k);
    }
  }
  if (fragment.may_cover == 0) return std::nullopt;
  move_to(x, y);

  // Otherwise the card is seen edge-on, and may show any part of itself at any depth.
  if (bounds_.scale > 0 && bounds_.q.at(x, y) > bounds_.pixel_error * bounds_.q.slope()) {
    fragment.nearness = Range::around(bounds_.nearness.at(x, y), reach * bounds_.nearness.slope());
    const double per_unit =
        tolerances_.model.view.projection.perspective ? squared(fragment.nearness.high) : 1;
    // Clip depth is rounded at the corners, where w may be far greater than here.
    const double depth_error =
        tolerances_.depth_error * std::max(bounds_.greatest_w * fragment.nearness.high, 1.0);
    fragment.nearness = fragment.nearness.widened(bounds_.corner_error * per_unit + depth_error);
  }
  const Range& clip = tolerances_.clip;
  if (!fragment.nearness.overlaps(clip)) return std::nullopt;
  if (fragment.nearness.low <= clip.low || fragment.nearness.high >= clip.high) fragment.must_cover = 0;
  return fragment;
}

std::array<Range, 2> IntervalRaster::ranges_near(const Plane& first, const Plane& second,
                                                 const std::array<double, 2>& point, double reach) const {
  const Plane& q = bounds_.q;
  const double x = x_ + point[0];
  const double y = y_ + point[1];
  const double error = bounds_.pixel_error + reach;
  const double least_q = q.at(x, y) - error * q.slope();
  if (bounds_.scale == 0 || !(least_q > 0)) return {kAnywhere, kAnywhere};
  const Eigen::Array2d shares = Eigen::Array2d{1, error} / Eigen::Array2d{q.at(x, y), least_q};
  const auto range = [&](const Plane& plane) {
    const double value = plane.at(x, y) * shares[0];
    return Range::around(value, Plane{plane - q * value}.slope() * shares[1]);
  };
  return {range(first), range(second)};
}

std::array<Range, 2> IntervalRaster::interpolated(const Plane& first, const Plane& second) const {
  // A triangle that covers only a sample carries its values on to the centre, with the error of its
  // gradients.
  const double reach = tolerances_.pattern.reach;
  if (reach == 0) return ranges_near(first, second, {}, 0);
  const double skew = skew_[0] + skew_[1];
  return skew < 1 ? ranges_near(first, second, {}, reach * skew / (1 - skew))
                  : std::array{kAnywhere, kAnywhere};
}

/// A device takes differences between the pixels of a 2x2 block, which are the derivatives somewhere within
/// one pixel.
std::optional<IntervalRaster::Jacobian> IntervalRaster::jacobian_of(const TexturePlanes& planes) const {
  const Plane& q = bounds_.q;
  const double reach = 1 + bounds_.pixel_error;
  const double q_here = q.at(x_, y_);
  const Range q_range = Range::around(q_here, reach * q.slope());
  if (q_range.low <= 0 || may_fold()) return std::nullopt;

  const Eigen::Array2d per_x{planes.s.x, planes.t.x};
  const Eigen::Array2d per_y{planes.s.y, planes.t.y};
  const Eigen::Array2d here{planes.s.at(x_, y_), planes.t.at(x_, y_)};
  Eigen::Array22d numerators;
  numerators << per_x * q_here - here * q.x, per_y * q_here - here * q.y;
  const Eigen::Array2d bend = reach * (per_x * q.y - per_y * q.x).abs();
  const Eigen::Array22d least = (numerators.abs().colwise() - bend) * (1 / squared(q_range.high));
  const Eigen::Array22d most = (numerators.abs().colwise() + bend) * (1 / squared(q_range.low));

  const Eigen::Array2d both = most.rowwise().sum() * (1 / (1 - skew_[0] - skew_[1]));
  const Eigen::Array2d rounding = tolerances_.precision.float_error * Eigen::Array2d(planes.span.data());
  Eigen::Array22d error;
  error << both * skew_[0] + rounding, both * skew_[1] + rounding;
  return Jacobian{numerators * (1 / squared(q_here)), (least - error).max(0), most + error};
}

Range IntervalRaster::isotropic_level(const Jacobian& jacobian) const {
  const auto& [exact, least, most] = jacobian;
  const Precision& precision = tolerances_.precision;
  const Eigen::Array2d lengths = most.square().colwise().sum();
  Range length_squared{least.square().colwise().sum().maxCoeff(), lengths.maxCoeff()};
  if (precision.lod_estimated) {
    // The upper bounds are OpenGL ES 3.0's and Vulkan's.
    length_squared = {squared(least.maxCoeff()), std::max(squared(most.rowwise().maxCoeff().sum()),
                                                          2 * squared(most.colwise().sum().maxCoeff()))};
  } else if (precision.lod_by_ellipse) {
    // The long axis is the Jacobian's largest singular value. It grows with each derivative's length, and
    // with their dot product, in which the terms of s and t may cancel.
    Range shear;
    for (const int row : {0, 1}) {
      const Range size{least(row, 0) * least(row, 1), most(row, 0) * most(row, 1)};
      shear += size.low == 0                       ? Range{-size.high, size.high}
               : exact(row, 0) * exact(row, 1) > 0 ? size
                                                   : Range{-size.high, -size.low};
    }
    length_squared.high = lengths.mean() + std::sqrt(squared((lengths[0] - lengths[1]) / 2) +
                                                     squared(std::max(shear.high, -shear.low)));
  }
  return {std::log2(static_cast<float>(length_squared.low)) / 2,
          std::log2(static_cast<float>(length_squared.high)) / 2};
}

double IntervalRaster::add_taps(const Jacobian& jacobian, Lookup& lookup) const {
  const auto& [exact, least, most] = jacobian;
  // No singular value moves by more than the norm of the matrix's error.
  const double error = (most - exact.array().abs()).max(exact.array().abs() - least).matrix().norm();
  Eigen::SelfAdjointEigenSolver<Eigen::Matrix2d> ellipse;
  ellipse.computeDirect(exact * exact.transpose());
  const Eigen::Array2d axes = ellipse.eigenvalues().array().max(0).sqrt();
  const double shortest = std::max(axes[0] - error, 1e-30);
  const double most_taps = tolerances_.model.state.anisotropy;
  // Hardware takes an even number of taps, each in the middle of its share of the axis.
  const double taps = std::min(2 * std::ceil((axes[1] + error) / shortest / 2), most_taps);
  const double extent = (1 - 1 / std::max(taps, 2.0)) / 2;

  // Devices differ in which derivative they take for the longer.
  lookup.tap_axes = {exact.col(0) * extent, exact.col(1) * extent,
                     ellipse.eigenvectors().col(1) * axes[1] * extent};
  const auto is_long_axis = [&](const Eigen::Vector2d& axis) {
    return std::min((lookup.tap_axes[2] - axis).norm(), (lookup.tap_axes[2] + axis).norm()) <= error;
  };
  const bool has_own_axis = axes[1] > kRoundFootprint * axes[0] && !is_long_axis(lookup.tap_axes[0]) &&
                            !is_long_axis(lookup.tap_axes[1]);
  lookup.tap_axis_count = has_own_axis ? 3 : 2;
  lookup.s = lookup.s.widened(2 * error * extent);
  lookup.t = lookup.t.widened(2 * error * extent);
  return std::log2(std::max(shortest, least.matrix().colwise().norm().maxCoeff() / most_taps));
}

Range IntervalRaster::level_of(const TexturePlanes& planes, const raster::Material& fill,
                               Lookup& lookup) const {
  if (fill.filter != Filter::kTrilinear) return {};
  Range lod;
  if (!fill.fixed_lod) {
    const std::optional<Jacobian> jacobian = jacobian_of(planes);
    lod = jacobian ? isotropic_level(*jacobian) : kAnywhere;
    if (tolerances_.model.state.anisotropy > 1) {
      if (jacobian) lod.low = std::min(lod.low, add_taps(*jacobian, lookup));
      if (!jacobian) lookup.s = lookup.t = kAnywhere;
    }
  }
  return lod.shifted(fill.lod_offset).widened(tolerances_.precision.lod_error);
}

[[gnu::flatten]] void IntervalRaster::aim(const TexturePlanes& planes, const raster::Material& fill,
                                          Lookup& lookup) const {
  const Image& base = lookup.low->front();
  const double rounding = tolerances_.precision.float_error;
  const auto [s, t] = interpolated(planes.s, planes.t);
  lookup.s = s.widened(rounding * std::max<double>(base.width(), planes.span[0]));
  lookup.t = t.widened(rounding * std::max<double>(base.height(), planes.span[1]));
  lookup.nearest = fill.filter == Filter::kNearest;
  lookup.lod = level_of(planes, fill, lookup).clamped(0, static_cast<double>(lookup.low->size() - 1));
}

}  // namespace placard::envelope
