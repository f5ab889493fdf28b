#include "billboard/instance_tree.h"

#include <cmath>
#include <numbers>

#include "billboard/vectors.h"

namespace placard::billboard {
namespace {

std::vector<std::uint32_t> storage_order(std::span<const Instance> instances, bool clustered,
                                         const raster::Workers& workers) {
  std::vector<Item> items(instances.size());
  for (std::uint32_t i = 0; i < items.size(); ++i) {
    const Vec3 offset = instances[i].position - instances[0].position;
    items[i] = {{static_cast<float>(offset.x), static_cast<float>(offset.y), static_cast<float>(offset.z)},
                i};
  }
  if (clustered) cluster(items, workers);
  std::vector<std::uint32_t> order(items.size());
  std::transform(items.begin(), items.end(), order.begin(), [](const Item& item) { return item.index; });
  return order;
}

Reach<double> reach_of(const Instance& instance, const Shape& shape) {
  const double side = std::abs(shape.width / 2 * instance.scale_x);
  const auto [low, high] =
      std::minmax({shape.bottom * instance.scale_y, (shape.bottom + shape.height) * instance.scale_y});
  if (instance.roll == 0) return {side, low, high};
  // Rolling moves no corner farther than its arc, nor outside its circle.
  const double radius = length({side, std::max(-low, high), 0});
  const double arc = radius * std::abs(std::remainder(instance.roll, 360.0)) * (std::numbers::pi / 180);
  return {std::min(side + arc, radius), std::max(low - arc, -radius), std::min(high + arc, radius)};
}

}  // namespace

InstanceTree::InstanceTree(std::span<const Instance> instances, std::int32_t first_order, const Shape& shape,
                           bool clustered, const raster::Workers& workers) {
  const std::vector<std::uint32_t> order = storage_order(instances, clustered, workers);
  batches.resize(batches_for(instances.size()));
  std::vector<Bounds> level(batches.size());
  constexpr std::size_t kSlotsPerJob = 1024 * kBatch;
  workers.for_each((order.size() + kSlotsPerJob - 1) / kSlotsPerJob, [&](std::size_t job, int /*worker*/) {
    for (std::size_t slot = job * kSlotsPerJob; slot < std::min(order.size(), (job + 1) * kSlotsPerJob);
         ++slot) {
      Instance instance = instances[order[slot]];
      // Whole turns would take single precision's bits from image selection.
      if (std::abs(instance.yaw) > 360) instance.yaw = std::fmod(instance.yaw, 360.0F);
      batches[slot / kBatch].set(slot % kBatch, instance,
                                 first_order + static_cast<std::int32_t>(order[slot]));
      level[slot / kBatch].include({instance.position, instance.position, reach_of(instance, shape)});
    }
  });
  boxes = BoxTree(instances.size(), std::move(level));
}

}  // namespace placard::billboard
