#pragma once

#include <bit>

#include "placard/scene.h"
#include "raster/setup/primitives.h"

namespace placard::billboard {

using raster::Column;
using raster::kBatch;

struct Positions {
  Column<double> x, y, z;

  [[nodiscard]] Vec3 operator[](std::size_t lane) const { return {x[lane], y[lane], z[lane]}; }
};

/// Instances as columns.
struct InstanceBatch {
  Positions position;
  Column<float> yaw, roll, scale_x, scale_y;
  raster::Paint paint;

  void set(std::size_t lane, const Instance& instance, std::int32_t order) {
    position.x[lane] = instance.position.x;
    position.y[lane] = instance.position.y;
    position.z[lane] = instance.position.z;
    yaw[lane] = instance.yaw;
    roll[lane] = instance.roll;
    scale_x[lane] = instance.scale_x;
    scale_y[lane] = instance.scale_y;
    paint.image[lane] = instance.image;
    paint.tint[lane] = std::bit_cast<std::int32_t>(instance.tint);
    paint.order[lane] = order;
  }

  /// Calls `visit(bit, column)` for each column but the order, with a bit that stands for it and a function
  /// that picks it from any batch.
  template <class Visit>
  static void for_each_column(const Visit& visit) {
    visit(
        1U << 0, [](auto& batch) -> auto& { return batch.position.x; });
    visit(
        1U << 1, [](auto& batch) -> auto& { return batch.position.y; });
    visit(
        1U << 2, [](auto& batch) -> auto& { return batch.position.z; });
    visit(
        1U << 3, [](auto& batch) -> auto& { return batch.yaw; });
    visit(
        1U << 4, [](auto& batch) -> auto& { return batch.roll; });
    visit(
        1U << 5, [](auto& batch) -> auto& { return batch.scale_x; });
    visit(
        1U << 6, [](auto& batch) -> auto& { return batch.scale_y; });
    visit(
        1U << 7, [](auto& batch) -> auto& { return batch.paint.image; });
    visit(
        1U << 8, [](auto& batch) -> auto& { return batch.paint.tint; });
  }

  [[nodiscard]] Instance operator[](std::size_t lane) const {
    return {position[lane],
            yaw[lane],
            roll[lane],
            scale_x[lane],
            scale_y[lane],
            paint.image[lane],
            std::bit_cast<Color>(paint.tint[lane])};
  }
};

}  // namespace placard::billboard
