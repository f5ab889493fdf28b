#pragma once

#include <algorithm>
#include <limits>
#include <span>
#include <vector>

#include "base/vectors.h"
#include "base/workers.h"
#include "billboard/prepare/instance_batch.h"

namespace placard::billboard {

inline std::size_t batches_for(std::size_t items) { return (items + kBatch - 1) / kBatch; }

/// A point to be clustered. Single precision is enough to tell neighbours, and halves the memory that sorting
/// moves.
struct Item {
  std::array<float, 3> position;
  std::uint32_t index;

  static Item at(const Vec3& offset, std::uint32_t index) {
    return {{static_cast<float>(offset.x), static_cast<float>(offset.y), static_cast<float>(offset.z)},
            index};
  }
};

/// Puts items in the order of a k-d tree's leaves, so that each batch holds neighbours.
void cluster(std::span<Item> items, const base::Workers& workers);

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

/// One node's box and reach. By default it holds nothing.
struct Bounds {
  static constexpr double kFar = std::numeric_limits<double>::infinity();
  Vec3 low{kFar, kFar, kFar};
  Vec3 high{-kFar, -kFar, -kFar};
  Reach<double> reach{0, kFar, -kFar};

  void include(const Bounds& other) {
    low = each_min(low, other.low);
    high = each_max(high, other.high);
    reach = {std::max(reach.side, other.reach.side), std::min(reach.low, other.reach.low),
             std::max(reach.high, other.reach.high)};
  }
};

/// Level 0 is the items. Node k of each higher level holds items k * kBatch onward of the level below, so
/// its children are batch k there. The top level is one batch.
class BoxTree {
 public:
  BoxTree() = default;
  /// `level` has the bounds of each batch of items.
  BoxTree(std::size_t items, std::vector<Bounds> level);

  [[nodiscard]] int top_level() const { return static_cast<int>(nodes_.size()); }
  [[nodiscard]] std::size_t size() const { return sizes_[0]; }
  [[nodiscard]] std::size_t batch_size(int level, std::size_t batch) const {
    return std::min(kBatch, sizes_[level] - batch * kBatch);
  }
  [[nodiscard]] const NodeBatch& nodes(int level, std::size_t batch) const {
    return nodes_[level - 1][batch];
  }

 private:
  std::vector<std::vector<NodeBatch>> nodes_;
  std::vector<std::size_t> sizes_;
};

}  // namespace placard::billboard
