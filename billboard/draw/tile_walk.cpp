#include "billboard/draw/tile_walk.h"

#include <hwy/cache_control.h>

#include <algorithm>
#include <bit>

namespace placard::billboard {
namespace {

// Tested cards less than the first height in pixels hide too little of each other to be worth sorting. Under
// the second, they are not worth keeping in order across layers.
constexpr double kUnsortedHeight = 24;
constexpr double kRegroupedHeight = 64;

/// Orders by depth and then by `tie`. Adding zero makes -0 and +0 one value.
std::uint64_t sort_key_of(float depth, std::uint32_t tie) {
  const auto bits = std::bit_cast<std::uint32_t>(depth + 0.0F);
  return std::uint64_t{(bits >> 31) != 0 ? ~bits : bits | 0x80000000U} << 32 | tie;
}

/// Beyond this depth, no instance under a node is drawn as a mesh. The node's reach bounds their scales.
double deepest_mesh(const NodeBatch& nodes, std::size_t lane, const Shape& shape,
                    const raster::Projection& projection) {
  constexpr double kMargin = 1 + 0x1p-20;
  const double tallest = std::max(std::abs(shape.bottom), std::abs(shape.bottom + shape.height));
  const double scale = std::max(2 * nodes.reach.side[lane] / shape.width,
                                std::max(-nodes.reach.low[lane], nodes.reach.high[lane]) / tallest);
  return shape.mesh_distance(projection, scale * kMargin) * kMargin;
}

}  // namespace

void TileWalk::begin(std::span<const PreparedLayer> layers, const View& view, const raster::Box& area,
                     raster::Canvas& canvas, const std::stop_token& stop) {
  stop_ = &stop;
  layers_ = layers;
  view_ = &view;
  canvas_ = &canvas;
  nodes_.clear();
  instances_.clear();
  staged_.clear();
  frustums_.clear();
  for (const PreparedLayer& layer : layers) frustums_.emplace_back(layer.shape, view, area);
}

void TileWalk::draw_pass(bool blended, Kinds kinds) {
  may_regroup_ = false;
  blended_ = blended;
  for (std::uint32_t layer = 0; layer < layers_.size(); ++layer) {
    if (kinds == (layers_[layer].mesh ? Kinds::kBillboards : Kinds::kMeshes)) continue;
    if (layers_[layer].draws(blended)) open(layer, layers_[layer].tree.boxes().top_level(), 0);
  }
  while (!nodes_.empty()) {
    base::throw_if_stopped(*stop_);
    const WaitingNode node = nodes_.pop();
    if (!nodes_.empty()) prefetch(nodes_.top());
    while (!instances_.empty() && instances_.top().sort_key < node.sort_key) stage(instances_.pop());
    // What is staged may hide a whole branch, which is worth a short batch to find out.
    if (node.level > 1) draw_staged();
    if (canvas_->hides(node.box, node.nearest)) continue;
    if (node.level > 1) {
      open(node.layer, node.level - 1, node.index);
    } else {
      open_leaf(node);
    }
  }
  while (!instances_.empty()) stage(instances_.pop());
  draw_staged();
}

void TileWalk::open(std::uint32_t layer, int level, std::size_t batch) {
  const BoxTree& tree = layers_[layer].tree.boxes();
  const std::size_t count = tree.batch_size(level, batch);
  if (count == 0) return;
  const PreparedLayer& owner = layers_[layer];
  const NodeBatch& nodes = tree.nodes(level, batch);
  for (std::uint32_t seen = cull_.nodes(nodes, count, frustums_[layer], culled_); seen != 0;
       seen &= seen - 1) {
    const std::size_t lane = std::countr_zero(seen);
    if (owner.mesh && culled_.depth[lane] > deepest_mesh(nodes, lane, owner.shape, view_->projection))
      continue;
    nodes_.push({sort_key_of(sort_depth(owner, lane), 0), layer,
                 static_cast<std::uint32_t>(batch * kBatch + lane), level, culled_.nearest[lane],
                 culled_.box(lane)});
  }
}

/// A mesh such as terrain starts to hide things long before its position's depth.
float TileWalk::sort_depth(const PreparedLayer& layer, std::size_t lane) const {
  if (!layer.mesh || blended_ || strict_) return culled_.depth[lane];
  return view_->projection.perspective ? 1 / culled_.nearest[lane] : -culled_.nearest[lane];
}

/// A leaf is read once a frame, from main memory, so the next one is asked for while this one is drawn.
void TileWalk::prefetch(const WaitingNode& node) const {
  if (node.level != 1) return;
  const auto* bytes = reinterpret_cast<const char*>(&layers_[node.layer].tree.batch(node.index));
  for (std::size_t offset = 0; offset < sizeof(InstanceBatch); offset += 64) hwy::Prefetch(bytes + offset);
}

void TileWalk::open_leaf(const WaitingNode& leaf) {
  const PreparedLayer& layer = layers_[leaf.layer];
  const InstanceBatch& batch = layer.tree.batch(leaf.index);
  const std::size_t count = layer.tree.boxes().batch_size(0, leaf.index);
  const auto& reaches = layer.tree.boxes().nodes(1, leaf.index / kBatch).reach;
  const std::size_t own = leaf.index % kBatch;
  const Reach<float> reach{reaches.side[own], reaches.low[own], reaches.high[own]};

  const raster::Projection& projection = view_->projection;
  const double zoom = layer.shape.units == Units::kPixels
                          ? 1
                          : projection.focal_y * (projection.perspective ? leaf.nearest : 1);
  const double height = (reach.high - reach.low) * zoom;
  const bool in_order = blended_ || strict_ || layer.mesh;
  may_regroup_ = !in_order && height < kRegroupedHeight;
  if (!in_order && height < kUnsortedHeight) {
    canvas_->draw(projector_.primitives(batch, count, layer, *view_), *layer.material);
    return;
  }
  for (std::uint32_t seen = cull_.instances(batch.position, count, reach, frustums_[leaf.layer], culled_);
       seen != 0; seen &= seen - 1) {
    const std::size_t lane = std::countr_zero(seen);
    // At equal depth, an earlier tested card is in front, and so is a later blended one.
    const auto order = static_cast<std::uint32_t>(layer.first_order + batch.paint.order[lane]);
    instances_.push({sort_key_of(sort_depth(layer, lane), blended_ ? ~order : order), leaf.layer,
                     static_cast<std::uint32_t>(leaf.index * kBatch + lane)});
  }
}

void TileWalk::stage(const WaitingInstance& instance) {
  if (const PreparedLayer& layer = layers_[instance.layer]; layer.mesh) {
    draw_staged();
    const InstanceBatch& batch = layer.tree.batch(instance.index / kBatch);
    const auto pass = blended_  ? MeshWalk::Pass::kBlended
                      : strict_ ? MeshWalk::Pass::kTestedInOrder
                                : MeshWalk::Pass::kTested;
    return mesh_walk_.draw(layer, batch[instance.index % kBatch],
                           layer.first_order + batch.paint.order[instance.index % kBatch],
                           frustums_[instance.layer], pass, *canvas_);
  }
  if (!may_regroup_ && !staged_.empty() && staged_.back().layer != instance.layer) draw_staged();
  staged_.push_back(instance);
  if (staged_.size() == kBatch) draw_staged();
}

void TileWalk::draw_staged() {
  base::throw_if_stopped(*stop_);
  while (!staged_.empty()) {
    const std::uint32_t chosen = staged_.front().layer;
    const PreparedLayer& layer = layers_[chosen];
    std::size_t count = 0;
    std::size_t others = 0;
    for (const WaitingInstance& instance : staged_) {
      if (instance.layer != chosen) {
        staged_[others++] = instance;
        continue;
      }
      const InstanceBatch& batch = layer.tree.batch(instance.index / kBatch);
      gathered_.set(count++, batch[instance.index % kBatch], batch.paint.order[instance.index % kBatch]);
    }
    staged_.resize(others);
    canvas_->draw(projector_.primitives(gathered_, count, layer, *view_), *layer.material);
  }
}

}  // namespace placard::billboard
