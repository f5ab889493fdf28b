#include "golden/draw_list.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "billboard/shape.h"
#include "billboard/vectors.h"

namespace placard::golden {
namespace {

using billboard::View;

/// Tested layers are interleaved in this many slabs of depth: nearly the full gain of sorting, in few draws.
constexpr std::size_t kSlabs = 32;

struct Seen {
  float depth;
  std::uint32_t layer, index;
};

/// A linear function of the offset from the eye.
struct Row {
  Vec3 gradient;
  double constant;

  [[nodiscard]] Row plus(const Row& other, double factor) const {
    return {gradient + other.gradient * factor, constant + other.constant * factor};
  }
};

/// The x, y and w rows of the clip transform.
std::array<Row, 3> screen_rows(const View& view) {
  const raster::Projection& p = view.projection;
  const Row w = p.perspective ? Row{view.back * -1, 0} : Row{{}, 1};
  return {Row{view.right * (2 * p.focal_x / p.width), 0}.plus(w, (2 * p.center_x + 1) / p.width - 1),
          Row{view.up * (-2 * p.focal_y / p.height), 0}.plus(w, (2 * p.center_y + 1) / p.height - 1), w};
}

Row depth_row(const View& view, double deepest) {
  const raster::Projection& p = view.projection;
  if (p.perspective && std::isinf(p.far_depth)) return {{}, p.near_depth};
  const double far_depth =
      std::isinf(p.far_depth) ? deepest + (deepest - p.near_depth) / 16 + 1 : p.far_depth;
  const double scale = (p.perspective ? p.near_depth : 1) / (far_depth - p.near_depth);
  return {view.back * scale, far_depth * scale};
}

double radius_of(const Instance& instance, const billboard::Shape& shape, double depth,
                 const raster::Projection& projection) {
  const double tallest = std::max(std::abs(shape.bottom), std::abs(shape.bottom + shape.height));
  const double radius = length({shape.width / 2 * instance.scale_x, tallest * instance.scale_y, 0});
  if (shape.units == Units::kWorld) return radius;
  return radius * (projection.perspective ? std::abs(depth) : 1) / projection.focal_y;
}

void append(const Scene& scene, const View& view, std::span<const Seen> order, DrawList& list) {
  for (const Seen& seen : order) {
    std::vector<GpuInstance>& instances = list.instances[seen.layer];
    if (list.runs.empty() || list.runs.back().layer != seen.layer)
      list.runs.push_back({seen.layer, instances.size(), 0});
    ++list.runs.back().count;
    const Instance& instance = scene.layers[seen.layer].instances[seen.index];
    const Vec3 offset = instance.position - view.eye;
    instances.push_back({{static_cast<float>(offset.x), static_cast<float>(offset.y),
                          static_cast<float>(offset.z), static_cast<float>(instance.image)},
                         {instance.yaw, instance.roll, instance.scale_x, instance.scale_y},
                         instance.tint});
  }
}

}  // namespace

DrawList draw_list_of(const Scene& scene, const View& view) {
  const auto [x, y, w] = screen_rows(view);
  const std::array<Row, 4> sides{w.plus(x, 1), w.plus(x, -1), w.plus(y, 1), w.plus(y, -1)};
  std::vector<Seen> tested;
  std::vector<Seen> blended;
  double deepest = view.projection.near_depth;
  for (std::uint32_t k = 0; k < scene.layers.size(); ++k) {
    const Layer& layer = scene.layers[k];
    const auto shape = billboard::Shape::of(layer);
    for (std::uint32_t i = 0; i < layer.instances.size(); ++i) {
      const Vec3 offset = layer.instances[i].position - view.eye;
      const double depth = -dot(offset, view.back);
      const double radius = radius_of(layer.instances[i], shape, depth, view.projection);
      const auto outside = [&](const Row& side) {
        return dot(side.gradient, offset) + side.constant < -radius * length(side.gradient);
      };
      if (depth + radius < view.projection.near_depth || depth - radius > view.projection.far_depth ||
          std::any_of(sides.begin(), sides.end(), outside))
        continue;
      deepest = std::max(deepest, depth + radius);
      (layer.alpha == AlphaMode::kTest ? tested : blended).push_back({static_cast<float>(depth), k, i});
    }
  }

  std::stable_sort(tested.begin(), tested.end(),
                   [](const Seen& a, const Seen& b) { return a.depth < b.depth; });
  for (std::size_t slab = 0; slab < kSlabs; ++slab) {
    const auto boundary = [&](std::size_t k) {
      return tested.begin() + static_cast<std::ptrdiff_t>(tested.size() * k / kSlabs);
    };
    std::stable_sort(boundary(slab), boundary(slab + 1),
                     [](const Seen& a, const Seen& b) { return a.layer < b.layer; });
  }
  std::stable_sort(blended.begin(), blended.end(),
                   [](const Seen& a, const Seen& b) { return a.depth > b.depth; });

  DrawList list;
  list.instances.resize(scene.layers.size());
  append(scene, view, tested, list);
  append(scene, view, blended, list);
  const std::array<Row, 4> rows{x, y, depth_row(view, deepest), w};
  std::transform(rows.begin(), rows.end(), list.view_projection.begin(), [](const Row& row) {
    return std::array{static_cast<float>(row.gradient.x), static_cast<float>(row.gradient.y),
                      static_cast<float>(row.gradient.z), static_cast<float>(row.constant)};
  });
  return list;
}

}  // namespace placard::golden
