#pragma once

#include "billboard/formats/mesh/gltf_values.h"

namespace placard::io::gltf {

/// A material's part, and how its vertices find their place in its texture.
struct Surface {
  MeshPart part{.double_sided = false};
  int uv_set = 0;
  Transform uv_transform{};
};

Surface surface_of(const tinygltf::Material& material, GltfData& data, Notices& notices);

}  // namespace placard::io::gltf
