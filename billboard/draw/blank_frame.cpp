#include "billboard/draw/blank_frame.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "base/vectors.h"
#include "billboard/draw/projector.h"

namespace placard::billboard {
namespace {

enum Fate { kBehind, kTooNear, kTooFar, kOutside, kNoSize, kEdgeOn, kInView, kFateCount };

Vec3 lane_of(const raster::ViewColumns& columns, std::size_t lane) {
  return {columns.x[lane], columns.y[lane], columns.depth[lane]};
}

Fate fate_of(const raster::Cards& cards, std::size_t lane, const raster::Projection& projection,
             const raster::Box& area) {
  const Vec3 corner = lane_of(cards.corner, lane);
  const Vec3 across = lane_of(cards.across, lane);
  const Vec3 upward = lane_of(cards.upward, lane);
  const std::array<Vec3, 4> corners{corner, corner + across, corner + upward, corner + across + upward};
  const auto all = [&](const auto& test) { return std::all_of(corners.begin(), corners.end(), test); };
  if (all([&](const Vec3& p) { return p.z < projection.near_depth; })) {
    return all([](const Vec3& p) { return p.z <= 0; }) ? kBehind : kTooNear;
  }
  if (all([&](const Vec3& p) { return p.z > projection.far_depth; })) return kTooFar;

  const auto w = [&](const Vec3& p) { return projection.perspective ? p.z : 1; };
  const auto right_of = [&](const Vec3& p, int x) {
    return projection.focal_x * p.x > (x - 0.5 - projection.center_x) * w(p);
  };
  const auto below = [&](const Vec3& p, int y) {
    return -projection.focal_y * p.y > (y - 0.5 - projection.center_y) * w(p);
  };
  if (all([&](const Vec3& p) { return !right_of(p, area.left); }) ||
      all([&](const Vec3& p) { return right_of(p, area.right); }) ||
      all([&](const Vec3& p) { return !below(p, area.top); }) ||
      all([&](const Vec3& p) { return below(p, area.bottom); })) {
    return kOutside;
  }

  const Vec3 normal = cross(across, upward);
  if (normal == Vec3{}) return kNoSize;
  const Vec3 ray = projection.perspective ? corner : Vec3{0, 0, 1};
  // Within about three degrees, foreshortening is the likelier reason than size.
  return std::abs(dot(normal, ray)) <= 0.05 * length(normal) * length(ray) ? kEdgeOn : kInView;
}

}  // namespace

std::string explain_blank_frame(std::span<const PreparedLayer> layers, const View& view,
                                const raster::Box& area, std::uint64_t fragments, Isa isa) {
  std::array<std::size_t, kFateCount> counts{};
  std::size_t total = 0;
  std::size_t meshes = 0;
  Projector projector(isa);
  for (const PreparedLayer& layer : layers) {
    if (layer.mesh) {
      meshes += layer.tree.size();
      continue;
    }
    for (std::size_t k = 0; k < batches_for(layer.tree.size()); ++k) {
      const raster::Cards& cards =
          projector.cards(layer.tree.batch(k), layer.tree.boxes().batch_size(0, k), layer, view);
      for (std::size_t lane = 0; lane < cards.count; ++lane) {
        const Instance instance = layer.tree.batch(k)[lane];
        if (layer.shape.draws_as_mesh(instance, instance.position - view.eye, view.projection)) continue;
        ++total;
        ++counts[fate_of(cards, lane, view.projection, area)];
      }
    }
  }
  if (total + meshes == 0) return "the scene has no instances";
  if (fragments > 0 && counts[kInView] == 0) std::swap(counts[kInView], counts[kEdgeOn]);

  const std::array<std::string, kFateCount> words{
      "behind the camera",
      "nearer than the near plane",
      "beyond the far plane",
      "outside the view",
      "scaled to zero size",
      R"(edge-on to the camera, as upright billboards are from above ("facing": "screen" never is))",
      fragments > 0 ? fmt::format("in view, but all {} fragments were discarded for their alpha (check the "
                                  "cutoff, the texture and the tint)",
                                  fragments)
                    : "in view, but too small, or cut out too far, to cover a pixel centre"};
  std::vector<std::string> parts;
  for (std::size_t fate = 0; fate < kFateCount; ++fate) {
    if (counts[fate] == 0) continue;
    const std::string subject =
        total == 1 ? "the one billboard is"
        : counts[fate] == total
            ? fmt::format("all {} billboards are", total)
            : fmt::format("{} of {} billboards {}", counts[fate], total, counts[fate] == 1 ? "is" : "are");
    parts.push_back(fmt::format("{} {}", subject, words[fate]));
  }
  if (meshes > 0) {
    parts.emplace_back(fragments > 0 ? "the meshes' fragments, if any, were all discarded for their alpha"
                                     : "no mesh covers a pixel: each is outside the view or its near and far "
                                       "planes, too small, or one-sided and seen from behind");
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

}  // namespace placard::billboard
