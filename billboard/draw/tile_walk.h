#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "billboard/draw/cull.h"
#include "billboard/draw/instance_queue.h"
#include "billboard/draw/mesh_walk.h"
#include "billboard/draw/min_heap.h"
#include "billboard/draw/projector.h"
#include "billboard/draw/sprite_route.h"
#include "billboard/prepare/prepared_layer.h"

namespace placard::billboard {

/// Feeds a canvas the billboards and meshes that one tile may show, from near to far, by walking every
/// layer's tree at once. A node that is outside the tile or hidden is never opened, so cost follows what is
/// seen. Nothing is shared between tiles, so a frame has no serial stage.
class TileWalk {
 public:
  explicit TileWalk(Isa isa)
      : projector_(isa), mesh_walk_(isa), sprites_(isa), cull_(cull_kernels_for(isa)) {}

  /// The arguments must last until the second pass is done.
  void begin(std::span<const PreparedLayer> layers, const View& view, const raster::Box& area,
             raster::Canvas& canvas, const std::stop_token& stop);
  /// Unless `strictly`, small billboards come in only roughly the right order.
  void draw_tested(bool strictly = false) {
    strict_ = strictly;
    draw_pass(false, Kinds::kBoth);
  }
  void draw_blended(bool meshes_first = false) {
    if (meshes_first) draw_pass(true, Kinds::kMeshes);
    draw_pass(true, meshes_first ? Kinds::kBillboards : Kinds::kBoth);
  }

 private:
  /// Sort keys go by depth, and among instances at one depth by which of them lies in front.
  struct WaitingNode {
    std::uint64_t sort_key;
    std::uint32_t layer, index;
    int level;
    float nearest;
    raster::Box box;
  };

  enum class Kinds { kMeshes, kBillboards, kBoth };

  void draw_pass(bool blended, Kinds kinds);
  /// Children with keys up to `sort_key` have no need to wait.
  void open(std::uint32_t layer, int level, std::size_t batch, std::uint64_t sort_key);
  /// How tall a leaf's cards may be, in pixels.
  [[nodiscard]] double height_of(const WaitingNode& leaf) const;
  /// Whether a leaf and its instances wait for their turns by depth.
  [[nodiscard]] bool is_sorted(const WaitingNode& leaf) const;
  [[nodiscard]] bool needs_order(const PreparedLayer& layer) const {
    return blended_ || strict_ || layer.mesh;
  }
  void open_leaf(const WaitingNode& leaf);
  void prefetch(const WaitingNode& node) const;
  void prefetch(std::span<const WaitingInstance> instances) const;
  /// The depth by which a lane of `culled_` is sorted.
  [[nodiscard]] float sort_depth(const PreparedLayer& layer, std::size_t lane) const;
  /// Opens a node, unless it is hidden.
  void visit(const WaitingNode& node);
  void draw_before(std::uint64_t sort_key);
  void draw_mesh(const WaitingInstance& instance);
  /// The instances are at most a batch, and of one layer.
  void draw_batch(std::span<const WaitingInstance> instances);

  Projector projector_;
  MeshWalk mesh_walk_;
  SpriteRoute sprites_;
  CullResults culled_{};
  InstanceBatch gathered_{};
  CullKernels cull_;
  MinHeap<WaitingNode> nodes_;
  InstanceQueue instances_;
  /// Whether instances of different layers may change places, as small tested ones may at little cost.
  bool may_regroup_ = false;
  bool strict_ = false;
  bool blended_ = false;
  std::vector<TileFrustum> frustums_;
  std::span<const PreparedLayer> layers_;
  const View* view_ = nullptr;
  raster::Canvas* canvas_ = nullptr;
  const std::stop_token* stop_ = nullptr;
};

}  // namespace placard::billboard
