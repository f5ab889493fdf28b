#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace placard {

/// The most pixels along one side of a frame or a texture.
inline constexpr int kMaxImageSide = 16384;

/// Throws InputError unless each side is from 1 to kMaxImageSide.
void check_image_size(std::int64_t width, std::int64_t height);

/// 8-bit RGBA with straight alpha.
struct Color {
  std::uint8_t r = 0;
  std::uint8_t g = 0;
  std::uint8_t b = 0;
  std::uint8_t a = 0;

  bool operator==(const Color&) const = default;
};

/// Divides a premultiplied colour by its alpha.
Color unpremultiplied(Color color);

/// A rectangle of pixels; (0, 0) is the top left.
struct Rect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  bool operator==(const Rect&) const = default;
};

/// Throws InputError unless the region has pixels, and lies inside the frame.
void validate_region(const Rect& region, int frame_width, int frame_height);

/// A value for each pixel, in memory that the caller owns: rows from the top, `stride` values apart.
template <class T>
struct PixelView {
  T* pixels = nullptr;
  int width = 0;
  int height = 0;
  std::ptrdiff_t stride = 0;

  [[nodiscard]] T* row(int y) const { return pixels + y * stride; }
  /// A part of an absent view is absent.
  [[nodiscard]] PixelView part(const Rect& rect) const {
    return {pixels == nullptr ? nullptr : row(rect.y) + rect.x, rect.width, rect.height, stride};
  }
  operator PixelView<const T>() const { return {pixels, width, height, stride}; }
};

using ImageView = PixelView<Color>;

/// Pixels in tightly packed rows from the top.
class Image {
 public:
  Image() = default;
  Image(int width, int height, Color fill = {});
  explicit Image(const PixelView<const Color>& source);

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] Color& at(int x, int y) { return pixels_[index(x, y)]; }
  [[nodiscard]] const Color& at(int x, int y) const { return pixels_[index(x, y)]; }
  [[nodiscard]] std::span<Color> pixels() { return pixels_; }
  [[nodiscard]] std::span<const Color> pixels() const { return pixels_; }
  [[nodiscard]] ImageView view() { return {pixels_.data(), width_, height_, width_}; }
  [[nodiscard]] PixelView<const Color> view() const { return {pixels_.data(), width_, height_, width_}; }

  bool operator==(const Image&) const = default;

 private:
  [[nodiscard]] std::size_t index(int x, int y) const { return static_cast<std::size_t>(y) * width_ + x; }

  int width_ = 0;
  int height_ = 0;
  std::vector<Color> pixels_;
};

}  // namespace placard
