#include "placard/image.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/system/pages.h"
#include "placard/error.h"

namespace placard {

Color unpremultiplied(Color color) {
  if (color.a == 0) return color;
  for (std::uint8_t* level : {&color.r, &color.g, &color.b})
    *level = static_cast<std::uint8_t>(std::min((255 * *level + color.a / 2) / color.a, 255));
  return color;
}

void check_image_size(std::int64_t width, std::int64_t height) {
  if (width < 1 || height < 1 || width > kMaxImageSide || height > kMaxImageSide) {
    throw InputError(fmt::format("the size is {}x{}, but each side must be from 1 to the limit of {}", width,
                                 height, kMaxImageSide));
  }
}

void validate_region(const Rect& region, int frame_width, int frame_height) {
  const auto [x, y, width, height] = region;
  if (x < 0 || y < 0 || width < 1 || height < 1 || width > frame_width - x || height > frame_height - y) {
    refuse("region", fmt::format("{},{},{},{} is not inside the {}x{} frame", x, y, width, height,
                                 frame_width, frame_height));
  }
}

Image::Image(int width, int height, Color fill) : width_(width), height_(height) {
  check_image_size(width, height);
  const std::size_t count = static_cast<std::size_t>(width) * height;
  base::reserve_huge_pages(pixels_, count);
  // This becomes a memset, where assigning a colour goes pixel by pixel.
  pixels_.resize(count);
  if (fill != Color{}) std::fill(pixels_.begin(), pixels_.end(), fill);
}

Image::Image(const PixelView<const Color>& source) : Image(source.width, source.height) {
  for (int y = 0; y < height_; ++y) std::copy_n(source.row(y), width_, &at(0, y));
}

}  // namespace placard
