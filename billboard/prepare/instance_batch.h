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
