#include "billboard/prepare/box_tree.h"

#include <bit>

#include "base/partition.h"

namespace placard::billboard {
namespace {

/// Does what std::nth_element does, with a faster partition, and leaves it the last few items and any bad
/// case.
void select(std::span<Item> items, std::size_t rank, std::size_t axis) {
  constexpr std::size_t kFew = 4;
  for (int rounds = 2 * static_cast<int>(std::bit_width(items.size())); items.size() > kFew && rounds > 0;
       --rounds) {
    const auto key = [&](std::size_t quarter) { return items[items.size() * quarter / 4].position[axis]; };
    const float pivot = std::max(std::min(key(1), key(2)), std::min(std::max(key(1), key(2)), key(3)));
    const std::size_t below =
        base::partition(items, [=](const Item& item) { return item.position[axis] < pivot; });
    if (below == rank) return;
    if (below == 0) break;
    items = rank < below ? items.first(below) : items.subspan(below);
    rank -= rank < below ? 0 : below;
  }
  std::nth_element(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(rank), items.end(),
                   [axis](const Item& a, const Item& b) { return a.position[axis] < b.position[axis]; });
}

/// Divides items along their longest axis, the first part being a power of two, and returns that part's size.
std::size_t split(std::span<Item> items) {
  std::array<float, 3> low = items[0].position;
  std::array<float, 3> high = low;
  const std::size_t step = 1 + items.size() / 64;
  for (std::size_t i = 0; i < items.size(); i += step) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], items[i].position[axis]);
      high[axis] = std::max(high[axis], items[i].position[axis]);
    }
  }
  const std::array<float, 3> extent{high[0] - low[0], high[1] - low[1], high[2] - low[2]};
  const auto axis = std::max_element(extent.begin(), extent.end()) - extent.begin();
  const auto first_part = std::bit_floor(items.size() - 1);
  select(items, first_part, axis);
  return first_part;
}

void split_down(std::span<Item> items) {  // NOLINT(misc-no-recursion): one level for each bit of the count
  if (items.size() <= kBatch) return;
  const std::size_t first_part = split(items);
  split_down(items.first(first_part));
  split_down(items.subspan(first_part));
}

std::vector<NodeBatch> to_nodes(const std::vector<Bounds>& level) {
  std::vector<NodeBatch> batches(batches_for(level.size()));
  for (std::size_t k = 0; k < level.size(); ++k) {
    NodeBatch& batch = batches[k / kBatch];
    const std::size_t lane = k % kBatch;
    const auto set_axis = [&](double Vec3::*axis, Column<double>& centers, Column<float>& halves) {
      const double low = level[k].low.*axis;
      const double high = level[k].high.*axis;
      centers[lane] = (low + high) / 2;
      halves[lane] = static_cast<float>(std::max(high - centers[lane], centers[lane] - low));
    };
    set_axis(&Vec3::x, batch.center.x, batch.half_x);
    set_axis(&Vec3::y, batch.center.y, batch.half_y);
    set_axis(&Vec3::z, batch.center.z, batch.half_z);
    batch.reach.side[lane] = static_cast<float>(level[k].reach.side);
    batch.reach.low[lane] = static_cast<float>(level[k].reach.low);
    batch.reach.high[lane] = static_cast<float>(level[k].reach.high);
  }
  return batches;
}

}  // namespace

void cluster(std::span<Item> items, const base::Workers& workers) {
  constexpr std::size_t kOneJob = 16384;
  for (std::vector<std::span<Item>> parts{items}; !parts.empty();) {
    std::vector<std::span<Item>> halves(2 * parts.size());
    workers.for_each(parts.size(), [&](std::size_t k, int /*worker*/) {
      if (parts[k].size() <= kOneJob) return split_down(parts[k]);
      const std::size_t first_part = split(parts[k]);
      halves[2 * k] = parts[k].first(first_part);
      halves[2 * k + 1] = parts[k].subspan(first_part);
    });
    std::erase_if(halves, [](std::span<Item> half) { return half.empty(); });
    parts = std::move(halves);
  }
}

BoxTree::BoxTree(std::size_t items, std::vector<Bounds> level) : sizes_{items} {
  while (true) {
    nodes_.push_back(to_nodes(level));
    sizes_.push_back(level.size());
    if (level.size() <= kBatch) break;
    std::vector<Bounds> parents(batches_for(level.size()));
    for (std::size_t k = 0; k < level.size(); ++k) parents[k / kBatch].include(level[k]);
    level = std::move(parents);
  }
}

}  // namespace placard::billboard
