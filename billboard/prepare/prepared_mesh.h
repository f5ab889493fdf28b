#pragma once

#include "base/large_vector.h"
#include "billboard/prepare/box_tree.h"
#include "raster/setup/triangles.h"

namespace placard::billboard {

/// Neighbouring triangles, as culling reads them.
struct TriangleBatch {
  raster::CornerColumns corners;
  Column<std::int32_t> number;  ///< Each one's place in its mesh.
};

struct PreparedPart {
  raster::Material material;
  base::LargeVector<TriangleBatch> batches;
  BoxTree boxes;
};

/// A layer's mesh with all the work done that needs no camera.
struct PreparedMesh {
  Vec3 origin;  ///< Positions are relative to this.
  base::LargeVector<raster::Triangle> triangles;
  std::vector<PreparedPart> parts;
};

/// The fill settings of a part of the layer's mesh, without its texture.
raster::Material part_settings_of(const Scene& scene, const Layer& layer, const MeshPart& part);
/// Light, fog and emission, for a part that is drawn with this alpha mode.
raster::Shading part_shading_of(const Scene& scene, const Layer& layer, const MeshPart& part, AlphaMode alpha,
                                bool srgb);

/// A part with no texture gets a white one.
raster::TextureSet part_texture_of(const MeshPart& part, const raster::Material& settings);

/// All that a layer's prepared mesh depends on. Layers with equal keys share one.
struct MeshKey {
  const TriangleMesh* mesh;
  Filter filter;
  std::optional<double> lod;
  double lod_bias;
  AlphaMode alpha;
  std::optional<double> cutoff;
  bool tests_blended_parts, lit, fogged;

  static MeshKey of(const Layer& layer) {
    return {layer.mesh.get(),          layer.filter, layer.lod,   layer.lod_bias, layer.alpha, layer.cutoff,
            layer.tests_blended_parts, layer.lit,    layer.fogged};
  }
  auto operator<=>(const MeshKey&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// All that a part's prepared texture depends on, within one layer. Parts often differ only in their colour.
struct PartTextureKey {
  const Image *texture, *emission_texture;
  std::array<Wrap, 2> wrap;
  bool nearest;
  MeshAlpha alpha;
  double cutoff;
  std::uint8_t opacity;

  static PartTextureKey of(const MeshPart& part) {
    return {part.texture.get(), part.emission_texture.get(), part.wrap, part.nearest, part.alpha, part.cutoff,
            part.color.a};
  }
  auto operator<=>(const PartTextureKey&) const = default;  // NOLINT(modernize-use-nullptr)
};

PreparedMesh prepare_mesh(const Scene& scene, const Layer& layer, const base::Workers& workers);

}  // namespace placard::billboard
