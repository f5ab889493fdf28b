#include "billboard/draw/model_transform.h"

#include <bit>

#include "base/vectors.h"
#include "billboard/prepare/materials.h"

namespace placard::billboard {

std::optional<Stance> Stance::of(const Instance& instance, const Vec3& origin, const Shape& shape,
                                 const View& view) {
  const Vec3 position = instance.position - view.eye;
  if (!shape.draws_as_mesh(instance, position, view.projection) || instance.scale_x == 0 ||
      instance.scale_y == 0)
    return std::nullopt;
  return at(position, instance, origin);
}

Stance Stance::at(const Vec3& position, const Instance& instance, const Vec3& origin) {
  const auto [sin_yaw, cos_yaw] = sin_cos(instance.yaw);
  const auto [sin_roll, cos_roll] = sin_cos(instance.roll);
  const Vec3 right{cos_yaw, 0, -sin_yaw};
  Stance stance{
      {right * cos_roll + kWorldUp * sin_roll, kWorldUp * cos_roll - right * sin_roll, {sin_yaw, 0, cos_yaw}},
      {instance.scale_x, instance.scale_y, std::abs(instance.scale_x)},
      {}};
  stance.offset =
      position + (stance.axis(0) * origin.x + stance.axis(1) * origin.y + stance.axis(2) * origin.z);
  return stance;
}

Vec3 Stance::axis(std::size_t k) const { return directions[k] * scales[k]; }

std::array<double, 4> Stance::row(const Vec3& gradient, double constant) const {
  return {dot(gradient, axis(0)), dot(gradient, axis(1)), dot(gradient, axis(2)),
          dot(gradient, offset) + constant};
}

raster::Pose pose_of(const Stance& stance, Color tint, std::int32_t order, const View& view, bool srgb) {
  const raster::Projection& projection = view.projection;
  const Vec3 forward = view.back * -1;
  const auto screen_row = [&](const Vec3& pixels_per_unit, double center) {
    return projection.perspective ? stance.row(pixels_per_unit + forward * center, 0)
                                  : stance.row(pixels_per_unit, center);
  };
  raster::Pose pose{screen_row(view.right * projection.focal_x, projection.center_x),
                    screen_row(view.up * -projection.focal_y, projection.center_y),
                    stance.row(forward, 0),
                    {},
                    {},
                    working_color(tint, srgb),
                    std::bit_cast<std::int32_t>(tint),
                    order,
                    (stance.scales[0] < 0) != (stance.scales[1] < 0)};
  const double least = std::min(stance.scales[2], std::abs(stance.scales[1]));
  for (std::size_t k = 0; k < 3; ++k) {
    pose.normal_scale[k] = static_cast<float>(least / stance.scales[k]);
    pose.toward_light[k] = static_cast<float>(dot(view.toward_light, stance.directions[k]));
  }
  return pose;
}

float sorting_depth(const raster::Triangle& triangle, const raster::Pose& pose) {
  Vec3 sum;
  for (const raster::Corner& corner : triangle)
    sum = sum + Vec3{corner.position_s[0], corner.position_s[1], corner.position_s[2]};
  return static_cast<float>(dot({pose.depth[0], pose.depth[1], pose.depth[2]}, sum));
}

}  // namespace placard::billboard
