#include "billboard/scene/validate.h"

#include <set>
#include <utility>

#include "base/checks.h"
#include "base/vectors.h"
#include "billboard/scene/mesh_geometry.h"
#include "billboard/scene/placement.h"

namespace placard::billboard {
namespace {

/// Images may overlap, and preparing each takes time by its area, so together they may cover twice the
/// largest texture.
constexpr double kMaxImageTexels = 2.0 * kMaxImageSide * kMaxImageSide;

constexpr double kFarthestUv = 65536;
/// This leaves room to stand a label off from its point, yet refuses an anchor that was given in pixels.
constexpr double kFarthestAnchor = 4;

/// Unity allows colours past white.
constexpr double kBrightest = 16 * 255;

void validate_images(const Asset& asset) {
  if (asset.images.empty() || asset.images.size() > kMaxImages) {
    refuse("images",
           fmt::format("has {} rectangles, but must have from 1 to {}", asset.images.size(), kMaxImages));
  }
  double texels = 0;
  for (std::size_t k = 0; k < asset.images.size(); ++k) {
    const auto [x, y, z, w] = asset.images[k];
    const std::string key = fmt::format("images[{}]", k);
    for (const double value : {x, y, z, w}) base::check_number(key, value);
    // Exported rectangles overshoot a little, but one given in pixels overshoots by far.
    for (const double end : {x, y, w < 0 ? x - z : x + z, y + std::abs(w)}) {
      if (end < -0.25 || end > 1.25)
        refuse(key, "lies outside the texture by more than 0.25; texture coordinates run from 0 to 1");
    }
    const raster::Placement placement = placement_of(asset.images[k], *asset.texture);
    if (placement.width == 0 || placement.height == 0)
      refuse(key, "is under 1/256 of a texel wide or high; check the rectangle or the grid");
    texels += (placement.width + 1) * (placement.height + 1);
  }
  if (texels > kMaxImageTexels)
    refuse("images", fmt::format("cover {:.0f} texels in all; the limit is {:.0f}", texels, kMaxImageTexels));
}

void validate_mips(const Asset& asset) {
  if (!asset.mips.empty() && asset.prepare != Prepare::kRaw) refuse("mips", R"(needs "prepare": "raw")");
  const Image* finer = asset.texture.get();
  for (std::size_t k = 0; k < asset.mips.size(); ++k) {
    const Image& level = asset.mips[k];
    if (finer->pixels().size() == 1) refuse("mips", "goes on after the 1x1 level");
    const int width = raster::half_side(finer->width());
    const int height = raster::half_side(finer->height());
    if (level.width() != width || level.height() != height) {
      refuse("mips", fmt::format("level {} is {}x{}, but must be {}x{}", k + 1, level.width(), level.height(),
                                 width, height));
    }
    finer = &level;
  }
}

template <class Index>
void validate_indices(const std::vector<Index>& indices, std::size_t vertices) {
  if (indices.size() % 3 != 0)
    refuse("indices", fmt::format("has {} entries, which is not three for each triangle", indices.size()));
  for (std::size_t k = 0; k < indices.size(); ++k) {
    if (std::cmp_less(indices[k], 0) || std::cmp_greater_equal(indices[k], vertices))
      refuse(fmt::format("indices[{}]", k),
             fmt::format("is {}, out of range for {} vertices", indices[k], vertices));
  }
}

void validate_cutout_mesh(const CutoutMesh& mesh) {
  if (mesh.vertices.empty() != mesh.indices.empty())
    refuse(mesh.indices.empty() ? "vertices" : "indices", "a cutout needs both vertices and indices");
  if (mesh.indices.size() > 3 * kMaxCutoutTriangles)
    refuse("indices", fmt::format("has more than the limit of {} triangles", kMaxCutoutTriangles));
  for (std::size_t k = 0; k < mesh.vertices.size(); ++k) {
    for (const double value : mesh.vertices[k]) check_range(fmt::format("vertices[{}]", k), value, 0, 1);
  }
  validate_indices(mesh.indices, mesh.vertices.size());
}

void validate_part(const MeshPart& part) {
  if (part.texture && part.texture->pixels().empty()) refuse("texture", "is empty");
  if (part.emission_texture && (!part.texture || part.emission_texture->pixels().empty()))
    refuse("emission_texture", "is empty, or has no texture to be laid out as");
  check_range("emission_strength", part.emission_strength, 0, base::kLargestNumber);
  check_range("cutoff", part.cutoff, 0, kHighestPartCutoff);
  validate_indices(part.indices, part.vertices.size());
  for (const MeshVertex& vertex : part.vertices) {
    base::with_place([&] { return fmt::format("vertices[{}].", &vertex - part.vertices.data()); },
                     [&] {
                       base::check_vector("position", vertex.position);
                       for (const float value : vertex.normal) base::check_number("normal", value);
                       for (const float value : vertex.uv)
                         check_range("uv", value, -kFarthestUv, kFarthestUv);
                     });
  }
}

void validate_cutout(const Asset& asset) {
  validate_cutout_mesh({asset.vertices, asset.indices});
  if (!asset.meshes.empty() && !asset.indices.empty())
    refuse("meshes", R"(cannot go with "vertices" and "indices"; keep one)");
  if (!asset.meshes.empty() && asset.meshes.size() != asset.images.size())
    refuse("meshes", fmt::format("has {}, but must have one for each of the {} images", asset.meshes.size(),
                                 asset.images.size()));
  for (std::size_t k = 0; k < asset.meshes.size(); ++k) {
    if (asset.meshes[k].indices.empty()) refuse(fmt::format("meshes[{}].indices", k), "is empty");
    base::with_place([&] { return fmt::format("meshes[{}].", k); },
                     [&] { validate_cutout_mesh(asset.meshes[k]); });
  }
  if (asset.lossless) {
    check_range("lossless.cutoff", asset.lossless->cutoff, 0, 1);
    check_range("lossless.max_lod", asset.lossless->max_lod, 0, kDeepestLod);
  }
}

}  // namespace

void validate(const Asset& asset) {
  if (!asset.texture || asset.texture->pixels().empty()) refuse("texture", "is missing");
  const Image* normals = asset.normal_texture.get();
  if (normals != nullptr && normals->pixels().empty()) refuse("normal_texture", "is empty");
  if (asset.width) base::check_size("width", *asset.width);
  if (asset.height) base::check_size("height", *asset.height);
  base::check_number("bottom", asset.bottom);
  check_range("cutoff", asset.cutoff, 0, 1);
  for (const double value : asset.color) check_range("color", 255 * value, 0, kBrightest);
  for (const double value : asset.hue_variation.value_or(asset.color))
    check_range("hue_variation", 255 * value, 0, kBrightest);
  if (!asset.frames.empty() && asset.frames.size() != asset.images.size())
    refuse("frames",
           fmt::format("has {} names, but there are {} images", asset.frames.size(), asset.images.size()));
  if (!asset.pivots.empty() && asset.pivots.size() != asset.frames.size())
    refuse("pivots",
           fmt::format("has {} points, but there are {} frames", asset.pivots.size(), asset.frames.size()));
  for (const auto& pivot : asset.pivots) {
    for (const double share : pivot) check_range("pivots", share, -kMaxImageSide, kMaxImageSide);
  }
  validate_images(asset);
  validate_mips(asset);
  validate_cutout(asset);
}

void validate_triangle_count(std::size_t count) {
  if (count > kMaxTriangles)
    throw InputError(fmt::format("has more than the limit of {} triangles", kMaxTriangles));
}

void validate(const TriangleMesh& mesh) {
  if (triangle_count(mesh) == 0) throw InputError("has no triangles");
  validate_triangle_count(triangle_count(mesh));
  if (mesh.parts.size() > kMaxMeshParts)
    throw InputError(fmt::format("has more than the limit of {} materials", kMaxMeshParts));
  for (std::size_t k = 0; k < mesh.parts.size(); ++k)
    base::with_place([&] { return fmt::format("parts[{}].", k); }, [&] { validate_part(mesh.parts[k]); });
}

void validate(const Instance& instance, std::size_t image_count) {
  base::check_vector("position", instance.position);
  base::check_number("yaw", instance.yaw);
  base::check_number("roll", instance.roll);
  base::check_number("scale", instance.scale_x);
  base::check_number("scale", instance.scale_y);
  if (instance.image < Instance::kImageByView || instance.image >= static_cast<int>(image_count)) {
    refuse("image", fmt::format("is {}, out of range: the asset's images are 0 to {}", instance.image,
                                image_count - 1));
  }
}

void validate(std::span<const Instance> instances, std::size_t image_count) {
  for (std::size_t i = 0; i < instances.size(); ++i)
    base::with_place([&] { return fmt::format("instances[{}].", i); },
                     [&] { validate(instances[i], image_count); });
}

void validate_settings(const Layer& layer) {
  base::check_direction("axis", layer.axis);
  if (layer.lod) check_range("lod", *layer.lod, -kDeepestLod, kDeepestLod);
  check_range("lod_bias", layer.lod_bias, -kDeepestLod, kDeepestLod);
  if (layer.cutoff) check_range("cutoff", *layer.cutoff, 0, 1);
  if ((layer.anchor || layer.anchors_at_pivots) && layer.mesh)
    refuse("anchor", "is for billboards alone; a mesh stands on its own origin");
  if (layer.anchors_at_pivots && layer.asset && layer.asset->pivots.empty())
    refuse("anchor",
           R"(is "pivot", but the asset has no pivots; export the sheet with them, or give [u, v])");
  if (layer.anchor) {
    for (const double share : *layer.anchor) check_range("anchor", share, -kFarthestAnchor, kFarthestAnchor);
  }
  if (layer.mesh && layer.units == Units::kPixels) refuse("units", R"(a mesh cannot be sized in "pixels")");
  if (layer.snap && layer.units != Units::kPixels)
    refuse("snap", R"(is for billboards that are sized in pixels; add "units": "pixels", or leave it out)");
  if (layer.mesh_within) {
    if (!layer.mesh || !layer.asset) refuse("mesh_within", R"(needs both "mesh" and "asset")");
    check_range("mesh_within", *layer.mesh_within, 0, base::kLargestNumber);
  }
}

void validate_settings(const Scene& scene) {
  check_image_size(scene.width, scene.height);
  check_range("supersample", scene.supersample, 1, kMaxSupersample);
  if (std::max(scene.width, scene.height) * scene.supersample > kMaxImageSide)
    refuse("supersample",
           fmt::format("takes a side of the frame past the limit of {} samples", kMaxImageSide));
  if (const auto& picture = scene.background_image;
      picture && (picture->width() != scene.width || picture->height() != scene.height))
    refuse("background_image",
           fmt::format("is {}x{}, but the frame is {}x{}; leave `size` out to take the picture's",
                       picture->width(), picture->height(), scene.width, scene.height));
  if (scene.light) {
    base::check_direction("light.from", scene.light->from);
    check_range("light.intensity", scene.light->intensity, 0, kBrightest / 255);
  }
  if (scene.fog) {
    base::check_number("fog.start", scene.fog->start);
    base::check_number("fog.end", scene.fog->end);
    if (scene.fog->end - scene.fog->start < base::kSmallestSize)
      refuse("fog.end", "must be beyond the fog's start");
  }
}

void validate_frame(std::size_t frame, const Scene& scene) {
  if (frame >= scene.cameras.size())
    refuse("frame", fmt::format("is {}, but the scene has only {}", frame, scene.cameras.size()));
}

void validate_instance_count(std::size_t count) {
  if (count > kMaxInstances)
    refuse("instances", fmt::format("would take the scene past the limit of {} instances", kMaxInstances));
}

void validate(const Scene& scene) {
  validate_settings(scene);
  std::set<const void*> checked;
  std::size_t instance_count = 0;
  for (std::size_t k = 0; k < scene.layers.size(); ++k) {
    const Layer& layer = scene.layers[k];
    base::with_place(
        [&] { return fmt::format("layers[{}].", k); },
        [&] {
          if (!layer.asset && !layer.mesh) refuse("asset", "is missing");
          if (layer.mesh && checked.insert(layer.mesh.get()).second)
            base::with_place([] { return std::string("mesh: "); }, [&] { validate(*layer.mesh); });
          if (layer.asset && checked.insert(layer.asset.get()).second) {
            base::with_place([] { return std::string("asset."); }, [&] { validate(*layer.asset); });
          }
          validate_settings(layer);
          validate_instance_count(instance_count += layer.instances.size());
          validate(layer.instances, image_limit_of(layer));
        });
  }
}

}  // namespace placard::billboard
