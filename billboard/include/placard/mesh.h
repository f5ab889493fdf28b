#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "placard/fill.h"
#include "placard/vec3.h"

namespace placard {

/// The most triangles in one mesh.
inline constexpr std::size_t kMaxTriangles = 10'000'000;

struct MeshVertex {
  Vec3 position{};
  std::array<float, 3>
      normal{};               ///< It may have any length. If it is zero, each triangle's own normal is used.
  std::array<float, 2> uv{};  ///< v = 0 is the bottom of the texture.
  Color color{255, 255, 255, 255};
};

/// What a part's alpha does: nothing, discard what is under the cutoff, or blend.
enum class MeshAlpha { kOpaque, kMask, kBlend };

/// The triangles that share a material. Their fronts are counter-clockwise.
struct MeshPart {
  std::vector<MeshVertex> vertices{};
  std::vector<std::uint32_t> indices{};  ///< Three for each triangle.
  std::shared_ptr<const Image> texture{};
  std::array<Wrap, 2> wrap{Wrap::kRepeat, Wrap::kRepeat};
  bool nearest = false;             ///< Whether the texture is read unfiltered.
  Color color{255, 255, 255, 255};  ///< Multiplies the texture and the vertices' colours.
  MeshAlpha alpha = MeshAlpha::kOpaque;
  double cutoff = 0.5;
  bool double_sided = true;
  bool lit = true;  ///< Whether the scene's light applies, in a layer that is lit.
  /// Light of its own, which is this colour, times the strength, times the texture if there is one.
  Color emission{0, 0, 0, 255};
  double emission_strength = 1;
  std::shared_ptr<const Image> emission_texture{};  ///< Laid out as `texture` is, which it needs.
};

struct TriangleMesh {
  std::vector<MeshPart> parts{};
};

std::size_t triangle_count(const TriangleMesh& mesh);

enum class UpAxis { kY, kZ };

/// Turns a mesh that was modelled with this axis up so that +Y is. With +Z up, its front is -Y.
TriangleMesh stood_upright(TriangleMesh mesh, UpAxis up);

}  // namespace placard
