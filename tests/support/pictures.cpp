#include "tests/support/pictures.h"

#include <fmt/core.h>

#include <algorithm>

#include "placard/error.h"

namespace placard {

std::ostream& operator<<(std::ostream& out, const Color& color) {
  return out << fmt::format("({}, {}, {}, {})", color.r, color.g, color.b, color.a);
}
std::ostream& operator<<(std::ostream& out, const Rect& rect) {
  return out << fmt::format("{}x{} at ({}, {})", rect.width, rect.height, rect.x, rect.y);
}

namespace test {

Image painted(int width, int height, const std::function<Color(int, int)>& paint) {
  Image image(width, height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) image.at(x, y) = paint(x, y);
  }
  return image;
}

Image cropped(const Image& image, const Rect& rect) {
  return painted(rect.width, rect.height, [&](int x, int y) { return image.at(rect.x + x, rect.y + y); });
}

Asset asset_of(Image texture, double width, double height) {
  Asset asset;
  asset.texture = std::make_shared<Image>(std::move(texture));
  asset.width = width;
  asset.height = height;
  return asset;
}

Layer layer_of(const Asset& asset, std::vector<Instance> instances, Facing facing) {
  return {std::make_shared<Asset>(asset), std::move(instances), facing};
}

Scene pixel_scene(int width, int height, std::vector<Layer> layers) {
  const LookAt camera{.eye = {width / 2.0, height / 2.0, 100},
                      .target = {width / 2.0, height / 2.0, 0},
                      .ortho_height = height};
  return {width, height, kClear, {camera}, std::move(layers)};
}

Scene lens_scene(const Vec3& eye, const Vec3& target, std::vector<Layer> layers) {
  return {100, 100, kClear, {LookAt{.eye = eye, .target = target, .fov_y = 90}}, std::move(layers)};
}

Image render(const Scene& scene, const RenderOptions& options, const std::optional<Rect>& region) {
  Image image(region ? region->width : scene.width, region ? region->height : scene.height, {1, 2, 3, 4});
  Renderer(scene, options).render(scene.cameras.at(0), image.view(), region);
  return image;
}

Image render_everywhere(const Scene& scene) {
  Image reference = render(scene, {.reference = true});
  for (const Isa isa : supported_isas())
    EXPECT_TRUE(same_pixels(render(scene, {.isa = isa}), reference)) << name_of(isa);
  return reference;
}

testing::AssertionResult same_pixels(const Image& a, const Image& b) {
  if (a.width() != b.width() || a.height() != b.height())
    return testing::AssertionFailure() << "the sizes differ";
  const auto [in_a, in_b] = std::mismatch(a.pixels().begin(), a.pixels().end(), b.pixels().begin());
  if (in_a == a.pixels().end()) return testing::AssertionSuccess();
  const auto index = in_a - a.pixels().begin();
  return testing::AssertionFailure() << fmt::format("pixel ({}, {}) is {} against {}", index % a.width(),
                                                    index / a.width(), testing::PrintToString(*in_a),
                                                    testing::PrintToString(*in_b));
}

Rect drawn_bounds(const Image& image) {
  int left = image.width();
  int top = image.height();
  int right = 0;
  int bottom = 0;
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      if (image.at(x, y).a == 0) continue;
      left = std::min(left, x);
      top = std::min(top, y);
      right = std::max(right, x + 1);
      bottom = y + 1;
    }
  }
  return right == 0 ? Rect{} : Rect{left, top, right - left, bottom - top};
}

int drawn_count(const Image& image) {
  return static_cast<int>(
      std::count_if(image.pixels().begin(), image.pixels().end(), [](Color c) { return c.a > 0; }));
}

std::string refusal(const std::function<void()>& work) {
  try {
    work();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(no error)";
}

testing::AssertionResult mentions(const std::string& text, std::initializer_list<std::string> parts) {
  for (const std::string& part : parts) {
    if (text.find(part) == std::string::npos)
      return testing::AssertionFailure() << "'" << part << "' is not in: " << text;
  }
  return testing::AssertionSuccess();
}

}  // namespace test
}  // namespace placard
