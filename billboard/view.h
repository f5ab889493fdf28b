#pragma once

#include "placard/camera.h"
#include "raster/quads.h"

namespace placard::billboard {

/// A camera in the one form that all its spellings come to.
struct View {
  Vec3 eye;
  Vec3 right, up, back;
  raster::Projection projection;
};

/// Throws InputError, naming the camera's key, if the camera is not a usable one.
View view_of(const Camera& camera, int width, int height);

}  // namespace placard::billboard
