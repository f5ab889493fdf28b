#pragma once

#include <memory>

#include "billboard/prepare/box_tree.h"
#include "billboard/scene/shape.h"

namespace placard::billboard {

/// How far an instance's card extends from its position, in the layer's units.
Reach<double> reach_of(const Instance& instance, const Shape& shape);

/// A layer's instances, with neighbours stored together. Nothing in it depends on a camera. An instance's
/// order here is its place in the layer.
class InstanceTree {
 public:
  /// `spare` is the same instances' memory, if their owner is done with it. It is given up as it is read, so
  /// that they are never held twice.
  InstanceTree(std::span<const Instance> instances, const Shape& shape, const base::Workers& workers,
               std::span<Instance> spare = {});

  /// Given as many instances as before, it keeps each in its old batch until the batches have spread too far.
  void replace(std::span<const Instance> instances, const Shape& shape, const base::Workers& workers);

  [[nodiscard]] std::size_t size() const { return boxes_.size(); }
  [[nodiscard]] const InstanceBatch& batch(std::size_t index) const { return batches_[index]; }
  [[nodiscard]] const BoxTree& boxes() const { return boxes_; }

  /// Whether a column, by its bit, holds more than one value. In most layers few do.
  [[nodiscard]] bool varies(unsigned column) const { return (varying_ & column) != 0; }

 private:
  /// Returns the bits of the columns in which a slot from `first` to `end` differs from the tree's first.
  [[nodiscard]] unsigned varying_columns(std::size_t first, std::size_t end) const;
  /// Returns the sum of the sides of the batches' boxes.
  double fit_boxes(std::size_t count, const Shape& shape, const base::Workers& workers);

  // NOLINTNEXTLINE(*-avoid-c-arrays): a vector would touch every page at once
  std::unique_ptr<InstanceBatch[]> batches_;
  BoxTree boxes_;
  unsigned varying_ = 0;
  double sorted_spread_ = 0;
};

}  // namespace placard::billboard
