#define HWY_COMPILE_ONLY_SCALAR

#include "raster/occupancy.h"

#include <algorithm>
#include <cmath>

#include "raster/fragment-inl.h"
#include "raster/material.h"

namespace placard::raster {
namespace {

namespace lanes = HWY_NAMESPACE;

// Both margins are several times what the sampler's rounding can reach.
constexpr float kTexelMargin = 1.0F / 64;
constexpr float kAlphaMargin = 0.25F;

int choose_side_bits(const Atlas& atlas) {
  float largest = 0;
  for (const Atlas::Mapping& image : atlas.images()) largest = std::max({largest, image.width, image.height});
  const std::size_t grids = atlas.images().size() * atlas.level_count();
  constexpr std::size_t kCellBudget = std::size_t{1} << 22;
  int bits = 6;
  while (bits > 2 && (static_cast<float>(1 << bits) > 4 * largest || grids << 2 * bits > kCellBudget)) --bits;
  return bits;
}

/// A stretch of one texture axis, in texels with their centres at whole numbers.
struct Stretch {
  float low, high;
};

/// The stretch that each cell reads, along the texture axis with the given mapping.
std::vector<Stretch> cell_stretches(const Atlas::Mapping& image, const std::array<float, 3>& axis,
                                    float scale, int last_texel, int side, float margin) {
  const float extent = axis[1] * image.width + axis[2] * image.height;
  const auto texel_at = [&](float cell) {
    return (axis[0] + extent * std::clamp(cell / static_cast<float>(side - 1), 0.0F, 1.0F)) * scale / 256 -
           0.5F;
  };
  const auto last = static_cast<float>(last_texel);
  std::vector<Stretch> stretches;
  for (int cell = 0; cell < side; ++cell) {
    const float from = texel_at(static_cast<float>(cell) - 0.5F);
    const float to = texel_at(static_cast<float>(cell) + 0.5F);
    stretches.push_back({std::clamp(std::min(from, to) - margin, 0.0F, last),
                         std::clamp(std::max(from, to) + margin, 0.0F, last)});
  }
  return stretches;
}

/// The highest point of the polyline through `value(0)`, `value(1)`, ... over a stretch.
template <class Value>
float peak(Stretch stretch, const Value& value) {
  const auto at = [&](float position) {
    const int texel = static_cast<int>(position);
    const float fraction = position - static_cast<float>(texel);
    return fraction > 0 ? value(texel) * (1 - fraction) + value(texel + 1) * fraction : value(texel);
  };
  float highest = std::max(at(stretch.low), at(stretch.high));
  for (int texel = static_cast<int>(stretch.low) + 1; texel <= static_cast<int>(stretch.high); ++texel) {
    highest = std::max(highest, value(texel));
  }
  return highest;
}

/// For each cell, an upper bound on one level's filtered alpha.
std::vector<float> peak_alphas(const Material& material, const Atlas::Mapping& image, int level_index,
                               int side) {
  const Atlas& atlas = *material.atlas;
  const Atlas::Level& level = atlas.levels()[image.first_level + level_index];
  const float margin = kTexelMargin + (material.filter == Filter::kNearest ? 0.5F : 0);
  const auto columns = cell_stretches(image, image.s, level.scale_s, level.last_column, side, margin);
  const auto rows = cell_stretches(image, image.t, level.scale_t, level.last_row, side, margin);
  const int first_row = static_cast<int>(std::min(rows.front().low, rows.back().low));
  const int last_row = static_cast<int>(std::ceil(std::max(rows.front().high, rows.back().high)));

  std::vector<float> along_rows;
  for (int row = first_row; row <= last_row; ++row) {
    for (const Stretch stretch : columns) {
      along_rows.push_back(
          peak(stretch, [&](int column) { return static_cast<float>(atlas.alpha(level, column, row)); }));
    }
  }
  const bool transposed = image.s[1] == 0;
  std::vector<float> peaks(static_cast<std::size_t>(side) * side);
  for (int j = 0; j < side; ++j) {
    for (int i = 0; i < side; ++i) {
      peaks[transposed ? i * side + j : j * side + i] =
          peak(rows[j], [&](int row) { return along_rows[(row - first_row) * side + i]; });
    }
  }
  return peaks;
}

bool on_border(const OutlineEdge& edge) {
  const auto along_side = [&](int axis) {
    return edge.low[axis] == edge.high[axis] && (edge.low[axis] == 0 || edge.low[axis] == 1);
  };
  return along_side(0) || along_side(1);
}

/// kMayBeCut for each cell that the outline comes near or leaves outside.
std::vector<int> cut_flags(const std::optional<Cutout>& cutout, int side) {
  std::vector<int> flags(static_cast<std::size_t>(side) * side);
  if (!cutout) return flags;
  const auto last = static_cast<float>(side - 1);
  for (int cell = 0; cell < side * side; ++cell) {
    const auto centre = [&](int index) { return lanes::splat(static_cast<float>(index) / last); };
    const bool inside = lanes::any(lanes::inside(cutout->outline, centre(cell % side), centre(cell / side)));
    flags[cell] = inside ? 0 : Occupancy::kMayBeCut;
  }
  const int steps = 4 * side;
  constexpr float kReach = 0.25F;  // In cells: more than half a step, so the marks leave no gap.
  for (const OutlineEdge& edge : cutout->outline) {
    for (int step = 0; step <= steps && !on_border(edge); ++step) {
      const auto cell = [&](int axis, float offset) {
        const float along = static_cast<float>(step) / static_cast<float>(steps);
        const float position = edge.low[axis] + (edge.high[axis] - edge.low[axis]) * along;
        return static_cast<int>(std::lround(position * last + offset));
      };
      for (const float du : {-kReach, kReach}) {
        for (const float dv : {-kReach, kReach})
          flags[cell(1, dv) * side + cell(0, du)] = Occupancy::kMayBeCut;
      }
    }
  }
  return flags;
}

}  // namespace

Occupancy occupancy_of(const Material& material, const Workers& workers) {
  const Atlas& atlas = *material.atlas;
  Occupancy occupancy;
  occupancy.side_bits = choose_side_bits(atlas);
  const int side = occupancy.side();
  const int words_per_grid = side * side / Occupancy::kCellsPerWord;
  occupancy.cells.resize(atlas.images().size() * atlas.level_count() * words_per_grid);

  const std::vector<int> cut = cut_flags(material.cutout, side);
  const auto may_show = [&](float alpha) {
    return material.blended() ? alpha > 0 : alpha + kAlphaMargin >= 255 * material.cutoff;
  };
  workers.for_each(atlas.images().size(), [&](std::size_t image, int /*worker*/) {
    std::vector<float> coarser(cut.size());
    for (int level = atlas.level_count() - 1; level >= 0; --level) {
      std::vector<float> peaks = peak_alphas(material, atlas.images()[image], level, side);
      std::int32_t* words = &occupancy.cells[(image * atlas.level_count() + level) * words_per_grid];
      for (std::size_t cell = 0; cell < cut.size(); ++cell) {
        const int flags =
            may_show(std::max(peaks[cell], coarser[cell])) ? Occupancy::kMayShow | cut[cell] : 0;
        words[cell / Occupancy::kCellsPerWord] |= flags << 2 * (cell % Occupancy::kCellsPerWord);
      }
      coarser = std::move(peaks);
    }
  });
  return occupancy;
}

}  // namespace placard::raster
