#include "bench/workloads/sprites.h"

#include <vector>

#include "bench/workloads/noise.h"

namespace placard::scenes {

Image paint(int width, int height, const std::function<Color(double, double)>& color_at) {
  Image image(width, height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) image.at(x, y) = color_at((x + 0.5) / width, 1 - (y + 0.5) / height);
  }
  return image;
}

Asset asset_of(Image texture) {
  Asset asset;
  asset.texture = std::make_shared<Image>(std::move(texture));
  return asset;
}

Image grass_tuft(int side, int blades, double thickness, std::uint64_t seed) {
  struct Blade {
    double root, lean, height, shade;
  };
  Chance chance(seed);
  std::vector<Blade> tuft(blades);
  for (Blade& blade : tuft) {
    const double spread = chance.between(-1, 1);
    blade = {0.5 + 0.15 * spread, 0.22 * spread + chance.between(-0.1, 0.1), chance.between(0.4, 0.95),
             chance.between(0.7, 1)};
  }
  return paint(side, side, [&](double u, double v) {
    double alpha = 0;
    double shade = 0.7;
    for (const Blade& blade : tuft) {
      const double t = v / blade.height;
      const double inside = thickness / 2 * (1 - t * t) - std::abs(u - blade.root - blade.lean * t * t);
      const double cover = t < 1 ? std::clamp(inside * side + 0.5, 0.0, 1.0) : 0;
      shade = std::lerp(shade, blade.shade * (0.45 + 0.55 * t), cover);
      alpha = std::max(alpha, cover);
    }
    return to_color({shade, shade, shade}, alpha);
  });
}

Image map_pin(int width, int height) {
  return paint(width, height, [&](double u, double v) {
    const Vec3 from_head{u - 0.5, (v - 0.68) * 1.64, 0};
    const double tail = v < 0.57 ? std::min(0.76 * (v - 0.02) - std::abs(from_head.x), 0.1) * 0.9 : -1;
    const double inside = std::max(0.47 - length(from_head), tail);
    const Vec3 body =
        mix({0.55, 0.1, 0.08}, mix({0.8, 0.16, 0.12}, {0.97, 0.4, 0.3}, v), smooth_step(0.03, 0.06, inside));
    return to_color(mix(body, {1, 1, 1}, smooth_step(0.19, 0.17, length(from_head))), inside * width + 0.5);
  });
}

Asset recolored_sheet(const Image& sprite, int frames) {
  const int width = sprite.width();
  Image sheet(frames * width, sprite.height());
  for (int y = 0; y < sprite.height(); ++y) {
    for (int x = 0; x < sheet.width(); ++x) {
      const int frame = x / width;
      const Color texel = sprite.at(x % width, y);
      // A frame's bits choose the channels that take the sprite's red. The others take its blue.
      const auto channel = [&](int bit) { return ((frame % 7 + 1) & bit) != 0 ? texel.r : texel.b; };
      sheet.at(x, y) = {channel(1), channel(2), channel(4), texel.a};
    }
  }
  Asset asset = asset_of(std::move(sheet));
  asset.images = atlas_grid(frames, 1);
  for (int frame = 0; frame < frames; ++frame) asset.frames.push_back("frame_" + std::to_string(frame));
  return asset;
}

Image round_dot(int side, Color color) {
  return paint(side, side, [&](double u, double v) {
    const double cover = std::clamp(side * (0.5 - std::hypot(u - 0.5, v - 0.5)), 0.0, 1.0);
    return Color{color.r, color.g, color.b, static_cast<std::uint8_t>(std::lround(cover * color.a))};
  });
}

Image rain_streak(int width, int height) {
  return paint(width, height, [](double /*u*/, double v) { return to_color({0.8, 0.9, 1}, 0.8 - 0.25 * v); });
}

Image name_plate(int width, int height) {
  return paint(width, height, [&](double u, double v) {
    const double radius = height / 4.0;
    const double inside = radius - std::hypot(std::max(std::abs(u - 0.5) * width - width / 2.0 + radius, 0.0),
                                              std::max(std::abs(v - 0.5) * height - radius, 0.0));
    const bool ink = std::abs(u - 0.5) < 0.42 && std::abs(v - 0.5) < 0.22 && noise(40 * u, 3 * v, 1) > 0.5;
    return to_color(ink ? Vec3{0.1, 0.1, 0.15} : Vec3{0.96, 0.93, 0.8}, inside + 0.5);
  });
}

Image wire_fence(int side) {
  return paint(side, side, [&](double u, double v) {
    const double from_wire =
        std::min(std::abs(std::remainder(u + v, 0.125)), std::abs(std::remainder(u - v, 0.125)));
    return to_color(Vec3{0.7, 0.72, 0.75} * (0.7 + 0.3 * v), (0.012 - from_wire) * side + 0.5);
  });
}

Image smoke_puff(int side, std::uint64_t seed) {
  const auto shift = static_cast<double>(seed % 1000);
  return paint(side, side, [&](double u, double v) {
    const double billow = noise(5 * u + shift, 5 * v, 5);
    const double radius = length({u - 0.5, v - 0.5, 0}) + 0.2 * (billow - 0.5);
    const double shade = 0.6 + 0.4 * smooth_step(0.45, 0.05, radius) - 0.25 * (billow - 0.5);
    return to_color({shade, shade, shade}, smooth_step(0.44, 0.12, radius));
  });
}

}  // namespace placard::scenes
