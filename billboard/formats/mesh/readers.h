#pragma once

#include "placard/files.h"

// The readers throw InputError with the place and the cause; call them inside `in_file`.

namespace placard::io {

inline constexpr std::size_t kMaxMeshBytes = std::size_t{2047} << 20;

inline bool is_mesh_extension(std::string_view extension) {
  return extension == ".gltf" || extension == ".glb" || extension == ".obj";
}

TriangleMesh read_gltf(const std::filesystem::path& path, std::string_view bytes, Notices& notices);
TriangleMesh read_obj(const std::filesystem::path& path, std::string_view text, Notices& notices);

}  // namespace placard::io
