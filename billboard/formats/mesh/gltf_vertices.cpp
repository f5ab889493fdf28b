#include "billboard/formats/mesh/gltf_vertices.h"

#include <algorithm>

namespace placard::io::gltf {

Vertices Vertices::of(const VertexSource& source, const GltfData& data) {
  std::optional<std::size_t> count;
  const auto read = [&](const std::string& name, int accessor, std::size_t width, bool is_offset) {
    std::vector<double> values = data.numbers(accessor, width, is_offset);
    if (!count) count = values.size() / width;
    if (values.size() != *count * width)
      refuse(name, fmt::format("has {} elements, but POSITION has {}", values.size() / width, *count));
    return values;
  };
  const auto attribute = [&](const std::string& name, std::size_t width) {
    if (!source.attributes.contains(name)) return std::vector<double>();
    std::vector<double> values = read(name, source.attributes.at(name), width, false);
    for (std::size_t k = 0; k < std::min(source.morph_targets.size(), source.morph_weights.size()); ++k) {
      const double weight = source.morph_weights[k];
      base::check_number("weights", weight);
      if (weight == 0 || !source.morph_targets[k].contains(name)) continue;
      const std::vector<double> offsets = read(name, source.morph_targets[k].at(name), width, true);
      for (std::size_t i = 0; i < values.size(); ++i) values[i] += weight * offsets[i];
    }
    return values;
  };
  Vertices vertices{attribute("POSITION", 3),
                    attribute("NORMAL", 3),
                    attribute(fmt::format("TEXCOORD_{}", source.uv_set), 2),
                    attribute("COLOR_0", 4),
                    {},
                    {}};
  for (int set = 0;; ++set) {
    std::vector<double> joints = attribute(fmt::format("JOINTS_{}", set), 4);
    std::vector<double> weights = attribute(fmt::format("WEIGHTS_{}", set), 4);
    if (joints.empty() || weights.empty()) return vertices;
    vertices.joints.push_back(std::move(joints));
    vertices.weights.push_back(std::move(weights));
  }
}

std::optional<Transform> Vertices::skinned(std::size_t vertex, const std::vector<Transform>& skin) const {
  Transform sum{{}, {}};
  double total = 0;
  for (std::size_t set = 0; set < joints.size() && !skin.empty(); ++set) {
    for (std::size_t k = 4 * vertex; k < 4 * vertex + 4; ++k) {
      const double weight = weights[set][k];
      if (weight <= 0) continue;
      check_range("JOINTS", joints[set][k], 0, static_cast<double>(skin.size()) - 1);
      const Transform& joint = skin[static_cast<std::size_t>(joints[set][k])];
      for (std::size_t axis = 0; axis < 3; ++axis)
        sum.axes[axis] = sum.axes[axis] + joint.axes[axis] * weight;
      sum.origin = sum.origin + joint.origin * weight;
      total += weight;
    }
  }
  if (total == 0) return std::nullopt;
  // Stored weights are rounded, and seldom add up to just 1.
  return Transform{{sum.axes[0] / total, sum.axes[1] / total, sum.axes[2] / total}, sum.origin / total};
}

}  // namespace placard::io::gltf
