#pragma once

#include <optional>
#include <string_view>

#include "placard/image.h"

// TIFF's orientation tag, which Exif shares. It runs from 1, for a picture that is stored upright, to 8.

namespace placard::io {

/// Any other tag counts as 1.
Image upright(Image stored, int orientation);

/// From the body of a JPEG's APP1 segment. Nothing if that is not Exif, or has no such tag.
std::optional<int> exif_orientation(std::string_view segment);

}  // namespace placard::io
