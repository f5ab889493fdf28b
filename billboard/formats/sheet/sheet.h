#pragma once

#include <functional>
#include <string>

#include "placard/asset.h"

namespace placard::io {

/// One sprite as a packer left it.
struct PackedFrame {
  enum class Rotation { kNone, kClockwise, kCounterClockwise };
  using Triangle = std::array<std::array<double, 2>, 3>;

  std::string name;
  std::shared_ptr<const Image> page;
  Rect packed{};  ///< Its width and height are those before any turn.
  Rotation rotation = Rotation::kNone;
  Rect source{};  ///< The whole sprite's size, and where in it the packed part goes.
  /// In the page's texels. If there are any, the rest of the rectangle belongs to other frames.
  std::vector<Triangle> triangles{};
  std::optional<std::array<double, 2>> pivot{};  ///< A point (u, v) of the whole sprite.
  bool premultiplied = false;

  // Each throws InputError with the cause.
  void check_inside_page() const;
  void check_fits_source() const;
};

/// Gives the picture that a sheet calls by this name, which is empty if the sheet gives none.
using PageLoader = std::function<std::shared_ptr<const Image>(const std::string& name, bool is_only_page)>;

/// An asset with each frame as it was before packing: upright, and with what was trimmed put back.
Asset unpack(const std::vector<PackedFrame>& frames);

}  // namespace placard::io
