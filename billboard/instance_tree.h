#pragma once

#include "billboard/box_tree.h"
#include "billboard/shape.h"

namespace placard::billboard {

/// A layer's instances, with neighbours stored together. Nothing in it depends on a camera.
struct InstanceTree {
  /// Unless `clustered`, the instances stay in the order given.
  InstanceTree(std::span<const Instance> instances, std::int32_t first_order, const Shape& shape,
               bool clustered, const raster::Workers& workers);

  std::vector<InstanceBatch> batches;
  BoxTree boxes;
};

}  // namespace placard::billboard
