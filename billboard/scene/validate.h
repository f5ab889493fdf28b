#pragma once

#include "placard/scene.h"

// Each throws InputError as "key: cause", with the keys of the file formats.

namespace placard::billboard {

inline constexpr std::size_t kMaxImages = 65536;
inline constexpr std::size_t kMaxCutoutTriangles = 4096;
inline constexpr std::size_t kMaxMeshParts = 65536;
inline constexpr double kDeepestLod = 32;
/// glTF allows a cutoff above 1, which hides the whole part.
inline constexpr double kHighestPartCutoff = 2;

/// A mesh alone ignores its instances' images.
inline std::size_t image_limit_of(const Layer& layer) {
  return layer.asset ? layer.asset->images.size() : kMaxImages;
}

void validate(const Asset& asset);
void validate(const TriangleMesh& mesh);
void validate_triangle_count(std::size_t count);
void validate(const Instance& instance, std::size_t image_count);
void validate(std::span<const Instance> instances, std::size_t image_count);
/// The layer's own settings: not its asset or instances.
void validate_settings(const Layer& layer);
/// The scene's own settings: not its cameras or layers.
void validate_settings(const Scene& scene);
void validate_frame(std::size_t frame, const Scene& scene);
void validate_instance_count(std::size_t count);
/// All but the cameras, which are checked as they are used.
void validate(const Scene& scene);

}  // namespace placard::billboard
