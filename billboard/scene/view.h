#pragma once

#include "placard/camera.h"
#include "raster/setup/primitives.h"

namespace placard::billboard {

/// A camera in the one form that all its spellings come to.
struct View {
  Vec3 eye;
  Vec3 right, up, back;
  raster::Projection projection;
  Vec3 toward_light{};  ///< It has unit length if the scene has a light.
};

/// The sine and cosine, the same on every machine.
std::array<double, 2> sin_cos(double degrees);

/// Returns the camera's own up vector, or the default.
Vec3 up_of(const LookAt& camera);

/// Throws InputError, naming the camera's key, if the camera is not a usable one.
View view_of(const Camera& camera, int width, int height);

}  // namespace placard::billboard
