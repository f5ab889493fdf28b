#include "billboard/formats/image/false_color.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace placard::billboard {
namespace {

constexpr Color kNothing{0, 0, 0, 255};

template <class T, class Paint>
Image painted(const PixelView<T>& values, const Paint& paint) {
  Image image(values.width, values.height);
  for (int y = 0; y < values.height; ++y)
    std::transform(values.row(y), values.row(y) + values.width, &image.at(0, y), paint);
  return image;
}

Color mix(Color from, Color to, double share) {
  const auto channel = [&](double a, double b) {
    return static_cast<std::uint8_t>(std::lround(std::lerp(a, b, share)));
  };
  return {channel(from.r, to.r), channel(from.g, to.g), channel(from.b, to.b), 255};
}

}  // namespace

Image picture_of_depth(const PixelView<float>& depth) {
  float least = std::numeric_limits<float>::infinity();
  float greatest = -least;
  for (int y = 0; y < depth.height; ++y) {
    for (const float value : std::span(depth.row(y), depth.width)) {
      least = std::min(least, value);
      if (std::isfinite(value)) greatest = std::max(greatest, value);
    }
  }
  // The root gives more of the greys to what is near, which is most of a picture.
  return painted(depth, [&](float value) {
    if (!std::isfinite(value)) return kNothing;
    return mix({255, 255, 255}, {32, 32, 32},
               value > least ? std::sqrt((value - least) / (greatest - least)) : 0);
  });
}

Image picture_of_ids(const PixelView<std::int32_t>& ids) {
  return painted(ids, [](std::int32_t id) {
    const std::uint32_t hash = (id + 1U) * 0x9e3779b1U;
    const auto channel = [&](int shift) {
      return static_cast<std::uint8_t>(48 + (hash >> shift & 255) * 13 / 16);
    };
    return id < 0 ? kNothing : Color{channel(24), channel(16), channel(8), 255};
  });
}

Image picture_of_overdraw(const PixelView<std::uint32_t>& overdraw, std::uint32_t most) {
  static constexpr std::array<Color, 4> kRamp{
      {{24, 16, 72}, {140, 36, 112}, {240, 120, 32}, {255, 250, 176}}};
  return painted(overdraw, [&](std::uint32_t count) {
    if (count == 0) return kNothing;
    const double place = std::min(1.0 * count / most, 1.0) * (kRamp.size() - 1);
    const auto step = std::min(static_cast<std::size_t>(place), kRamp.size() - 2);
    return mix(kRamp[step], kRamp[step + 1], place - static_cast<double>(step));
  });
}

std::uint32_t most_overdraw(const PixelView<std::uint32_t>& overdraw) {
  std::uint32_t most = 0;
  for (int y = 0; y < overdraw.height; ++y)
    most = std::max(most, *std::max_element(overdraw.row(y), overdraw.row(y) + overdraw.width));
  return most;
}

}  // namespace placard::billboard
