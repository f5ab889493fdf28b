// Baking is two ordinary renderings of each view: one of the mesh, and one of a copy whose colours are its
// normals.

#include "placard/bake.h"

#include <algorithm>
#include <map>

#include "base/checks.h"
#include "base/vectors.h"
#include "base/workers.h"
#include "billboard/scene/mesh_geometry.h"
#include "billboard/scene/validate.h"
#include "billboard/scene/view.h"
#include "placard/cutout.h"
#include "placard/process.h"
#include "placard/renderer.h"
#include "raster/texture/mips.h"

namespace placard {
namespace {

/// Clear texels around each view, so that filtering does not cut the outline short.
constexpr int kBorderTexels = 2;

Vec3 toward_viewer(int view, int views) {
  const auto [sin, cos] = billboard::sin_cos(360.0 * view / views);
  return {cos, 0, -sin};
}

/// Where the views lie, in the atlas and in the world.
struct Framing {
  int cell_width, cell_height, columns, rows;
  double texel_size, bottom, distance;

  static Framing of(const TriangleMesh& mesh, const BakeOptions& options) {
    double half_width = 0;
    for (int view = 0; view < options.views; ++view) {
      const Vec3 right = cross(kWorldUp, toward_viewer(view, options.views));
      for (const MeshPart& part : mesh.parts) {
        for (const std::uint32_t index : part.indices)
          half_width = std::max(half_width, std::abs(dot(part.vertices[index].position, right)));
      }
    }
    const billboard::MeshExtent extent = billboard::extent_of(mesh);
    const double height = extent.high.y - extent.low.y;
    const double texel = std::max(2 * half_width, height) / (options.size - 2 * kBorderTexels);
    if (texel < base::kSmallestSize) throw InputError("has no size");
    // Multiples of 8 halve evenly for three mip levels.
    const auto side = [&](double length) {
      return std::min(8 * static_cast<int>(std::ceil((length / texel + 2 * kBorderTexels) / 8)),
                      options.size);
    };
    Framing framing{side(2 * half_width),
                    side(height),
                    1,
                    options.views,
                    texel,
                    extent.low.y - kBorderTexels * texel,
                    2 * extent.radius + height};
    const auto longer_side = [&](int columns) {
      return std::max(columns * framing.cell_width,
                      (options.views + columns - 1) / columns * framing.cell_height);
    };
    for (int columns = 2; columns <= options.views; ++columns) {
      if (longer_side(columns) < longer_side(framing.columns) ||
          (longer_side(columns) == longer_side(framing.columns) && options.views % columns == 0))
        framing.columns = columns;
    }
    framing.rows = (options.views + framing.columns - 1) / framing.columns;
    if (longer_side(framing.columns) > kMaxImageSide)
      throw InputError(fmt::format(
          "would need an atlas of over {} texels a side; ask for fewer or smaller views", kMaxImageSide));
    return framing;
  }

