#include "billboard/prepare/prepared_mesh.h"

#include <map>

#include "base/vectors.h"
#include "billboard/prepare/materials.h"
#include "billboard/scene/mesh_geometry.h"
#include "raster/texture/srgb.h"

namespace placard::billboard {
namespace {

/// A part that has no alpha at all, yet passes its cutoff, shows its colours as an opaque one does.
bool ignores_alpha(const MeshPart& part, const raster::Material& settings) {
  return part.alpha == MeshAlpha::kOpaque || (part.color.a == 0 && settings.least_alpha() == 0);
}

raster::Triangle triangle_of(const MeshPart& part, std::size_t number, const Vec3& origin, bool srgb) {
  const auto vertex = [&](std::size_t corner) -> const MeshVertex& {
    return part.vertices[part.indices[3 * number + corner]];
  };
  const auto texels = [&](std::size_t corner, std::size_t axis) {
    if (!part.texture) return 0.0F;
    // Whole periods would take single precision's bits from the position within one.
    const double periods = part.wrap[axis] == Wrap::kClamp ? 0 : 2 * std::floor(vertex(0).uv[axis] / 2.0);
    return static_cast<float>((vertex(corner).uv[axis] - periods) *
                              (axis == 0 ? part.texture->width() : part.texture->height()));
  };
  const auto base = working_color(part.color, srgb);
  raster::Triangle triangle{};
  for (std::size_t k = 0; k < 3; ++k) {
    const Vec3 position = vertex(k).position - origin;
    const auto normal = normal_at(part, 3 * number + k);
    const auto color = working_color(vertex(k).color, srgb);
    triangle[k] = {{static_cast<float>(position.x), static_cast<float>(position.y),
                    static_cast<float>(position.z), texels(k, 0)},
                   {normal[0], normal[1], normal[2], texels(k, 1)},
                   {color[0] * base[0], color[1] * base[1], color[2] * base[2],
                    part.alpha == MeshAlpha::kOpaque ? 1 : raster::working_value(vertex(k).color.a, false)}};
  }
  return triangle;
}

/// A thread works on a run of this many triangles, which fill a few huge pages.
constexpr std::size_t kTrianglesInRun = 2048 * kBatch;

/// Stores a part's triangles from `first` on, and returns an item for each.
base::LargeVector<Item> store_triangles(const MeshPart& part, bool srgb, PreparedMesh& mesh,
                                        std::size_t first, const base::Workers& workers) {
  base::LargeVector<Item> items(part.indices.size() / 3);
  workers.for_each_run(items.size(), kTrianglesInRun, [&](std::size_t begin, std::size_t end) {
    for (std::size_t number = begin; number < end; ++number) {
      const raster::Triangle made = triangle_of(part, number, mesh.origin, srgb);
      mesh.triangles[first + number] = made;
      const auto sum = [&](int axis) {
        return made[0].position_s[axis] + made[1].position_s[axis] + made[2].position_s[axis];
      };
      items[number] = {{sum(0), sum(1), sum(2)}, static_cast<std::uint32_t>(first + number)};
    }
  });
  return items;
}

void build_tree(const PreparedMesh& mesh, std::span<Item> items, PreparedPart& part,
                const base::Workers& workers) {
  cluster(items, workers);
  part.batches.resize(batches_for(items.size()));
  // The last batch may have lanes that no triangle fills.
  if (!items.empty()) part.batches.back() = {};
  std::vector<Bounds> bounds(part.batches.size());
  workers.for_each_run(items.size(), kTrianglesInRun, [&](std::size_t first, std::size_t end) {
    for (std::size_t slot = first; slot < end; ++slot) {
      TriangleBatch& batch = part.batches[slot / kBatch];
      batch.number[slot % kBatch] = static_cast<std::int32_t>(items[slot].index);
      Bounds box;
      for (std::size_t k = 0; k < 3; ++k) {
        const auto& at = mesh.triangles[items[slot].index][k].position_s;
        for (std::size_t axis = 0; axis < 3; ++axis) batch.corners[k][axis][slot % kBatch] = at[axis];
        // A reach of 1 lets each view add its own margin.
        box.include({{at[0], at[1], at[2]}, {at[0], at[1], at[2]}, {1, 0, 0}});
      }
      bounds[slot / kBatch].include(box);
    }
  });
  part.boxes = BoxTree(items.size(), std::move(bounds));
}

}  // namespace

PreparedMesh prepare_mesh(const Scene& scene, const Layer& layer, const base::Workers& workers) {
  const std::vector<MeshPart>& parts = layer.mesh->parts;
  const MeshExtent extent = extent_of(*layer.mesh);
  PreparedMesh mesh{(extent.low + extent.high) / 2, {}, std::vector<PreparedPart>(parts.size())};

  std::map<PartTextureKey, std::size_t> first_with_texture;
  std::vector<std::size_t> owners;
  for (std::size_t k = 0; k < parts.size(); ++k) {
    mesh.parts[k].material = part_settings_of(scene, layer, parts[k]);
    owners.push_back(first_with_texture.try_emplace(PartTextureKey::of(parts[k]), k).first->second);
  }
  workers.for_each(parts.size(), [&](std::size_t k, int /*worker*/) {
    raster::Material& material = mesh.parts[k].material;
    if (owners[k] == k) material.atlas = std::make_shared<raster::Atlas>(part_texture_of(parts[k], material));
  });

  mesh.triangles.resize(triangle_count(*layer.mesh));
  for (std::size_t k = 0, first = 0; k < parts.size(); ++k) {
    mesh.parts[k].material.atlas = mesh.parts[owners[k]].material.atlas;
    auto items = store_triangles(parts[k], scene.srgb, mesh, first, workers);
    build_tree(mesh, items, mesh.parts[k], workers);
    first += items.size();
  }
  return mesh;
}

raster::Material part_settings_of(const Scene& scene, const Layer& layer, const MeshPart& part) {
  raster::Material material = filter_settings_of(layer);
  if (part.nearest || !part.texture) {
    material.filter = part.texture ? Filter::kNearest : Filter::kBilinear;
    material.fixed_lod = true;
    material.lod_offset = 0;
  }
  const bool blends = part.alpha == MeshAlpha::kBlend && !layer.tests_blended_parts;
  material.alpha = layer.alpha == AlphaMode::kTest && blends ? AlphaMode::kBlend : layer.alpha;
  material.cutoff = part.alpha == MeshAlpha::kOpaque || blends ? 0 : layer.cutoff.value_or(part.cutoff);
  material.shading = part_shading_of(scene, layer, part, material.alpha, scene.srgb);
  material.triangles = true;
  if (!part.texture) material.plain_alpha = ignores_alpha(part, material) ? 255 : part.color.a;
  material.double_sided = part.double_sided;
  return material;
}

raster::Shading part_shading_of(const Scene& scene, const Layer& layer, const MeshPart& part, AlphaMode alpha,
                                bool srgb) {
  raster::Shading shading =
      shading_of(scene, {.lit = layer.lit && part.lit, .fogged = layer.fogged}, alpha, srgb);
  if ((part.emission.r | part.emission.g | part.emission.b) == 0) return shading;
  shading.emission = working_color(part.emission, srgb);
  for (float& channel : *shading.emission) channel *= static_cast<float>(part.emission_strength);
  return shading;
}

raster::TextureSet part_texture_of(const MeshPart& part, const raster::Material& settings) {
  Image image = part.texture ? *part.texture : Image(1, 1, {255, 255, 255, 255});
  for (Color& texel : image.pixels())
    texel.a =
        ignores_alpha(part, settings) ? 255 : static_cast<std::uint8_t>((texel.a * part.color.a + 127) / 255);
  const bool srgb = settings.shading->srgb && part.texture;
  raster::TextureSet set{{}, {{0, 1.0 * image.width(), 1.0 * image.height()}}, {}, srgb, part.wrap};
  if (part.emission_texture)
    set.normals.push_back(
        raster::clean_mips(laid_out_like(image, *part.emission_texture), std::nullopt, srgb));
  set.textures.push_back(raster::clean_mips(
      std::move(image), settings.blended() ? std::nullopt : std::optional(settings.cutoff), srgb));
  if (settings.filter != Filter::kTrilinear) set.textures[0].resize(1);
  if (part.emission_texture) set.normals[0].resize(set.textures[0].size());
  return set;
}

}  // namespace placard::billboard
