#pragma once

#include "billboard/formats/mesh/gltf_values.h"

namespace placard::io::gltf {

/// What a primitive's vertices are made from.
struct VertexSource {
  std::map<std::string, int> attributes;
  std::vector<std::map<std::string, int>> morph_targets;
  std::vector<double> morph_weights;
  int uv_set = 0;

  bool operator==(const VertexSource&) const = default;
};

/// A primitive's attributes, with its morph targets applied. All but the positions may be empty.
struct Vertices {
  std::vector<double> positions, normals, uvs, colors;
  /// Each set has four joints and four weights for each vertex.
  std::vector<std::vector<double>> joints, weights;

  static Vertices of(const VertexSource& source, const GltfData& data);

  [[nodiscard]] std::size_t count() const { return positions.size() / 3; }
  /// The weighted mean of the vertex's joints' transforms. Nothing, if it has no weight.
  [[nodiscard]] std::optional<Transform> skinned(std::size_t vertex,
                                                 const std::vector<Transform>& skin) const;
};

}  // namespace placard::io::gltf