  [[nodiscard]] Rect cell(int view) const {
    return {view % columns * cell_width, view / columns * cell_height, cell_width, cell_height};
  }
  [[nodiscard]] LookAt camera(int view, int views) const {
    const Vec3 middle{0, bottom + cell_height * texel_size / 2, 0};
    return {.eye = middle + toward_viewer(view, views) * distance,
            .target = middle,
            .ortho_height = cell_height * texel_size,
            .near_plane = 0};
  }
};

std::uint8_t level_of_component(double component) {
  return static_cast<std::uint8_t>(std::lround(127.5 * (component + 1)));
}

/// The back of a double-sided triangle becomes a triangle of its own, with the normals turned over.
TriangleMesh colored_by_normals(const TriangleMesh& mesh) {
  TriangleMesh copy = mesh;
  std::map<const Image*, std::shared_ptr<Image>> whitened;
  for (std::size_t k = 0; k < mesh.parts.size(); ++k) {
    const MeshPart& source = mesh.parts[k];
    MeshPart& part = copy.parts[k];
    part.vertices.clear();
    part.indices.clear();
    part.color = {255, 255, 255, source.color.a};
    part.double_sided = false;
    part.emission = MeshPart().emission;
    part.emission_texture = nullptr;
    if (source.texture && source.alpha != MeshAlpha::kOpaque) {
      std::shared_ptr<Image>& white = whitened[source.texture.get()];
      if (!white) {
        white = std::make_shared<Image>(*source.texture);
        for (Color& texel : white->pixels()) texel = {255, 255, 255, texel.a};
      }
      part.texture = white;
    } else {
      part.texture = nullptr;
    }
    const auto add = [&](std::size_t index, double sign) {
      const auto [x, y, z] = billboard::normal_at(source, index);
      part.indices.push_back(part.vertices.size());
      MeshVertex& vertex = part.vertices.emplace_back(source.vertices[source.indices[index]]);
      vertex.color = {level_of_component(sign * x), level_of_component(sign * y),
                      level_of_component(sign * z), vertex.color.a};
    };
    for (std::size_t first = 0; first < source.indices.size(); first += 3) {
      for (const std::size_t corner : {0, 1, 2}) add(first + corner, 1);
      if (!source.double_sided) continue;
      for (const std::size_t corner : {0, 2, 1}) add(first + corner, -1);
    }
  }
  return copy;
}

Image draw_views(TriangleMesh mesh, bool srgb, const Framing& framing, const BakeOptions& options) {
  Scene scene{.width = framing.cell_width,
              .height = framing.cell_height,
              .srgb = srgb,
              .supersample = options.supersample};
  scene.layers.push_back({.instances = {{}}, .mesh = std::make_shared<TriangleMesh>(std::move(mesh))});
  Renderer renderer(scene, {.threads = options.threads});
  Image atlas(framing.columns * framing.cell_width, framing.rows * framing.cell_height);
  bool drew = false;
  for (int view = 0; view < options.views; ++view) {
    if (options.on_progress)
      options.on_progress(srgb ? "baking colours" : "baking normals", 1.0 * view / options.views);
    drew =
        renderer.render(framing.camera(view, options.views), atlas.view().part(framing.cell(view))) || drew;
  }
  if (!drew)
    throw InputError("shows nothing from any view: it is flat, transparent, or one-sided and faces away");
  return atlas;
}

/// From the mesh's space to the billboard's.
void turn_normals(const ImageView& cell, const Vec3& front) {
  const Vec3 right = cross(kWorldUp, front);
  for (int y = 0; y < cell.height; ++y) {
    for (Color& texel : std::span(cell.row(y), cell.width)) {
      const Vec3 normal = unit(Vec3{texel.r - 127.5, texel.g - 127.5, texel.b - 127.5});
      texel = {level_of_component(dot(normal, right)), level_of_component(normal.y),
               level_of_component(std::abs(dot(normal, front))), texel.a};
    }
  }
}

/// Gives clear texels their neighbours' colours, so that an engine's plain mip levels have no fringe.
void spread_colors(const ImageView& cell, bool make_opaque) {
  Image copy = std::move(raster::clean_mips(Image(cell), std::nullopt)[0]);
  for (Color& texel : copy.pixels()) texel.a = make_opaque ? 255 : texel.a;
  for (int y = 0; y < cell.height; ++y) std::copy_n(&copy.at(0, y), cell.width, cell.row(y));
}

}  // namespace

Baked bake(const TriangleMesh& mesh, const BakeOptions& options) {
  check_range("views", options.views, 1, kMostBakedViews);
  check_range("supersample", options.supersample, 1, kMaxSupersample);
  constexpr int kLargestSize = kMaxImageSide / kMaxSupersample;
  check_range("size", options.size, 16, kLargestSize);
  if (options.vertices != 0)
    check_range("vertices", options.vertices, kLeastCutoutVertices, kMostCutoutVertices);
  billboard::validate(mesh);
  if (2 * triangle_count(mesh) > kMaxTriangles)
    throw InputError(fmt::format("has more than the limit for baking of {} triangles", kMaxTriangles / 2));

  Baked baked{{}, billboard::pivot_of(mesh)};
  if (baked.pivot != Vec3{}) {
    baked.remarks.push_back(
        fmt::format("the mesh stands far from its origin, so it was centred: its point ({:.9g}, {:.9g}, "
                    "{:.9g}) is the billboard's position",
                    baked.pivot.x, baked.pivot.y, baked.pivot.z));
  }
  TriangleMesh centred = billboard::moved(mesh, baked.pivot * -1);
  const Framing framing = Framing::of(centred, options);
  Image normals = draw_views(colored_by_normals(centred), false, framing, options);
  Image colors = draw_views(std::move(centred), true, framing, options);
  base::Workers(options.threads.value_or(default_thread_count()))
      .for_each(options.views, [&](std::size_t item, int /*worker*/) {
        const auto view = static_cast<int>(item);
        turn_normals(normals.view().part(framing.cell(view)), toward_viewer(view, options.views));
        spread_colors(normals.view().part(framing.cell(view)), true);
        spread_colors(colors.view().part(framing.cell(view)), false);
      });

  Asset& asset = baked.asset;
  asset.texture = std::make_shared<Image>(std::move(colors));
  asset.normal_texture = std::make_shared<Image>(std::move(normals));
  asset.images = atlas_grid(framing.columns, framing.rows);
  asset.images.resize(options.views);
  asset.width = framing.cell_width * framing.texel_size;
  asset.height = framing.cell_height * framing.texel_size;
  asset.bottom = framing.bottom;
  if (options.vertices == 0) return baked;
  Cutout cutout = make_cutout(
      asset, {.vertices = options.vertices, .threads = options.threads, .on_progress = options.on_progress});
  asset = std::move(cutout.asset);
  baked.remarks.insert(baked.remarks.end(), cutout.remarks.begin(), cutout.remarks.end());
  return baked;
}

Image contact_sheet(const TriangleMesh& mesh, const Baked& baked, std::optional<int> threads) {
  constexpr double kCellPixels = 240;
  const Asset& asset = baked.asset;
  const auto views = static_cast<int>(asset.images.size());
  const int columns = std::min(views, std::max(4, static_cast<int>(std::sqrt(views))));
  const int rows = (views + columns - 1) / columns;
  const double width = asset.width.value();
  const double height = asset.height.value();
  const double pixel = std::max(width, height) / kCellPixels;
  const double pair_width = 2 * width + 24 * pixel;
  const double row_height = height + 12 * pixel;

  Layer meshes{.mesh = std::make_shared<TriangleMesh>(billboard::moved(mesh, baked.pivot * -1))};
  Layer billboards{std::make_shared<Asset>(asset)};
  for (int view = 0; view < views; ++view) {
    // From +Z, this yaw shows what the view's own camera saw.
    const auto yaw = static_cast<float>(-90 - 360.0 * view / views);
    const int row = view / columns;
    const Vec3 middle{(view % columns + 0.5) * pair_width,
                      -(row + 0.5) * row_height - height / 2 - asset.bottom, 0};
    meshes.instances.push_back({middle - Vec3{width / 2, 0, 0}, yaw});
    billboards.instances.push_back({middle + Vec3{width / 2, 0, 0}, yaw});
  }
  const auto sheet_width = static_cast<int>(columns * pair_width / pixel);
  const Scene scene{.width = sheet_width,
                    .height = static_cast<int>(rows * row_height / pixel),
                    .background = {200, 208, 216, 255},
                    .layers = {meshes, billboards},
                    .light = Light{.from = {-1, 1.2, 1.4}, .ambient = {128, 128, 136, 255}},
                    .srgb = true,
                    .supersample = std::min(3, kMaxImageSide / sheet_width)};
  const Vec3 centre{columns * pair_width / 2, -rows * row_height / 2, 0};
  const double distance = 2 * billboard::extent_of(*meshes.mesh).radius + height;
  Image sheet(scene.width, scene.height);
  Renderer(scene, {.threads = threads})
      .render(LookAt{.eye = centre + Vec3{0, 0, distance},
                     .target = centre,
                     .ortho_height = scene.height * pixel,
                     .near_plane = 0},
              sheet.view());
  return sheet;
}

}  // namespace placard
