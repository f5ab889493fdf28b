#include "billboard/cutout/mask.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "base/checks.h"
#include "billboard/prepare/materials.h"
#include "billboard/prepare/textures.h"
#include "billboard/scene/validate.h"

namespace placard::cutout {
namespace {

/// At this height in texels, and a little below, a billboard is too small for a cutout to pay.
constexpr double kSmallHeight = 32;
/// A side may intrude this far into a cell, as a share of it. Rounding a mesh's vertices moves its sides by
/// less, and the marked cells have a wider margin.
constexpr double kGrace = 0.012;

int default_max_lod(const Asset& asset) {
  const double height = billboard::placement_of(asset.images[0], *asset.texture).height;
  return std::max(std::ilogb(height / kSmallHeight * std::sqrt(2.0)), 0);
}

/// Chooses the mask's side, with a few cells to a texel. A power of two would make a column's cells compete
/// for one set of the cache.
int side_for(const raster::Atlas& atlas) {
  float texels = 0;
  for (const auto* axes : {&atlas.s_axes(), &atlas.t_axes()}) {
    for (const raster::Atlas::Axis& axis : *axes) texels = std::max(texels, axis.high() - axis.low());
  }
  return texels > 512 ? 1000 : texels > 32 ? 500 : 250;
}

}  // namespace

Visibility::Visibility(const Asset& asset, const CutoutUse& use, const base::Workers& workers) {
  billboard::validate(asset);
  record_ = {use.cutoff.value_or(asset.cutoff), use.alpha, asset.prepare,
             use.max_lod.value_or(default_max_lod(asset))};
  check_range("cutoff", record_.cutoff, 0, 1);
  check_range("max_lod", record_.max_lod, 0, billboard::kDeepestLod);
  const Layer layer{.asset = {std::shared_ptr<void>(), &asset},
                    .filter = record_.max_lod > 0 ? Filter::kTrilinear : Filter::kBilinear,
                    .alpha = use.alpha,
                    .cutoff = record_.cutoff};
  filtered_ = billboard::fill_settings_of(layer, Geometry::kQuad);
  filtered_.atlas = std::make_shared<raster::Atlas>(
      billboard::prepare_textures(billboard::TextureNeeds::of(layer), workers));
  nearest_ = filtered_;
  nearest_.filter = Filter::kNearest;
  side_ = side_for(*filtered_.atlas);
}

int Visibility::deepest_level() const {
  return std::min(record_.max_lod, filtered_.atlas->level_count() - 1);
}

void Visibility::mark_level(std::size_t image, int level, Mask& mask) const {
  Mask marks = raster::mark_showing(filtered_, image, level, side_, side_);
  if (level == 0)
    marks = raster::merged(std::move(marks), raster::mark_showing(nearest_, image, 0, side_, side_));
  // The marks run along s and t, from low to high.
  const raster::Atlas::Axis& s = filtered_.atlas->s_axes()[image];
  for (int j = 0; j < side_ && s.per_u + s.per_v < 0; ++j) std::reverse(marks.row(j), marks.row(j) + side_);
  for (int j = 0; j < side_ && s.per_u == 0; ++j) {
    for (int i = 0; i < j; ++i) std::swap(marks.row(j)[i], marks.row(i)[j]);
  }
  mask = raster::merged(std::move(mask), marks);
}

void Visibility::mark(std::size_t image, Mask& mask) const {
  for (int level = 0; level <= deepest_level(); ++level) mark_level(image, level, mask);
}

std::optional<int> Visibility::covered_level(const Asset& asset) const {
  int first_lossy = deepest_level() + 1;
  Mask inside = blank();
  for (std::size_t image = 0; image < asset.images.size() && first_lossy > 0; ++image) {
    if (image == 0 || !asset.meshes.empty())
      inside = cells_inside(billboard::raster_mesh(asset.mesh_of(image)), side_);
    Mask needed = blank();
    for (int level = 0; level < first_lossy; ++level) {
      mark_level(image, level, needed);
      if (!is_within(needed, inside)) first_lossy = level;
    }
  }
  if (first_lossy == 0) return std::nullopt;
  return first_lossy > deepest_level() ? record_.max_lod : first_lossy - 1;
}

Mask cells_inside(const raster::Mesh& mesh, int side) {
  Mask inside{side, side};
  std::vector<int> winding(side + 1);
  for (int j = 0; j < side; ++j) {
    std::fill(winding.begin(), winding.end(), 0);
    std::vector<std::array<int, 2>> crossed;
    for (const raster::OutlineEdge& edge : mesh.outline) {
      const double bottom = std::max(double{edge.low[1]} * side, j + kGrace);
      const double top = std::min(double{edge.high[1]} * side, j + 1 - kGrace);
      if (bottom > top) continue;
      const auto column_at = [&](double row) {
        return double{edge.low[0]} * side + (row - double{edge.low[1]} * side) * edge.slope;
      };
      const double from = column_at(bottom);
      const double to = edge.low[1] == edge.high[1] ? double{edge.high[0]} * side : column_at(top);
      const auto cell = [&](double column) {
        return std::clamp(static_cast<int>(std::floor(column)), 0, side);
      };
      crossed.push_back({cell(std::min(from, to) + kGrace), cell(std::max(from, to) - kGrace + 1)});
      if (bottom < j + 0.5 && top >= j + 0.5) winding[cell(column_at(j + 0.5) + 0.5)] += edge.winding;
    }
    std::partial_sum(winding.begin(), winding.end(), winding.begin());
    std::transform(winding.begin(), winding.end() - 1, inside.row(j),
                   [](int count) { return count > 0 ? 1 : 0; });
    for (const auto [first, end] : crossed)
      std::fill(inside.row(j) + first, inside.row(j) + std::max(first, end), 0);
  }
  return inside;
}

bool is_within(const Mask& part, const Mask& whole) {
  return std::equal(part.cells.begin(), part.cells.end(), whole.cells.begin(), std::less_equal());
}

double share_marked(const Mask& mask) {
  return std::accumulate(mask.cells.begin(), mask.cells.end(), 0) / static_cast<double>(mask.cells.size());
}

}  // namespace placard::cutout
