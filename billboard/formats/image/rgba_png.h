#pragma once

#include <optional>
#include <string_view>

#include "placard/image.h"

namespace placard::io {

/// Decodes the usual PNG, 8-bit RGBA with no interlacing, straight into its image. stb would fill three more
/// buffers of that size on the way. It returns nothing for any other kind, and for a file with any oddity.
std::optional<Image> decode_rgba_png(std::string_view png, int width, int height);

}  // namespace placard::io
