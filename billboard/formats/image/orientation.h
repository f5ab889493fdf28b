#pragma once

#include <optional>
#include <string_view>

#include "placard/image.h"

// TIFF's orientation tag, which Exif shares. It runs from 1, for a picture that is stored upright, to 8.

namespace placard::io {

/// Turns a picture as its tag says. A tag outside 1 to 8 changes nothing.
Image upright(Image stored, int orientation);

/// Reads the tag from the body of a JPEG's APP1 segment. Returns nothing if that is not Exif, or has no such
/// tag.
std::optional<int> exif_orientation(std::string_view segment);

}  // namespace placard::io
