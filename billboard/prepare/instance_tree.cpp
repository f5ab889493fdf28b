#include "billboard/prepare/instance_tree.h"

#include <atomic>
#include <cmath>
#include <cstring>
#include <numbers>

#include "base/system/pages.h"
#include "base/vectors.h"

namespace placard::billboard {
namespace {

/// A thread works on a run of this many slots, which fits in its cache.
constexpr std::size_t kRun = 1024 * kBatch;
/// Past this growth of the boxes, sorting again costs less than drawing with them.
constexpr double kMostDrift = 1.5;

/// Where each instance is to be stored.
std::vector<std::uint32_t> slots_of(std::span<const Instance> instances, const base::Workers& workers) {
  std::vector<Item> items(instances.size());
  for (std::uint32_t i = 0; i < items.size(); ++i)
    items[i] = Item::at(instances[i].position - instances[0].position, i);
  cluster(items, workers);
  std::vector<std::uint32_t> slots(items.size());
  workers.for_each_run(items.size(), kRun, [&](std::size_t first, std::size_t end) {
    for (std::size_t slot = first; slot < end; ++slot) slots[items[slot].index] = slot;
  });
  return slots;
}

void put(InstanceBatch* batches, std::size_t slot, Instance instance, std::int32_t order) {
  // Whole turns would take single precision's bits from image selection.
  if (std::abs(instance.yaw) > 360) instance.yaw = std::fmod(instance.yaw, 360.0F);
  batches[slot / kBatch].set(slot % kBatch, instance, order);
}

}  // namespace

Reach<double> reach_of(const Instance& instance, const Shape& shape) {
  const auto [u, v] = shape.anchor_of(instance.image);
  const double side = std::abs(shape.width * std::max(u, 1 - u) * instance.scale_x);
  // A sheet's smaller frames lie nearer to the position than its largest.
  const double bottom = shape.bottom + std::min(-v * shape.height, 0.0);
  const double top = shape.bottom + std::max((1 - v) * shape.height, 0.0);
  const auto [low, high] = std::minmax({bottom * instance.scale_y, top * instance.scale_y});
  if (instance.roll == 0) return {side, low, high};
  // Rolling moves no corner farther than its arc, nor outside its circle.
  const double radius = length({side, std::max(-low, high), 0});
  const double arc = radius * std::abs(std::remainder(instance.roll, 360.0)) * (std::numbers::pi / 180);
  return {std::min(side + arc, radius), std::max(low - arc, -radius), std::min(high + arc, radius)};
}

InstanceTree::InstanceTree(std::span<const Instance> instances, const Shape& shape,
                           const base::Workers& workers, std::span<Instance> spare) {
  const std::size_t count = instances.size();
  const std::vector<std::uint32_t> slots = slots_of(instances, workers);
  batches_ = std::make_unique_for_overwrite<InstanceBatch[]>(batches_for(count));  // NOLINT(*-avoid-c-arrays)
  // A frame reads batches from all over the array, and in small pages would wait for each one's address.
  // But huge pages would all be taken before any of `spare` is given up.
  if (spare.empty()) base::prefer_huge_pages(batches_.get(), batches_for(count) * sizeof(InstanceBatch));
  if (count > 0) batches_[batches_for(count) - 1] = {};

  // Each instance goes first to the end of its run, so that memory is taken as fast as it is given up.
  std::vector<std::size_t> filled(count / kRun + 1);
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t run = slots[i] / kRun;
    put(batches_.get(), run * kRun + filled[run]++, instances[i], static_cast<std::int32_t>(i));
    if (!spare.empty() && (i + 1) % kRun == 0)
      base::release_pages(std::as_writable_bytes(spare.subspan(i + 1 - kRun, kRun)));
  }
  workers.for_each_run(count, kRun, [&](std::size_t first, std::size_t end) {
    const std::vector<InstanceBatch> run(batches_.get() + first / kBatch, batches_.get() + batches_for(end));
    for (std::size_t k = 0; k < end - first; ++k) {
      const std::int32_t order = run[k / kBatch].paint.order[k % kBatch];
      put(batches_.get(), slots[order], run[k / kBatch][k % kBatch], order);
    }
  });
  sorted_spread_ = fit_boxes(count, shape, workers);
}

void InstanceTree::replace(std::span<const Instance> instances, const Shape& shape,
                           const base::Workers& workers) {
  if (instances.size() == size()) {
    workers.for_each_run(size(), kRun, [&](std::size_t first, std::size_t end) {
      for (std::size_t slot = first; slot < end; ++slot) {
        const std::int32_t order = batches_[slot / kBatch].paint.order[slot % kBatch];
        put(batches_.get(), slot, instances[order], order);
      }
    });
    if (fit_boxes(size(), shape, workers) <= kMostDrift * sorted_spread_) return;
  }
  *this = InstanceTree(instances, shape, workers);
}

double InstanceTree::fit_boxes(std::size_t count, const Shape& shape, const base::Workers& workers) {
  std::vector<Bounds> level(batches_for(count));
  std::atomic<unsigned> varying = 0;
  workers.for_each_run(count, kRun, [&](std::size_t first, std::size_t end) {
    for (std::size_t slot = first; slot < end; ++slot) {
      const Instance instance = batches_[slot / kBatch][slot % kBatch];
      level[slot / kBatch].include({instance.position, instance.position, reach_of(instance, shape)});
    }
    varying |= varying_columns(first, end);
  });
  varying_ = varying;
  double spread = 0;
  for (const Bounds& box : level) spread += dot(box.high - box.low, {1, 1, 1});
  boxes_ = BoxTree(count, std::move(level));
  return spread;
}

unsigned InstanceTree::varying_columns(std::size_t first, std::size_t end) const {
  InstanceBatch alike;
  for (std::size_t lane = 0; lane < kBatch; ++lane) alike.set(lane, batches_[0][0], 0);
  unsigned varying = 0;
  InstanceBatch::for_each_column([&](unsigned bit, const auto& column) {
    for (std::size_t slot = first; slot < end && (varying & bit) == 0; slot += kBatch) {
      const std::size_t bytes = std::min(kBatch, end - slot) * sizeof column(alike)[0];
      if (std::memcmp(column(batches_[slot / kBatch]).data(), column(alike).data(), bytes) != 0)
        varying |= bit;
    }
  });
  return varying;
}

}  // namespace placard::billboard
