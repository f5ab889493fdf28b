#pragma once

#include <algorithm>

#include "placard/image.h"

namespace placard::raster {

/// The pixels with left <= x < right and top <= y < bottom.
struct Box {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;

  [[nodiscard]] int width() const { return right - left; }
  [[nodiscard]] int height() const { return bottom - top; }
  [[nodiscard]] bool empty() const { return right <= left || bottom <= top; }
};

inline Box box_of(const Rect& rect) { return {rect.x, rect.y, rect.x + rect.width, rect.y + rect.height}; }

inline Box intersection(const Box& a, const Box& b) {
  return {std::max(a.left, b.left), std::max(a.top, b.top), std::min(a.right, b.right),
          std::min(a.bottom, b.bottom)};
}

}  // namespace placard::raster
