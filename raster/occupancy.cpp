#define HWY_COMPILE_ONLY_SCALAR

#include "raster/occupancy.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "raster/fragment-inl.h"
#include "raster/material.h"

namespace placard::raster {
namespace {

namespace lanes = HWY_NAMESPACE;

// Each margin is several times what rounding on the way to a sample can reach.
constexpr float kCellMargin = 1.0F / 64;
constexpr float kTexelMargin = 1.0F / 64;
constexpr float kAlphaMargin = 0.25F;

/// Down to the level before this, a level's two maps are the same.
constexpr int kFirstSeparateLevel = 2;

/// One byte for each cell, row by row.
struct Grid {
  int columns, rows;
  std::vector<std::uint8_t> cells = std::vector<std::uint8_t>(static_cast<std::size_t>(columns) * rows);

  std::uint8_t& at(int column, int row) { return cells[row * columns + column]; }
};

/// About a cell for each texel of the level, within limits that keep the maps in cache and quick to make.
std::vector<Occupancy::Map> plan_maps(const Atlas& atlas) {
  const auto mean_extent = [](const std::vector<Atlas::Axis>& axes) {
    double sum = 0;
    for (const Atlas::Axis& axis : axes) sum += axis.high() - axis.low();
    return static_cast<unsigned>(sum / static_cast<double>(axes.size()) * 1.25);
  };
  const unsigned fewest = atlas.image_count() <= 1024 ? 16 : 4;
  std::vector<Occupancy::Map> maps;
  std::int32_t next = Occupancy::kEmptyCell + 1;
  for (int map = 0; map < 2 * atlas.level_count(); ++map) {
    const int level = map / 2;
    if (map % 2 == 1 && level < kFirstSeparateLevel) {
      maps.push_back(maps.back());
      continue;
    }
    const auto side = [&](const std::vector<Atlas::Axis>& axes) {
      return static_cast<std::int32_t>(
          std::clamp(std::bit_floor(mean_extent(axes) >> std::max(level - 1, 0)), fewest, 256U));
    };
    const std::int32_t columns = side(atlas.s_axes());
    const std::int32_t rows = side(atlas.t_axes());
    maps.push_back({next, columns * rows, columns, rows});
    next += columns * rows * static_cast<std::int32_t>(atlas.image_count());
  }
  return maps;
}

/// A stretch of one texture axis, in texels with their centres at whole numbers.
struct Stretch {
  float low, high;
};

/// The stretch of a level that each cell reads.
std::vector<Stretch> cell_stretches(const Atlas::Axis& axis, float scale, int texels, int cells,
                                    float margin) {
  const auto texel_at = [&](float cell, float outward) {
    const float position = axis.low() + (axis.high() - axis.low()) * cell / static_cast<float>(cells);
    return std::clamp(position * scale / 256 - 0.5F + outward, 0.0F, static_cast<float>(texels - 1));
  };
  std::vector<Stretch> stretches(cells);
  for (int cell = 0; cell < cells; ++cell) {
    stretches[cell] = {texel_at(static_cast<float>(cell) - kCellMargin, -margin),
                       texel_at(static_cast<float>(cell + 1) + kCellMargin, margin)};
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

/// Marks the cells in which one level's filtered alpha may matter.
Grid mark_showing(const Material& material, std::size_t image, int level_number, Grid marks) {
  const Atlas& atlas = *material.atlas;
  const std::size_t index = atlas.s_axes()[image].first_level + level_number;
  const Atlas::Level& level = atlas.levels()[index];
  const float margin = kTexelMargin + (material.filter == Filter::kNearest ? 0.5F : 0);
  const auto columns =
      cell_stretches(atlas.s_axes()[image], level.scale_s, atlas.sizes()[index].width, marks.columns, margin);
  const auto rows =
      cell_stretches(atlas.t_axes()[image], level.scale_t, atlas.sizes()[index].height, marks.rows, margin);

  // Blending the rows' peaks gives no less than the peak of their blend.
  const int first_row = static_cast<int>(rows.front().low);
  std::vector<float> along_rows;
  for (int row = first_row; row <= static_cast<int>(std::ceil(rows.back().high)); ++row) {
    for (const Stretch stretch : columns) {
      along_rows.push_back(
          peak(stretch, [&](int column) { return static_cast<float>(atlas.alpha(level, column, row)); }));
    }
  }
  for (int j = 0; j < marks.rows; ++j) {
    for (int i = 0; i < marks.columns; ++i) {
      const float alpha =
          peak(rows[j], [&](int row) { return along_rows[(row - first_row) * marks.columns + i]; });
      if (material.blended() ? alpha > 0 : alpha + kAlphaMargin >= 255 * material.cutoff) marks.at(i, j) = 1;
    }
  }
  return marks;
}

/// Adds the marks of a grid whose cells divide this one's.
Grid merged(Grid coarse, Grid& fine) {
  const int columns = coarse.columns;
  const int rows = coarse.rows;
  const int column_shift = std::countr_zero(static_cast<unsigned>(fine.columns / columns));
  const int row_shift = std::countr_zero(static_cast<unsigned>(fine.rows / rows));
  for (int j = 0; j < fine.rows; ++j) {
    for (int i = 0; i < fine.columns; ++i) coarse.at(i >> column_shift, j >> row_shift) |= fine.at(i, j);
  }
  return coarse;
}

bool on_border(const OutlineEdge& edge) {
  const auto along_side = [&](int axis) {
    return edge.low[axis] == edge.high[axis] && (edge.low[axis] == 0 || edge.low[axis] == 1);
  };
  return along_side(0) || along_side(1);
}

/// Marks the cells that the outline passes near.
Grid near_outline(const Outline& outline, const Atlas::Axis& s, const Atlas::Axis& t, int columns, int rows) {
  Grid marks{columns, rows};
  constexpr float kReach = 0.25F;  // In cells: more than half a step, so the marks leave no gap.
  for (const OutlineEdge& edge : outline) {
    const float du = edge.high[0] - edge.low[0];
    const float dv = edge.high[1] - edge.low[1];
    const int steps =
        1 + static_cast<int>(4 * std::max(std::abs(du), dv) * static_cast<float>(std::max(columns, rows)));
    for (int step = 0; step <= steps && !on_border(edge); ++step) {
      const float along = static_cast<float>(step) / static_cast<float>(steps);
      const auto cell = [&](const Atlas::Axis& axis, int cells, float offset) {
        const float texels = axis.origin - axis.low() + axis.per_u * (edge.low[0] + du * along) +
                             axis.per_v * (edge.low[1] + dv * along);
        return std::clamp(
            static_cast<int>(texels / (axis.high() - axis.low()) * static_cast<float>(cells) + offset), 0,
            cells - 1);
      };
      for (const float ds : {-kReach, kReach}) {
        for (const float dt : {-kReach, kReach}) marks.at(cell(s, columns, ds), cell(t, rows, dt)) = 1;
      }
    }
  }
  return marks;
}

/// Of the cells in `showing`, those that are not wholly inside the cutout.
Grid may_be_cut(const Material& material, std::size_t image, Grid showing) {
  if (!material.cutout) return {showing.columns, showing.rows};
  const Atlas::Axis& s = material.atlas->s_axes()[image];
  const Atlas::Axis& t = material.atlas->t_axes()[image];
  Grid near = near_outline(material.cutout->outline, s, t, showing.columns, showing.rows);
  const auto centre = [](const Atlas::Axis& axis, int cell, int cells) {
    return lanes::splat(axis.low() + (axis.high() - axis.low()) * (static_cast<float>(cell) + 0.5F) /
                                         static_cast<float>(cells));
  };
  for (int j = 0; j < showing.rows; ++j) {
    bool inside = false;
    for (int i = 0; i < showing.columns; ++i) {
      if (near.at(i, j) != 0) continue;
      // Only the outline can part a cell from its neighbour.
      if (i == 0 || near.at(i - 1, j) != 0) {
        const auto point = lanes::mesh_point(*material.atlas, lanes::splat(static_cast<std::int32_t>(image)),
                                             centre(s, i, showing.columns), centre(t, j, showing.rows));
        inside = lanes::any(lanes::inside(material.cutout->outline, point));
      }
      if (inside) showing.at(i, j) = 0;
    }
  }
  return showing;
}

/// Adds the marks that `showing` has in its outermost cells.
Grid with_border(Grid marks, Grid showing) {
  for (int j = 0; j < marks.rows; ++j) {
    const int step = j == 0 || j == marks.rows - 1 ? 1 : marks.columns - 1;
    for (int i = 0; i < marks.columns; i += step) marks.at(i, j) |= showing.at(i, j);
  }
  return marks;
}

/// Turns marks into distances from them, in two sweeps (Rosenfeld and Pfaltz, 1966).
Grid distances(Grid grid) {
  for (std::uint8_t& cell : grid.cells) cell = cell != 0 ? 0 : Occupancy::kFarthest;
  const int last = grid.columns - 1;
  for (int sweep = 0; sweep < 2; ++sweep) {
    for (int j = 0; j < grid.rows; ++j) {
      std::uint8_t* row = &grid.at(0, j);
      const std::uint8_t* before = &grid.at(0, std::max(j - 1, 0));
      int left = Occupancy::kFarthest;
      for (int i = 0; i <= last; ++i) {
        const int neighbour =
            std::min({before[std::max(i - 1, 0)], before[i], before[std::min(i + 1, last)]});
        left = std::min(std::min<int>(row[i], neighbour + 1), left + 1);
        row[i] = static_cast<std::uint8_t>(left);
      }
    }
    std::reverse(grid.cells.begin(), grid.cells.end());
  }
  return grid;
}

}  // namespace

Occupancy occupancy_of(const Material& material, const Workers& workers) {
  const std::size_t images = material.atlas->image_count();
  Occupancy occupancy{plan_maps(*material.atlas), {}};
  const Occupancy::Map& last = occupancy.maps.back();
  occupancy.cells.resize(last.first_cell + images * last.cells + sizeof(std::int32_t));
  workers.for_each(images, [&](std::size_t image, int /*worker*/) {
    const auto write = [&](const Occupancy::Map& map, const Grid& showing) {
      const Grid to_showing = distances(showing);
      Grid cut = may_be_cut(material, image, showing);
      const Grid to_limit = distances(with_border(cut, showing));
      std::uint8_t* cells = &occupancy.cells[map.first_cell + image * map.cells];
      for (int k = 0; k < map.cells; ++k) {
        cells[k] = to_showing.cells[k] | showing.cells[k] * Occupancy::kMayShow | to_limit.cells[k] << 4 |
                   cut.cells[k] * Occupancy::kMayBeCut;
      }
    };
    Grid previous{occupancy.maps[0].columns, occupancy.maps[0].rows};
    Grid so_far = previous;
    for (int level = 0; level < material.atlas->level_count(); ++level) {
      const Occupancy::Map& map = occupancy.maps[2 * level];
      Grid own = mark_showing(material, image, level, {map.columns, map.rows});
      so_far = merged(own, so_far);
      write(map, so_far);
      if (level >= kFirstSeparateLevel) write(occupancy.maps[2 * level + 1], merged(own, previous));
      previous = std::move(own);
    }
  });
  return occupancy;
}

}  // namespace placard::raster
