#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "billboard/instance_batch.h"
#include "billboard/shape.h"
#include "raster/workers.h"

namespace placard::billboard {

/// How far cards extend from their positions, in the layer's units: up to `side` each way along their right
/// vector, and from `low` to `high` along their up vector.
template <class T>
struct Reach {
  T side, low, high;
};

/// Sibling nodes: for each, a box around the positions beneath it, and the reach of their cards.
struct NodeBatch {
  Positions center;
  Column<float> half_x, half_y, half_z;
  Reach<Column<float>> reach;
};

/// A layer's instances, with neighbours stored together. Nothing in it depends on a camera.
///
/// Level 0 is the instances. Node k of each higher level holds items k * kBatch onward of the level below, so
/// its children are batch k there. The top level is one batch.
class InstanceTree {
 public:
  /// Unless `clustered`, the instances stay in the order given.
  InstanceTree(std::span<const Instance> instances, std::int32_t first_order, const Shape& shape,
               bool clustered, const raster::Workers& workers);

  [[nodiscard]] int top_level() const { return static_cast<int>(nodes_.size()); }
  [[nodiscard]] std::size_t size(int level = 0) const { return sizes_[level]; }
  [[nodiscard]] std::size_t batch_size(int level, std::size_t batch) const {
    return std::min(kBatch, sizes_[level] - batch * kBatch);
  }
  [[nodiscard]] const std::vector<InstanceBatch>& batches() const { return batches_; }
  [[nodiscard]] const NodeBatch& nodes(int level, std::size_t batch) const {
    return nodes_[level - 1][batch];
  }

 private:
  std::vector<InstanceBatch> batches_;
  std::vector<std::vector<NodeBatch>> nodes_;
  std::vector<std::size_t> sizes_;
};

}  // namespace placard::billboard
