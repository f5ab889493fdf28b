// From the bytes of a colour target to a picture.

#include <cstring>

#include "golden/backends/gpu/job.h"
#include "golden/shared/srgb.h"

namespace placard::gpu {
namespace {

std::uint8_t byte_of(float level) { return static_cast<std::uint8_t>(std::lround(std::min(level, 255.0F))); }

Image samples_of(const Setup& setup, std::span<const std::byte> target) {
  Image image(setup.width, setup.height, setup.background);
  if (!setup.float_target) {
    std::memcpy(static_cast<void*>(image.pixels().data()), target.data(), target.size());
    return image;
  }
  for (std::size_t i = 0; i < image.pixels().size(); ++i) {
    std::array<float, 4> pixel{};
    std::memcpy(pixel.data(), &target[i * sizeof(pixel)], sizeof(pixel));
    if (setup.state.ignore_alpha) pixel[3] = 1;
    const auto straight = [&](std::size_t channel) {
      const float level = 255 * pixel[channel] / pixel[3];
      return byte_of(setup.state.blends_light() ? golden::linear_to_srgb(level) : level);
    };
    if (pixel[3] > 0) image.pixels()[i] = {straight(0), straight(1), straight(2), byte_of(255 * pixel[3])};
  }
  return image;
}

}  // namespace

Image picture_of(const Setup& setup, std::span<const std::byte> target) {
  Image samples = samples_of(setup, target);
  // Alpha-to-coverage leaves each fragment's alpha in its samples.
  for (Color& pixel : samples.pixels()) pixel = setup.state.background_of(pixel);
  const int side = setup.supersample;
  if (side == 1) return samples;
  const bool linear = setup.state.blends_light();
  Image picture(setup.width / side, setup.height / side, setup.background);
  for (int y = 0; y < picture.height(); ++y) {
    for (int x = 0; x < picture.width(); ++x) {
      std::array<float, 4> sum{};
      for (int k = 0; k < side * side; ++k) {
        const auto [r, g, b, a] = samples.at(x * side + k % side, y * side + k / side);
        const auto color = golden::working_color({r / 255.0, g / 255.0, b / 255.0, 1}, linear);
        for (std::size_t channel = 0; channel < 4; ++channel) sum[channel] += color[channel] * a;
      }
      const auto mean = [&](std::size_t channel) {
        const float level = 255 * sum[channel] / sum[3];
        return byte_of(linear ? golden::linear_to_srgb(level) : level);
      };
      if (sum[3] > 0) picture.at(x, y) = {mean(0), mean(1), mean(2), byte_of(sum[3] / (side * side))};
    }
  }
  return picture;
}

}  // namespace placard::gpu
