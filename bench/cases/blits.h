#pragma once

#include <vector>

#include "placard/scene.h"

namespace placard::cases {

/// One stamp, with its top left corner at a corner of a pixel.
struct Blit {
  int stamp, x, y;
};

/// A scene as a 2D library would draw it.
struct BlitList {
  /// One for each image and tint in use. They are premultiplied, and have had any alpha test.
  std::vector<Image> stamps;
  std::vector<Blit> blits;  ///< From the bottom to the top.
  Color background;         ///< Premultiplied.
  bool adds = false;
};

/// The scene must be one flat layer of upright sprites under an orthographic camera. Throws unless they have
/// their own size and lie on whole pixels.
BlitList blits_of(const Scene& scene);

}  // namespace placard::cases
