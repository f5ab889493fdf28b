#define HWY_COMPILE_ONLY_SCALAR

#include "raster/texture/occupancy.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

#include "raster/texture/byte_grid.h"
#include "raster/texture/cutout-inl.h"
#include "raster/texture/material.h"

namespace placard::raster {
namespace {

namespace lanes = HWY_NAMESPACE;

// Each margin is several times what rounding on the way to a sample can reach.
constexpr float kCellMargin = 1.0F / 64;
constexpr float kTexelMargin = 1.0F / 64;
constexpr float kAlphaMargin = 0.25F;

/// Levels 0 and 1 need only one map, since "every level down to k" and "levels k - 1 and k" are then the
/// same.
constexpr int kFirstSeparateLevel = 2;

/// About two cells for each texel of the level, within limits that keep the maps in cache and quick to make.
std::vector<Occupancy::Map> plan_maps(const Atlas& atlas) {
  const auto mean_extent = [](const std::vector<Atlas::Axis>& axes) {
    double sum = 0;
    for (const Atlas::Axis& axis : axes) sum += axis.high() - axis.low();
    return static_cast<unsigned>(sum / static_cast<double>(axes.size()) * 1.25);
  };
  const unsigned fewest = atlas.image_count() <= 1024 ? 16 : 4;
  // Wide images beside tall ones have large means both ways, so the cells of all images are bounded too.
  double cells = 0;
  for (std::size_t k = 0; k < atlas.image_count(); ++k) {
    const Atlas::Axis& s = atlas.s_axes()[k];
    const Atlas::Axis& t = atlas.t_axes()[k];
    cells += 8.0 * (s.high() - s.low()) * (t.high() - t.low());
  }
  const auto most_cells =
      static_cast<std::int32_t>(std::min(cells, 0x1p24) / static_cast<double>(atlas.image_count()));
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
    std::int32_t columns = side(atlas.s_axes());
    std::int32_t rows = side(atlas.t_axes());
    while (columns * rows > most_cells >> std::max(level - 1, 0) &&
           std::cmp_greater(std::max(columns, rows), fewest))
      (columns > rows ? columns : rows) /= 2;
    maps.push_back({next, columns * rows, columns, rows});
    next += columns * rows * static_cast<std::int32_t>(atlas.image_count());
  }
  return maps;
}

/// The stretch of a level's texels that each cell reads.
std::vector<Stretch> cell_stretches(const Atlas::Axis& axis, float scale, int texels, int cells,
                                    bool nearest) {
  const auto position_at = [&](float cell, float outward) {
    const float position = axis.low() + (axis.high() - axis.low()) * cell / static_cast<float>(cells);
    const int place =
        std::clamp(static_cast<int>(position * scale - 128 + 256 * outward), 0, 256 * (texels - 1));
    return nearest ? (place + 128) / 256 * 256 : place;
  };
  std::vector<Stretch> stretches(cells);
  for (int cell = 0; cell < cells; ++cell) {
    stretches[cell] = {position_at(static_cast<float>(cell) - kCellMargin, -kTexelMargin),
                       position_at(static_cast<float>(cell + 1) + kCellMargin, kTexelMargin)};
  }
  return stretches;
}

/// Returns the first and the number of the texels that the stretches touch,
/// and makes them relative to the first.
std::pair<int, int> crop(std::vector<Stretch>& stretches) {
  const int first = stretches.front().low / 256;
  for (Stretch& stretch : stretches) stretch = {stretch.low - 256 * first, stretch.high - 256 * first};
  return {first, (stretches.back().high + 255) / 256 + 1};
}

bool on_border(const OutlineEdge& edge) {
  const auto along_side = [&](int axis) {
    return edge.low[axis] == edge.high[axis] && (edge.low[axis] == 0 || edge.low[axis] == 1);
  };
  return along_side(0) || along_side(1);
}

/// Marks the cells that the outline passes near.
ByteGrid near_outline(const Outline& outline, const Atlas::Axis& s, const Atlas::Axis& t, int columns,
                      int rows) {
  ByteGrid marks{columns, rows};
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
        for (const float dt : {-kReach, kReach}) marks.row(cell(t, rows, dt))[cell(s, columns, ds)] = 1;
      }
    }
  }
  return marks;
}

