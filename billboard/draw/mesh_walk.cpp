#include "billboard/draw/mesh_walk.h"

#include <bit>
#include <tuple>

#include "base/vectors.h"

namespace placard::billboard {
namespace {

/// The same measure, for the mesh's own points.
Gauge in_mesh(const Gauge& gauge, const Stance& stance) {
  const auto [x, y, z, constant] = stance.row(gauge.gradient, gauge.constant);
  return {{x, y, z}, constant, length(gauge.gradient) * length(stance.offset) * 0x1p-32};
}

}  // namespace

void MeshWalk::draw(const PreparedLayer& layer, const Instance& instance, std::int32_t order,
                    const Sightline& line, Pass pass, raster::Canvas& canvas) {
  mesh_ = layer.mesh.get();
  const auto stance = Stance::of(instance, mesh_->origin, layer.shape, *line.view);
  if (!stance) return;
  pose_ = pose_of(*stance, instance.tint, order, *line.view, mesh_->parts[0].material.shading->srgb);
  pass_ = pass;
  projection_ = &line.view->projection;
  canvas_ = &canvas;

  View at_origin = *line.view;
  at_origin.eye = {};
  Sightline own_line = line;
  own_line.view = &at_origin;
  for (Gauge* gauge : {&own_line.x, &own_line.y, &own_line.depth}) *gauge = in_mesh(*gauge, *stance);
  waiting_.clear();
  for (const PreparedPart& part : mesh_->parts) {
    if (part.material.blended() == (pass == Pass::kBlended))
      descend(part, own_line, part.boxes.top_level(), 0);
  }
  // At equal depth the later blended triangle lies on top, so it comes first.
  std::sort(waiting_.begin(), waiting_.end(), [&](const Waiting& a, const Waiting& b) {
    return pass == Pass::kBlended ? std::tie(a.depth, b.triangle) < std::tie(b.depth, a.triangle)
                                  : a.triangle < b.triangle;
  });
  for (const Waiting& next : waiting_) queue(*next.part, next.triangle);
  flush();
}

// NOLINTNEXTLINE(misc-no-recursion): one call for each level of the tree
void MeshWalk::descend(const PreparedPart& part, const Sightline& line, int level, std::size_t batch) {
  const std::size_t count = part.boxes.batch_size(level, batch);
  if (level == 0) {
    const TriangleBatch& triangles = part.batches[batch];
    for (std::uint32_t kept = kernels_.cull(triangles.corners, count, pose_, *projection_,
                                            part.material.double_sided, line.area);
         kept != 0; kept &= kept - 1) {
      const std::int32_t number = triangles.number[std::countr_zero(kept)];
      if (pass_ == Pass::kTested) {
        queue(part, number);
      } else {
        waiting_.push_back({sorting_depth(mesh_->triangles[number], pose_), number, &part});
      }
    }
    return;
  }
  if (count == 0) return;
  Sightings sightings;
  std::array<std::size_t, kBatch> lanes;
  std::size_t found = 0;
  for (std::uint32_t seen = sighters_.nodes(part.boxes.nodes(level, batch), count, line, sightings);
       seen != 0; seen &= seen - 1)
    lanes[found++] = std::countr_zero(seen);
  // Neighbouring batches hide too little of each other to be worth sorting.
  if (level > 1 || level == part.boxes.top_level()) {
    std::sort(lanes.begin(), lanes.begin() + found,
              [&](std::size_t a, std::size_t b) { return sightings.depth[a] < sightings.depth[b]; });
  }
  for (const std::size_t lane : std::span(lanes).first(found)) {
    if (!canvas_->hides(sightings.box(lane), sightings.nearest[lane]))
      descend(part, line, level - 1, batch * kBatch + lane);
  }
}

void MeshWalk::queue(const PreparedPart& part, std::int32_t triangle) {
  if (&part != queued_part_ || quads_.count == kBatch) flush();
  queued_part_ = &part;
  quads_.triangle[quads_.count++] = triangle;
}

void MeshWalk::flush() {
  if (quads_.count == 0) return;
  kernels_.set_up(mesh_->triangles.data(), pose_, *projection_, queued_part_->material, quads_);
  canvas_->draw(quads_, queued_part_->material);
  quads_.count = 0;
}

}  // namespace placard::billboard
