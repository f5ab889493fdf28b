#include "billboard/draw/model_transform.h"

#include <bit>

#include "base/vectors.h"
#include "billboard/prepare/materials.h"

namespace placard::billboard {

std::optional<ModelTransform> ModelTransform::of(const Instance& instance, const Vec3& origin,
                                                 const Shape& shape, const View& view) {
  const Vec3 position = instance.position - view.eye;
  if (!shape.draws_as_mesh(instance, position, view.projection) || instance.scale_x == 0 ||
      instance.scale_y == 0)
    return std::nullopt;
  return at(position, instance, origin);
}

ModelTransform ModelTransform::at(const Vec3& position, const Instance& instance, const Vec3& origin) {
  const auto [sin_yaw, cos_yaw] = sin_cos(instance.yaw);
  const auto [sin_roll, cos_roll] = sin_cos(instance.roll);
  const Vec3 right{cos_yaw, 0, -sin_yaw};
  ModelTransform model{
      {right * cos_roll + kWorldUp * sin_roll, kWorldUp * cos_roll - right * sin_roll, {sin_yaw, 0, cos_yaw}},
      {instance.scale_x, instance.scale_y, std::abs(instance.scale_x)},
      {}};
  model.offset = position + (model.axis(0) * origin.x + model.axis(1) * origin.y + model.axis(2) * origin.z);
  return model;
}

Vec3 ModelTransform::axis(std::size_t k) const { return directions[k] * scales[k]; }

std::array<double, 4> ModelTransform::row(const Vec3& gradient, double constant) const {
  return {dot(gradient, axis(0)), dot(gradient, axis(1)), dot(gradient, axis(2)),
          dot(gradient, offset) + constant};
}

raster::Pose pose_of(const ModelTransform& model, Color tint, std::int32_t order, const View& view,
                     bool srgb) {
  const raster::Projection& projection = view.projection;
  const Vec3 forward = view.back * -1;
  const auto screen_row = [&](const Vec3& pixels_per_unit, double center) {
    return projection.perspective ? model.row(pixels_per_unit + forward * center, 0)
                                  : model.row(pixels_per_unit, center);
  };
  raster::Pose pose{screen_row(view.right * projection.focal_x, projection.center_x),
                    screen_row(view.up * -projection.focal_y, projection.center_y),
                    model.row(forward, 0),
                    {},
                    {},
                    working_color(tint, srgb),
                    std::bit_cast<std::int32_t>(tint),
                    order,
                    (model.scales[0] < 0) != (model.scales[1] < 0)};
  const double least = std::min(model.scales[2], std::abs(model.scales[1]));
  for (std::size_t k = 0; k < 3; ++k) {
    pose.normal_scale[k] = static_cast<float>(least / model.scales[k]);
    pose.toward_light[k] = static_cast<float>(dot(view.toward_light, model.directions[k]));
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