/// Keeps the marks of `showing` in cells that are not wholly inside the cutout.
ByteGrid may_be_cut(const Material& material, std::size_t image, ByteGrid showing) {
  const Atlas::Axis& s = material.atlas->s_axes()[image];
  const Atlas::Axis& t = material.atlas->t_axes()[image];
  const ByteGrid near = near_outline(material.cutout->of(image).outline, s, t, showing.columns, showing.rows);
  const auto centre = [](const Atlas::Axis& axis, int cell, int cells) {
    return lanes::splat(axis.low() + (axis.high() - axis.low()) * (static_cast<float>(cell) + 0.5F) /
                                         static_cast<float>(cells));
  };
  for (int j = 0; j < showing.rows; ++j) {
    const std::uint8_t* row_begin = near.row(j);
    const std::uint8_t* row_end = row_begin + near.columns;
    // Only the outline can part a cell from its neighbour, so one test serves each run of cells clear of it.
    for (const std::uint8_t* run = std::find(row_begin, row_end, 0); run != row_end;) {
      const std::uint8_t* run_end = std::find(run, row_end, 1);
      const auto i = static_cast<int>(run - row_begin);
      const auto point = lanes::uv_of(*material.atlas, lanes::splat(static_cast<std::int32_t>(image)),
                                      centre(s, i, showing.columns), centre(t, j, showing.rows));
      if (lanes::any(lanes::inside(material.cutout->of(image).outline, point)))
        std::fill_n(showing.row(j) + i, run_end - run, 0);
      run = std::find(run_end, row_end, 0);
    }
  }
  return showing;
}

/// Whether a primitive whose deepest mip level is this one draws the cutout.
bool is_cut_at(const Material& material, int level) {
  return 256 * level < lanes::cutout_lod_limit(material);
}

ByteGrid all_cells(const Occupancy::Map& map) {
  return {map.columns, map.rows, std::vector<std::uint8_t>(map.cells, 1)};
}

/// Marks the cells in which a primitive that reads down to this level may have a fragment, whatever its
/// alpha.
ByteGrid mark_covered(const Material& material, std::size_t image, int level, const Occupancy::Map& map) {
  if (!is_cut_at(material, level)) return all_cells(map);
  ByteGrid inside = may_be_cut(material, image, all_cells(map));
  for (std::uint8_t& cell : inside.cells) cell ^= 1;
  return merged(inside, near_outline(material.cutout->of(image).outline, material.atlas->s_axes()[image],
                                     material.atlas->t_axes()[image], map.columns, map.rows));
}

/// A cross-fade also reads the images on either side.
ByteGrid mark_showing_in_any_view(const Material& material, std::size_t image, int level,
                                  const Occupancy::Map& map) {
  ByteGrid marks = mark_showing(material, image, level, map.columns, map.rows);
  if (!material.cross_fades) return marks;
  const Atlas& atlas = *material.atlas;
  const auto directions = [&](std::size_t k) {
    const Atlas::Axis& s = atlas.s_axes()[k];
    return std::array{(s.per_u > 0), (s.per_u < 0), (s.per_v > 0), (s.per_v < 0)};
  };
  for (const std::size_t step : {std::size_t{1}, atlas.image_count() - 1}) {
    const std::size_t other = (image + step) % atlas.image_count();
    // The cells of an image that lies another way do not correspond.
    if (directions(other) != directions(image)) return all_cells(map);
    marks = merged(marks, mark_showing(material, other, level, map.columns, map.rows));
  }
  return marks;
}

Occupancy::Window window_of(const ByteGrid& showing, const Atlas::Axis& s, const Atlas::Axis& t) {
  const auto range = [](const ByteGrid& line, const Atlas::Axis& axis) {
    const auto cells = static_cast<float>(line.cells.size());
    const auto before =
        static_cast<float>(std::find(line.cells.begin(), line.cells.end(), 1) - line.cells.begin());
    const auto after =
        static_cast<float>(std::find(line.cells.rbegin(), line.cells.rend(), 1) - line.cells.rbegin());
    if (before == cells) return std::pair(axis.low(), axis.low());
    const float cell = (axis.high() - axis.low()) / cells;
    const float margin = kTexelMargin + kCellMargin * cell;
    constexpr float kOpen = std::numeric_limits<float>::infinity();
    return std::pair(before > 0 ? axis.low() + before * cell - margin : -kOpen,
                     after > 0 ? axis.high() - after * cell + margin : kOpen);
  };
  ByteGrid rows{1, showing.rows};
  for (int j = 0; j < showing.rows; ++j)
    rows.cells[j] = std::memchr(showing.row(j), 1, showing.columns) != nullptr ? 1 : 0;
  const auto [s_low, s_high] = range(merged({showing.columns, 1}, showing), s);
  const auto [t_low, t_high] = range(rows, t);
  return {s_low, s_high, t_low, t_high};
}

}  // namespace

