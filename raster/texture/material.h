#pragma once

#include <cmath>
#include <memory>
#include <optional>
#include <vector>

#include "placard/fill.h"
#include "raster/texture/atlas.h"
#include "raster/texture/occupancy.h"
#include "raster/texture/outline.h"

namespace placard::raster {

/// A filtered channel is its 8-bit value times this.
inline constexpr int kWeightSum = 1 << 14;
inline constexpr int kFullSample = 255 * kWeightSum;
/// A filtered channel times a tint channel, when both are 255.
inline constexpr double kFullProduct = 255.0 * kFullSample;

struct Mesh {
  std::vector<MeshTriangle> triangles;
  Outline outline;
};

/// The part of the unit square that a primitive draws.
struct Cutout {
  [[nodiscard]] std::size_t index_of(std::size_t image) const { return meshes.size() == 1 ? 0 : image; }
  [[nodiscard]] const Mesh& of(std::size_t image) const { return meshes[index_of(image)]; }

  std::vector<Mesh> meshes;  ///< One for all images, or one for each.

  /// A primitive that may read a deeper mip level than this is drawn whole.
  std::optional<int> deepest_level;
};

/// What is done to a sample's colour before the tint. Colours run from 0 to 1.
struct Recolor {
  std::array<float, 3> color, hue;
  /// How far each instance leans towards the hue. The index is its order minus `first_order`.
  std::vector<float> shares;
  std::int32_t first_order;
};

/// Light, fog and sRGB. Colours are working values, in which 1 is white.
struct Shading {
  bool srgb = false;
  bool lit = false;
  std::array<float, 3> ambient{1, 1, 1};
  std::array<float, 3> direct{};
  /// What triangles give off, whatever the light. It is multiplied by the atlas's `normals`, if it has any.
  std::optional<std::array<float, 3>> emission{};
  /// Fog's share is (depth - fog_start) * fog_per_depth, kept from 0 to 1, times `most_fog`.
  std::array<float, 3> fog{};
  float fog_start = 0;
  float fog_per_depth = 0;
  float most_fog = 0;
};

/// Everything that the primitives of one draw share.
struct Material {
  std::shared_ptr<const Atlas> atlas;
  Filter filter = Filter::kTrilinear;
  AlphaMode alpha = AlphaMode::kTest;
  double cutoff = 0.5;
  /// The level of detail is the computed one plus `lod_offset` or, when fixed, `lod_offset` alone.
  bool fixed_lod = false;
  double lod_offset = 0;
  std::optional<Cutout> cutout;
  std::optional<Recolor> recolor;
  std::optional<Shading> shading;
  bool cross_fades = false;
  /// Whether the primitives are a mesh's triangles, which always have `shading`.
  bool triangles = false;
  bool double_sided = true;
  /// If the atlas is one white texel, its alpha. The fast paths then read nothing.
  std::optional<std::uint8_t> plain_alpha;
  /// Null when every fragment is to be sampled.
  std::shared_ptr<const Occupancy> occupancy;

  [[nodiscard]] bool blended() const { return alpha != AlphaMode::kTest; }
  /// Whether samples go through the Shader on their way to the tint.
  [[nodiscard]] bool shaded() const { return shading || recolor || cross_fades; }
  /// The least product of filtered and tint alpha that has any effect.
  [[nodiscard]] float least_alpha() const {
    return blended() ? 1 : static_cast<float>(cutoff * kFullProduct);
  }
};

}  // namespace placard::raster
