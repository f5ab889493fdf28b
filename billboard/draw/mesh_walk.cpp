#include "billboard/draw/mesh_walk.h"

#include <bit>
#include <tuple>

#include "base/vectors.h"

namespace placard::billboard {
namespace {

/// Takes a clip row from offsets from the eye to the mesh's own points.
ClipRow in_mesh(const ClipRow& row, const ModelTransform& model) {
  const auto [x, y, z, constant] = model.row(row.gradient, row.constant);
  return {{x, y, z}, constant, length(row.gradient) * length(model.offset) * 0x1p-32};
}

}  // namespace

void MeshWalk::draw(const PreparedLayer& layer, const Instance& instance, std::int32_t order,
                    const TileFrustum& frustum, Pass pass, raster::Canvas& canvas) {
  mesh_ = layer.mesh.get();
  const auto model = ModelTransform::of(instance, mesh_->origin, layer.shape, *frustum.view);
  if (!model) return;
  pose_ = pose_of(*model, instance.tint, order, *frustum.view, mesh_->parts[0].material.shading->srgb);
  pass_ = pass;
  projection_ = &frustum.view->projection;
  canvas_ = &canvas;

  View at_origin = *frustum.view;
  at_origin.eye = {};
  TileFrustum own_frustum = frustum;
  own_frustum.view = &at_origin;
  for (ClipRow* row : {&own_frustum.x, &own_frustum.y, &own_frustum.depth}) *row = in_mesh(*row, *model);
  waiting_.clear();
  for (const PreparedPart& part : mesh_->parts) {
    if (part.material.blended() == (pass == Pass::kBlended))
      descend(part, own_frustum, part.boxes.top_level(), 0);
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
void MeshWalk::descend(const PreparedPart& part, const TileFrustum& frustum, int level, std::size_t batch) {
  const std::size_t count = part.boxes.batch_size(level, batch);
  if (level == 0) {
    const TriangleBatch& triangles = part.batches[batch];
    for (std::uint32_t kept = kernels_.cull(triangles.corners, count, pose_, *projection_,
                                            part.material.double_sided, frustum.area);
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
  CullResults culled;
  std::array<std::size_t, kBatch> lanes;
  std::size_t found = 0;
  for (std::uint32_t seen = cull_.nodes(part.boxes.nodes(level, batch), count, frustum, culled); seen != 0;
       seen &= seen - 1)
    lanes[found++] = std::countr_zero(seen);
  // Neighbouring batches hide too little of each other to be worth sorting.
  if (level > 1 || level == part.boxes.top_level()) {
    std::sort(lanes.begin(), lanes.begin() + found,
              [&](std::size_t a, std::size_t b) { return culled.depth[a] < culled.depth[b]; });
  }
  for (const std::size_t lane : std::span(lanes).first(found)) {
    if (!canvas_->hides(culled.box(lane), culled.nearest[lane]))
      descend(part, frustum, level - 1, batch * kBatch + lane);
  }
}

void MeshWalk::queue(const PreparedPart& part, std::int32_t triangle) {
  if (&part != queued_part_ || primitives_.count == kBatch) flush();
  queued_part_ = &part;
  primitives_.triangle[primitives_.count++] = triangle;
}

void MeshWalk::flush() {
  if (primitives_.count == 0) return;
  kernels_.set_up(mesh_->triangles.data(), pose_, *projection_, queued_part_->material, primitives_);
  canvas_->draw(primitives_, queued_part_->material);
  primitives_.count = 0;
}

}  // namespace placard::billboard