ByteGrid mark_showing(const Material& material, std::size_t image, int level_number, int map_columns,
                      int map_rows) {
  const Atlas& atlas = *material.atlas;
  const std::size_t index = atlas.s_axes()[image].first_level + level_number;
  const Atlas::Level& level = atlas.levels()[index];
  const bool nearest = material.filter == Filter::kNearest;
  auto columns =
      cell_stretches(atlas.s_axes()[image], level.scale_s, atlas.sizes()[index].width, map_columns, nearest);
  auto rows =
      cell_stretches(atlas.t_axes()[image], level.scale_t, atlas.sizes()[index].height, map_rows, nearest);
  const auto [first_column, column_count] = crop(columns);
  const auto [first_row, row_count] = crop(rows);
  ByteGrid alpha{column_count, row_count};
  for (int j = 0; j < row_count; ++j)
    atlas.copy_alpha(level, first_column, first_row + j,
                     {alpha.row(j), static_cast<std::size_t>(column_count)});

  ByteGrid marks = peaks(alpha, columns, rows);
  const auto least = static_cast<std::uint8_t>(
      material.blended() ? 1 : std::ceil(std::max(255 * material.cutoff - kAlphaMargin, 0.0)));
  for (std::uint8_t& cell : marks.cells) cell = cell >= least ? 1 : 0;
  return marks;
}

Occupancy occupancy_of(const Material& material, bool by_alpha, const base::Workers& workers) {
  const std::size_t images = material.atlas->image_count();
  Occupancy occupancy{plan_maps(*material.atlas), {}, {}};
  occupancy.windows.resize(images * occupancy.maps.size());
  const Occupancy::Map& last = occupancy.maps.back();
  occupancy.cells.resize(last.first_cell + images * last.cells);
  workers.for_each(images, [&](std::size_t image, int /*worker*/) {
    Occupancy::Window* windows = &occupancy.windows[image * occupancy.maps.size()];
    const auto write = [&](int number, const ByteGrid& showing) {
      const Occupancy::Map& map = occupancy.maps[number];
      windows[number] = window_of(showing, material.atlas->s_axes()[image], material.atlas->t_axes()[image]);
      const ByteGrid to_showing = distances(showing, Occupancy::kFarthest);
      // The fill counts on alpha to reject what does not show. Without it, the mesh must.
      const ByteGrid cut = is_cut_at(material, number / 2)
                               ? may_be_cut(material, image, by_alpha ? showing : all_cells(map))
                               : ByteGrid{map.columns, map.rows};
      const ByteGrid to_cut = distances(cut, Occupancy::kFarthest);
      std::uint8_t* cells = &occupancy.cells[map.first_cell + image * map.cells];
      const auto add = [&](const ByteGrid& grid, std::uint8_t factor) {
        std::transform(grid.cells.begin(), grid.cells.end(), cells, cells,
                       [factor](std::uint8_t value, std::uint8_t cell) { return cell | value * factor; });
      };
      add(to_showing, 1);
      add(showing, Occupancy::kMayShow);
      add(to_cut, 16);
      add(cut, Occupancy::kMayBeCut);
    };
    ByteGrid previous{occupancy.maps[0].columns, occupancy.maps[0].rows};
    ByteGrid so_far = previous;
    for (int level = 0; level < material.atlas->level_count(); ++level) {
      const Occupancy::Map& map = occupancy.maps[2 * level];
      ByteGrid own = by_alpha ? mark_showing_in_any_view(material, image, level, map)
                              : mark_covered(material, image, level, map);
      so_far = merged(own, so_far);
      write(2 * level, so_far);
      windows[2 * level + 1] = windows[2 * level];
      if (level >= kFirstSeparateLevel) write(2 * level + 1, merged(own, previous));
      previous = std::move(own);
    }
  });
  return occupancy;
}

}  // namespace placard::raster
