#include "billboard/formats/mesh/gltf_values.h"

#include <algorithm>
#include <cmath>

#include "raster/texture/srgb.h"

namespace placard::io::gltf {

std::vector<double> given_or(std::string_view key, const std::vector<double>& given,
                             std::vector<double> usual) {
  if (given.empty()) return usual;
  if (given.size() != usual.size())
    refuse(key, fmt::format("has {} numbers, but must have {}", given.size(), usual.size()));
  for (const double number : given) base::check_number(key, number);
  return given;
}

Transform matrix_at(const std::vector<double>& numbers, std::size_t first) {
  return {{vector_at(numbers, first), vector_at(numbers, first + 4), vector_at(numbers, first + 8)},
          vector_at(numbers, first + 12)};
}

Transform composed(const Vec3& translation, std::span<const double> rotation, const Vec3& scale) {
  Transform transform{.origin = translation};
  const Vec3 pole{rotation[0], rotation[1], rotation[2]};
  for (std::size_t k = 0; k < 3; ++k) {
    const Vec3 twice = cross(pole, transform.axes[k]) * 2;
    transform.axes[k] = (transform.axes[k] + twice * rotation[3] + cross(pole, twice)) *
                        std::array{scale.x, scale.y, scale.z}[k];
  }
  return transform;
}

Transform transform_of(const tinygltf::Node& node) {
  if (!node.matrix.empty()) return matrix_at(given_or("matrix", node.matrix, std::vector<double>(16)), 0);
  return composed(vector_at(given_or("translation", node.translation, {0, 0, 0}), 0),
                  given_or("rotation", node.rotation, {0, 0, 0, 1}),
                  vector_at(given_or("scale", node.scale, {1, 1, 1}), 0));
}

Color color_at(const std::vector<double>& numbers, std::size_t first) {
  return {raster::nearest_level(numbers[first]), raster::nearest_level(numbers[first + 1]),
          raster::nearest_level(numbers[first + 2]),
          static_cast<std::uint8_t>(std::lround(255 * std::clamp(numbers[first + 3], 0.0, 1.0)))};
}

const Value& member(const Value& object, const std::string& key) {
  static const Value absent;
  return object.Has(key) ? object.Get(key) : absent;
}

std::vector<double> numbers_in(const Value& value) {
  if (value.IsNumber()) return {value.GetNumberAsDouble()};
  std::vector<double> numbers(value.ArrayLen());
  for (int k = 0; k < std::ssize(numbers); ++k) numbers[k] = value.Get(k).GetNumberAsDouble();
  return numbers;
}

int whole_or(const Value& value, int usual) { return value.IsInt() ? value.GetNumberAsInt() : usual; }

}  // namespace placard::io::gltf
