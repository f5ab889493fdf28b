#include "billboard/tile_walk.h"

#include <algorithm>
#include <bit>

namespace placard::billboard {
namespace {

/// Tested cards under this many pixels tall hide too little of each other to be worth sorting.
constexpr double kUnsortedHeight = 16;

/// Orders floats as unsigned integers. Adding zero makes -0 and +0 one value.
std::uint32_t sortable(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value + 0.0F);
  return (bits >> 31) != 0 ? ~bits : bits | 0x80000000U;
}

}  // namespace

void TileWalk::draw(std::span<const PreparedLayer> layers, const View& view, const raster::Box& area,
                    raster::Canvas& canvas) {
  layers_ = layers;
  view_ = &view;
  canvas_ = &canvas;
  waiting_.clear();
  staged_count_ = 0;
  lines_.clear();
  for (const PreparedLayer& layer : layers) lines_.emplace_back(layer.shape, view, area);
  draw_pass(false);
  draw_pass(true);
}

void TileWalk::draw_pass(bool blended) {
  for (std::uint32_t layer = 0; layer < layers_.size(); ++layer) {
    if (layers_[layer].material->blended() == blended) open(layer, layers_[layer].tree.top_level(), 0);
  }
  while (!waiting_.empty()) {
    std::pop_heap(waiting_.begin(), waiting_.end());
    const Visit visit = waiting_.back();
    waiting_.pop_back();
    if (canvas_->hides({visit.left, visit.top, visit.right, visit.bottom}, visit.nearest)) continue;
    if (visit.level == 0) {
      stage(visit);
    } else if (visit.level == 1) {
      open_leaf(visit);
    } else {
      open(visit.layer, visit.level - 1, visit.index);
    }
  }
  draw_staged();
}

void TileWalk::open(std::uint32_t layer, int level, std::size_t batch) {
  const InstanceTree& tree = layers_[layer].tree;
  const std::size_t count = tree.batch_size(level, batch);
  if (count == 0) return;
  for (std::uint32_t seen = sighters_.nodes(tree.nodes(level, batch), count, lines_[layer], sightings_);
       seen != 0; seen &= seen - 1) {
    enqueue(layer, level, batch, std::countr_zero(seen), 0);
  }
}

void TileWalk::open_leaf(const Visit& leaf) {
  const PreparedLayer& layer = layers_[leaf.layer];
  const InstanceBatch& batch = layer.tree.batches()[leaf.index];
  const std::size_t count = layer.tree.batch_size(0, leaf.index);
  const auto& reaches = layer.tree.nodes(1, leaf.index / kBatch).reach;
  const std::size_t own = leaf.index % kBatch;
  const Reach<float> reach{reaches.side[own], reaches.low[own], reaches.high[own]};

  const raster::Projection& projection = view_->projection;
  const double zoom = layer.shape.units == Units::kPixels
                          ? 1
                          : projection.focal_y * (projection.perspective ? leaf.nearest : 1);
  const bool blended = layer.material->blended();
  if (!blended && (reach.high - reach.low) * zoom < kUnsortedHeight) {
    canvas_->draw(projector_.quads(batch, count, layer, *view_), *layer.material);
    return;
  }
  for (std::uint32_t seen = sighters_.instances(batch.position, count, reach, lines_[leaf.layer], sightings_);
       seen != 0; seen &= seen - 1) {
    const std::size_t lane = std::countr_zero(seen);
    // At equal depth, an earlier tested card is in front, and so is a later blended one.
    const auto order = static_cast<std::uint32_t>(batch.paint.order[lane]);
    enqueue(leaf.layer, 0, leaf.index, lane, blended ? ~order : order + 1);
  }
}

void TileWalk::enqueue(std::uint32_t layer, int level, std::size_t batch, std::size_t lane,
                       std::uint32_t tie) {
  const raster::Box box = sightings_.box(lane);
  if (canvas_->hides(box, sightings_.nearest[lane])) return;
  const auto narrow = [](int value) { return static_cast<std::int16_t>(value); };
  waiting_.push_back({std::uint64_t{sortable(sightings_.depth[lane])} << 32 | tie, layer,
                      static_cast<std::uint32_t>(batch * kBatch + lane), sightings_.nearest[lane],
                      narrow(level), narrow(box.left), narrow(box.top), narrow(box.right),
                      narrow(box.bottom)});
  std::push_heap(waiting_.begin(), waiting_.end());
}

void TileWalk::stage(const Visit& instance) {
  if (instance.layer != staged_layer_) draw_staged();
  staged_layer_ = instance.layer;
  const InstanceBatch& batch = layers_[instance.layer].tree.batches()[instance.index / kBatch];
  const std::size_t lane = instance.index % kBatch;
  staged_.set(staged_count_++, batch[lane], batch.paint.order[lane]);
  if (staged_count_ == kBatch) draw_staged();
}

void TileWalk::draw_staged() {
  if (staged_count_ == 0) return;
  const PreparedLayer& layer = layers_[staged_layer_];
  canvas_->draw(projector_.quads(staged_, staged_count_, layer, *view_), *layer.material);
  staged_count_ = 0;
}

}  // namespace placard::billboard
