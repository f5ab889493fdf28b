#pragma once

#include "billboard/draw/cull.h"
#include "billboard/draw/model_transform.h"
#include "billboard/prepare/prepared_layer.h"

namespace placard::billboard {

/// Feeds a canvas those triangles of one instance that a tile may show.
class MeshWalk {
 public:
  enum class Pass {
    kTested,         ///< From near to far, roughly.
    kTestedInOrder,  ///< In the order of the mesh's triangles.
    kBlended,
  };

  explicit MeshWalk(Isa isa) : kernels_(raster::triangle_kernels_for(isa)), cull_(cull_kernels_for(isa)) {}

  void draw(const PreparedLayer& layer, const Instance& instance, std::int32_t order,
            const TileFrustum& frustum, Pass pass, raster::Canvas& canvas);

 private:
  struct Waiting {
    float depth;
    std::int32_t triangle;
    const PreparedPart* part;
  };

  void descend(const PreparedPart& part, const TileFrustum& frustum, int level, std::size_t batch);
  void queue(const PreparedPart& part, std::int32_t triangle);
  void flush();

  raster::Primitives primitives_{};
  raster::TriangleKernels kernels_;
  CullKernels cull_;
  raster::Pose pose_{};
  Pass pass_ = Pass::kTested;
  std::vector<Waiting> waiting_;
  const PreparedMesh* mesh_ = nullptr;
  const PreparedPart* queued_part_ = nullptr;
  const raster::Projection* projection_ = nullptr;
  raster::Canvas* canvas_ = nullptr;
};

}  // namespace placard::billboard
