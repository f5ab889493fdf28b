#pragma once

#include <span>

#include "billboard/formats/mesh/gltf_data.h"

// The small values that glTF's nodes, meshes and materials are made of.

namespace placard::io::gltf {

using tinygltf::Value;

struct Transform {
  std::array<Vec3, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  Vec3 origin{};

  bool operator==(const Transform&) const = default;

  [[nodiscard]] Vec3 turn(const Vec3& v) const { return axes[0] * v.x + axes[1] * v.y + axes[2] * v.z; }
  [[nodiscard]] Transform after(const Transform& inner) const {
    return {{turn(inner.axes[0]), turn(inner.axes[1]), turn(inner.axes[2])}, turn(inner.origin) + origin};
  }
  [[nodiscard]] bool mirrors() const { return dot(cross(axes[0], axes[1]), axes[2]) < 0; }
  [[nodiscard]] Transform for_normals() const {
    const double sign = mirrors() ? -1 : 1;
    return {{cross(axes[1], axes[2]) * sign, cross(axes[2], axes[0]) * sign, cross(axes[0], axes[1]) * sign}};
  }
};

inline Vec3 vector_at(const std::vector<double>& numbers, std::size_t first) {
  return {numbers[first], numbers[first + 1], numbers[first + 2]};
}

/// A list that the file gives, or else its default.
std::vector<double> given_or(std::string_view key, const std::vector<double>& given,
                             std::vector<double> usual);

/// Reads a matrix of 16 numbers, stored in columns.
Transform matrix_at(const std::vector<double>& numbers, std::size_t first);
/// `rotation` is a quaternion.
Transform composed(const Vec3& translation, std::span<const double> rotation, const Vec3& scale);
Transform transform_of(const tinygltf::Node& node);

/// glTF's colours are linear light, and ours are sRGB levels.
Color color_at(const std::vector<double>& numbers, std::size_t first);

/// A value that is absent has no members and no numbers.
const Value& member(const Value& object, const std::string& key);
std::vector<double> numbers_in(const Value& value);
int whole_or(const Value& value, int usual);

}  // namespace placard::io::gltf
