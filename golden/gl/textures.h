#pragma once

#include <vector>

#include "golden/gl/context.h"
#include "placard/fill.h"
#include "raster/atlas.h"

namespace placard::gl {

/// A texture set on the driver. Textures of one size share an array texture.
struct Textures {
  Textures(const raster::TextureSet& set, Filter filter);

  GLenum target;
  std::vector<Object> objects;
  std::vector<float> image_table;  ///< The vertex shader's `images`.
};

}  // namespace placard::gl
