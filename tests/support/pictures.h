#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <ostream>
#include <string>

#include "placard/renderer.h"

namespace placard {

std::ostream& operator<<(std::ostream& out, const Color& color);
std::ostream& operator<<(std::ostream& out, const Rect& rect);

namespace test {

inline constexpr Color kClear{0, 0, 0, 0};
inline constexpr Color kBlack{0, 0, 0, 255};
inline constexpr Color kWhite{255, 255, 255, 255};
inline constexpr Color kRed{255, 0, 0, 255};
inline constexpr Color kGreen{0, 255, 0, 255};
inline constexpr Color kBlue{0, 0, 255, 255};

inline Color grey(int level, int alpha = 255) {
  const auto byte = static_cast<std::uint8_t>(level);
  return {byte, byte, byte, static_cast<std::uint8_t>(alpha)};
}

Image painted(int width, int height, const std::function<Color(int x, int y)>& paint);
Image cropped(const Image& image, const Rect& rect);
Asset asset_of(Image texture, double width, double height);
Layer layer_of(const Asset& asset, std::vector<Instance> instances, Facing facing = Facing::kScreen);

/// An orthographic view from +Z in which world (x, y) is x pixels from the left and y from the bottom.
Scene pixel_scene(int width, int height, std::vector<Layer> layers);
/// A view from `eye` with a focal length of 50 pixels and (50, 50) at the middle of its 100x100 frame.
Scene lens_scene(const Vec3& eye, const Vec3& target, std::vector<Layer> layers);

/// The first frame.
Image render(const Scene& scene, const RenderOptions& options = {}, const std::optional<Rect>& region = {});
/// The same, after checking that the reference loop and every instruction set agree on it.
Image render_everywhere(const Scene& scene);

testing::AssertionResult same_pixels(const Image& a, const Image& b);
/// The box around, and the number of, the pixels with any alpha.
Rect drawn_bounds(const Image& image);
int drawn_count(const Image& image);
/// The message of the InputError that `work` throws, or "(no error)".
std::string refusal(const std::function<void()>& work);
testing::AssertionResult mentions(const std::string& text, std::initializer_list<std::string> parts);

}  // namespace test
}  // namespace placard
