#include "placard/cutout.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/checks.h"
#include "billboard/cutout/layout.h"
#include "billboard/cutout/record.h"
#include "billboard/cutout/triangulate.h"
#include "billboard/prepare/materials.h"
#include "billboard/scene/shape.h"
#include "placard/process.h"
#include "placard/renderer.h"

namespace placard {
namespace {

using cutout::Loop;
using cutout::Mask;

/// A mesh needs a triangle, so an image that never shows gets a speck.
const Loop kSpeck{{0.5, 0.5}, {0.5 + 0x1p-10, 0.5}, {0.5, 0.5 + 0x1p-10}};

double area_of(const CutoutMesh& mesh) {
  double twice = 0;
  for (std::size_t k = 0; k < mesh.indices.size(); k += 3) {
    const auto corner = [&](std::size_t offset) {
      const auto [u, v] = mesh.vertices[mesh.indices[k + offset]];
      return cutout::Point{u, v};
    };
    twice += std::abs(turn(corner(0), corner(1), corner(2)));
  }
  return twice / 2;
}

bool any_touch(const std::vector<Loop>& loops) {
  for (std::size_t a = 0; a < loops.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      for (std::size_t i = 0; i < loops[a].size(); ++i) {
        for (std::size_t j = 0; j < loops[b].size(); ++j) {
          if (segments_meet(loops[a][i], after(loops[a], i), loops[b][j], after(loops[b], j))) return true;
        }
      }
    }
  }
  return false;
}

CutoutMesh mesh_for(const Mask& mask, const CutoutOptions& options, double aspect) {
  const Loop hull = cutout::hull_of(mask);
  if (hull.empty()) return cutout::triangulate({kSpeck}, aspect);
  const auto convex = [&] {
    return cutout::triangulate({cutout::convex_cover(hull, options.vertices)}, aspect);
  };
  if (options.shape == CutoutShape::kConvex) return convex();
  if (options.shape == CutoutShape::kBox) return cutout::triangulate({cutout::box_cover(hull)}, aspect);
  // The search for other shapes has no proof of success, so its result is checked against the mask itself.
  const std::vector<Loop> loops =
      cutout::general_cover(cutout::contours_of(mask, options.vertices), options.vertices);
  if (loops.empty() || any_touch(loops)) return convex();
  CutoutMesh general = cutout::triangulate(loops, aspect);
  if (!cutout::is_within(mask, cutout::cells_inside(billboard::raster_mesh(general), mask.columns)))
    return convex();
  if (area_of(general) < cutout::area_of(hull)) return general;
  return std::min(convex(), general,
                  [](const CutoutMesh& a, const CutoutMesh& b) { return area_of(a) < area_of(b); });
}

void add_remarks(const std::vector<double>& needed, Cutout& result) {
  const auto remark = [&](double share, std::string_view state, std::string_view consequence) {
    const auto count = std::count(needed.begin(), needed.end(), share);
    if (count == 0) return;
    const std::string subject = needed.size() > 1 ? fmt::format("{} of the {} images {}", count,
                                                                needed.size(), count == 1 ? "is" : "are")
                                : result.asset.images.size() > 1 ? "together, the images are"
                                                                 : "the image is";
    result.remarks.push_back(fmt::format("{} {}, so {}", subject, state, consequence));
  };
  const bool tested = result.asset.lossless->alpha == AlphaMode::kTest;
  remark(0, tested ? "fully transparent at this cutoff" : "fully transparent",
         "the mesh is one tiny triangle that draws nothing");
  remark(1, "opaque, or visible everywhere", "the mesh is the quad and saves nothing");
}

}  // namespace

Cutout make_cutout(const Asset& asset, const CutoutOptions& options) {
  check_range("vertices", options.vertices, kLeastCutoutVertices, kMostCutoutVertices);
  if (options.threads) check_range("threads", *options.threads, 1, kMaxThreads);
  const base::Workers workers(asset.images.size() == 1 ? 1
                                                       : options.threads.value_or(default_thread_count()));
  const cutout::Visibility visibility(asset, options.use, workers);
  const auto shape = billboard::Shape::of({{std::shared_ptr<void>(), &asset}});

  std::vector<CutoutMesh> meshes(options.per_image ? asset.images.size() : 1);
  std::vector<double> needed(meshes.size());
  const auto fit = [&](std::size_t k, const Mask& mask) {
    needed[k] = cutout::share_marked(mask);
    meshes[k] = mesh_for(mask, options, shape.width / shape.height);
  };
  std::vector<Mask> masks(workers.count(), visibility.blank());
  workers.for_each(asset.images.size(), [&](std::size_t image, int worker) {
    if (options.on_progress)
      options.on_progress("cutting out",
                          static_cast<double>(image) / static_cast<double>(asset.images.size()));
    if (options.per_image) masks[worker] = visibility.blank();
    visibility.mark(image, masks[worker]);
    if (options.per_image) fit(image, masks[worker]);
  });
  if (!options.per_image) fit(0, std::accumulate(masks.begin() + 1, masks.end(), masks[0], raster::merged));

  Cutout result{asset,
                std::accumulate(needed.begin(), needed.end(), 0.0) / static_cast<double>(needed.size())};
  const CutoutMesh shared = meshes.size() == 1 ? meshes[0] : CutoutMesh();
  result.asset.vertices = shared.vertices;
  result.asset.indices = shared.indices;
  result.asset.meshes = meshes.size() == 1 ? std::vector<CutoutMesh>() : std::move(meshes);
  result.asset.lossless = visibility.record();
  result.asset.lossless->checksum = cutout::checksum_of(result.asset);
  result.asset.cutoff = visibility.record().cutoff;
  add_remarks(needed, result);
  return result;
}

double mesh_area(const Asset& asset) {
  const std::size_t count = std::max<std::size_t>(asset.meshes.size(), 1);
  double sum = 0;
  for (std::size_t k = 0; k < count; ++k) sum += area_of(asset.mesh_of(k));
  return sum / static_cast<double>(count);
}

}  // namespace placard
