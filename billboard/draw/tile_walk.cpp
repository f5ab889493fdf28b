#include "billboard/draw/tile_walk.h"

#include <algorithm>
#include <bit>

#include "raster/simd/prefetch.h"

namespace placard::billboard {
namespace {

// Tested cards less than the first height in pixels hide too little of each other to be worth sorting. Under
// the second, they are not worth keeping in order across layers.
constexpr double kUnsortedHeight = 24;
constexpr double kRegroupedHeight = 200;

/// Depths whose keys differ only in so many low bits are as good as equal.
constexpr int kCloseDepthBits = 32 + 6;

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
  sprites_.begin(layers, view, area, canvas);
  frustums_.clear();
  for (const PreparedLayer& layer : layers) frustums_.emplace_back(layer.shape, view, area);
}

void TileWalk::draw_pass(bool blended, Kinds kinds) {
  may_regroup_ = false;
  blended_ = blended;
  for (std::uint32_t layer = 0; layer < layers_.size(); ++layer) {
    if (kinds == (layers_[layer].mesh ? Kinds::kBillboards : Kinds::kMeshes)) continue;
    if (layers_[layer].draws(blended)) open(layer, layers_[layer].tree.boxes().top_level(), 0, 0);
  }
  // Taking from the queue reads all of it, so that waits until as much other work has been done.
  std::size_t work = 0;
  while (!nodes_.empty()) {
    base::throw_if_stopped(*stop_);
    const WaitingNode node = nodes_.pop();
    if (!nodes_.empty()) prefetch(nodes_.top());
    // What is waiting may hide a whole branch, which is worth a short batch to find out.
    work += node.level > 1 ? 4 * kBatch : kBatch;
    if (instances_.has_before(node.sort_key) && work >= std::max(4 * kBatch, instances_.size() / 2)) {
      draw_before(node.sort_key);
      work = 0;
    }
    visit(node);
  }
  draw_before(InstanceQueue::kAfterAll);
}

void TileWalk::visit(const WaitingNode& node) {
  if (canvas_->hides(node.box, node.nearest)) return;
  node.level > 1 ? open(node.layer, node.level - 1, node.index, node.sort_key) : open_leaf(node);
}

void TileWalk::open(std::uint32_t layer, int level, std::size_t batch, std::uint64_t sort_key) {
  const BoxTree& tree = layers_[layer].tree.boxes();
  const std::size_t count = tree.batch_size(level, batch);
  if (count == 0) return;
  const PreparedLayer& owner = layers_[layer];
  const NodeBatch& nodes = tree.nodes(level, batch);
  std::array<WaitingNode, kBatch> due;
  std::size_t due_count = 0;
  for (std::uint32_t seen = cull_.nodes(nodes, count, frustums_[layer], culled_); seen != 0;
       seen &= seen - 1) {
    const std::size_t lane = std::countr_zero(seen);
    if (owner.mesh && culled_.depth[lane] > deepest_mesh(nodes, lane, owner.shape, view_->projection))
      continue;
    const WaitingNode node{sort_key_of(sort_depth(owner, lane), 0, false),
                           layer,
                           static_cast<std::uint32_t>(batch * kBatch + lane),
                           level,
                           culled_.nearest[lane],
                           culled_.box(lane)};
    // A leaf skips the heap if it would come next anyway, as in a flat layer, or if its order matters little.
    if (level == 1 && sort_key != 0 &&
        (node.sort_key >> kCloseDepthBits <= sort_key >> kCloseDepthBits || !is_sorted(node))) {
      due[due_count++] = node;
    } else {
      nodes_.push(node);
    }
  }
  // Queueing a leaf takes less time than fetching one.
  const std::size_t ahead = needs_order(owner) ? 6 : 1;
  for (std::size_t k = 0; k < std::min(ahead, due_count); ++k) prefetch(due[k]);
  for (std::size_t k = 0; k < due_count; ++k) {
    if (k + ahead < due_count) prefetch(due[k + ahead]);
    if (!canvas_->hides(due[k].box, due[k].nearest)) open_leaf(due[k]);
  }
}

double TileWalk::height_of(const WaitingNode& leaf) const {
  const PreparedLayer& layer = layers_[leaf.layer];
  const auto& reaches = layer.tree.boxes().nodes(1, leaf.index / kBatch).reach;
  const raster::Projection& projection = view_->projection;
  const double zoom = layer.shape.units == Units::kPixels
                          ? 1
                          : projection.focal_y * (projection.perspective ? leaf.nearest : 1);
  return (reaches.high[leaf.index % kBatch] - reaches.low[leaf.index % kBatch]) * zoom;
}

bool TileWalk::is_sorted(const WaitingNode& leaf) const {
  return needs_order(layers_[leaf.layer]) || height_of(leaf) >= kUnsortedHeight;
}

/// A mesh such as terrain starts to hide things long before its position's depth.
float TileWalk::sort_depth(const PreparedLayer& layer, std::size_t lane) const {
  if (!layer.mesh || blended_ || strict_) return culled_.depth[lane];
  return view_->projection.perspective ? 1 / culled_.nearest[lane] : -culled_.nearest[lane];
}

/// A leaf is read once a frame, from main memory, so the next one is asked for while this one is drawn.
void TileWalk::prefetch(const WaitingNode& node) const {
  if (node.level != 1) return;
  const InstanceTree& tree = layers_[node.layer].tree;
  const InstanceBatch& batch = tree.batch(node.index);
  // Sorted instances are gathered from the columns that vary, and others are read whole.
  const bool whole = !needs_order(layers_[node.layer]) || sprites_.is_open_to(node.layer);
  InstanceBatch::for_each_column([&](unsigned bit, const auto& column) {
    const auto& values = column(batch);
    const bool is_position = sizeof values[0] == sizeof(double);
    if (!whole && !is_position && !tree.varies(bit)) return;
    for (std::size_t lane = 0; lane < kBatch; lane += 64 / sizeof values[0]) raster::prefetch(&values[lane]);
  });
  raster::prefetch(&batch.paint.order);
}

/// A long queue's instances have left the nearer caches by their turn.
void TileWalk::prefetch(std::span<const WaitingInstance> instances) const {
  if (SpriteRoute::is_sprite(instances[0]) || layers_[instances[0].layer].mesh) return;
  const InstanceTree& tree = layers_[instances[0].layer].tree;
  if (!std::ranges::all_of(instances,
                           [&](const WaitingInstance& next) { return next.layer == instances[0].layer; }))
    return;
  InstanceBatch::for_each_column([&](unsigned bit, const auto& column) {
    if (!tree.varies(bit)) return;
    for (std::size_t k = 0; k < kBatch; ++k)
      raster::prefetch(&column(tree.batch(instances[k].index / kBatch))[instances[k].index % kBatch]);
  });
}

void TileWalk::open_leaf(const WaitingNode& leaf) {
  const PreparedLayer& layer = layers_[leaf.layer];
  const InstanceBatch& batch = layer.tree.batch(leaf.index);
  const std::size_t count = layer.tree.boxes().batch_size(0, leaf.index);
  const auto& reaches = layer.tree.boxes().nodes(1, leaf.index / kBatch).reach;
  const std::size_t own = leaf.index % kBatch;
  const Reach<float> reach{reaches.side[own], reaches.low[own], reaches.high[own]};

  may_regroup_ = !needs_order(layer) && height_of(leaf) < kRegroupedHeight;
  const bool sorted = is_sorted(leaf);
  std::uint32_t others = (1U << count) - 1;
  if (sprites_.is_open_to(leaf.layer)) {
    const raster::Cards& cards = projector_.cards(batch, count, layer, *view_);
    others &= ~sprites_.find(cards, leaf.layer);
    if (sorted) sprites_.enqueue(cards, leaf.layer, blended_, leaf.sort_key, instances_);
    if (!sorted && others == 0) sprites_.draw_at_once(cards, leaf.layer);
    if (others == 0) return;
  }
  if (!sorted) return canvas_->draw(projector_.primitives(batch, count, layer, *view_), *layer.material);
  const TileFrustum& frustum = frustums_[leaf.layer];
  const bool within_tile = leaf.box.left > frustum.area.left && leaf.box.top > frustum.area.top &&
                           leaf.box.right < frustum.area.right && leaf.box.bottom < frustum.area.bottom;
  const std::uint32_t seen = within_tile && !layer.mesh
                                 ? cull_.depths(batch.position, count, frustum, culled_)
                                 : cull_.instances(batch.position, count, reach, frustum, culled_);
  instances_.add(seen & others, leaf.sort_key, [&](std::size_t lane) -> WaitingInstance {
    return {sort_key_of(sort_depth(layer, lane), layer.first_order + batch.paint.order[lane], blended_),
            leaf.layer, static_cast<std::uint32_t>(leaf.index * kBatch + lane)};
  });
}

void TileWalk::draw_before(std::uint64_t sort_key) {
  for (std::span<WaitingInstance> due = instances_.take_before(sort_key); !due.empty();) {
    base::throw_if_stopped(*stop_);
    const std::uint32_t layer = due[0].layer;
    std::size_t count = 1;
    if (SpriteRoute::is_sprite(due[0])) {
      count = sprites_.draw(due, blended_);
    } else if (layers_[layer].mesh) {
      draw_mesh(due[0]);
    } else {
      const std::size_t window = std::min(due.size(), may_regroup_ ? 4 * kBatch : kBatch);
      for (std::size_t k = 1; k < window && count < kBatch && (may_regroup_ || k == count); ++k) {
        if (due[k].layer != layer) continue;
        if (k != count) std::swap(due[k], due[count]);
        ++count;
      }
      if (due.size() >= kBatch + count) prefetch(due.subspan(count, kBatch));
      draw_batch(due.first(count));
    }
    due = due.subspan(count);
  }
}

void TileWalk::draw_mesh(const WaitingInstance& instance) {
  const PreparedLayer& layer = layers_[instance.layer];
  const InstanceBatch& batch = layer.tree.batch(instance.index / kBatch);
  const auto pass = blended_  ? MeshWalk::Pass::kBlended
                    : strict_ ? MeshWalk::Pass::kTestedInOrder
                              : MeshWalk::Pass::kTested;
  mesh_walk_.draw(layer, batch[instance.index % kBatch],
                  layer.first_order + batch.paint.order[instance.index % kBatch], frustums_[instance.layer],
                  pass, *canvas_);
}

void TileWalk::draw_batch(std::span<const WaitingInstance> instances) {
  const PreparedLayer& layer = layers_[instances[0].layer];
  std::array<const InstanceBatch*, kBatch> batches;
  std::array<std::size_t, kBatch> lanes;
  for (std::size_t k = 0; k < kBatch; ++k) {
    // Spare lanes repeat the last instance, so that every loop here has one length.
    const WaitingInstance& instance = instances[std::min(k, instances.size() - 1)];
    batches[k] = &layer.tree.batch(instance.index / kBatch);
    lanes[k] = instance.index % kBatch;
    gathered_.paint.order[k] = order_of(instance.sort_key, blended_) - layer.first_order;
  }
  InstanceBatch::for_each_column([&](unsigned bit, const auto& column) {
    if (!layer.tree.varies(bit)) return column(gathered_).fill(+column(layer.tree.batch(0))[0]);
    for (std::size_t k = 0; k < kBatch; ++k) column(gathered_)[k] = column(*batches[k])[lanes[k]];
  });
  canvas_->draw(projector_.primitives(gathered_, instances.size(), layer, *view_), *layer.material);
}

}  // namespace placard::billboard
