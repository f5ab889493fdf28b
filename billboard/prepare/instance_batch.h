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

/// Which of a layer's columns hold more than one value. Most layers use few, and the others need not be read.
struct VaryingColumns {
  bool x = false, y = false, z = false;
  bool yaw = false, roll = false, scale_x = false, scale_y = false;
  bool image = false, tint = false;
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

  /// Calls `visit(flag, column)` for each column but the order. It is given that column's flag in `varying`,
  /// and a function that picks the column from any batch.
  template <class Varying, class Visit>
  static void for_each_column(Varying& varying, const Visit& visit) {
    visit(varying.x, [](auto& batch) -> auto& { return batch.position.x; });
    visit(varying.y, [](auto& batch) -> auto& { return batch.position.y; });
    visit(varying.z, [](auto& batch) -> auto& { return batch.position.z; });
    visit(varying.yaw, [](auto& batch) -> auto& { return batch.yaw; });
    visit(varying.roll, [](auto& batch) -> auto& { return batch.roll; });
    visit(varying.scale_x, [](auto& batch) -> auto& { return batch.scale_x; });
    visit(varying.scale_y, [](auto& batch) -> auto& { return batch.scale_y; });
    visit(varying.image, [](auto& batch) -> auto& { return batch.paint.image; });
    visit(varying.tint, [](auto& batch) -> auto& { return batch.paint.tint; });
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
