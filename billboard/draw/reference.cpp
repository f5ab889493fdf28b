#include "billboard/draw/reference.h"

#include <algorithm>
#include <tuple>
#include <vector>

#include "base/vectors.h"
#include "billboard/draw/model_transform.h"
#include "billboard/draw/projector.h"

namespace placard::billboard {
namespace {

/// Draws an instance's tested triangles, or its blended ones from near to far.
void draw_mesh(const PreparedLayer& layer, const Instance& instance, std::int32_t order, const View& view,
               bool blended, raster::Painter& canvas) {
  const PreparedMesh& mesh = *layer.mesh;
  const auto model = ModelTransform::of(instance, mesh.origin, layer.shape, view);
  if (!model) return;
  const raster::Pose pose = pose_of(*model, instance.tint, order, view, mesh.parts[0].material.shading->srgb);

  std::vector<std::tuple<float, std::int32_t, const raster::Material*>> sorted;
  std::int32_t number = 0;
  for (const PreparedPart& part : mesh.parts) {
    for (std::size_t k = 0; k < part.boxes.size(); ++k, ++number) {
      if (part.material.blended() == blended)
        sorted.emplace_back(sorting_depth(mesh.triangles[number], pose), -number, &part.material);
    }
  }
  std::sort(sorted.begin(), sorted.end());
  raster::Primitives one{};
  for (const auto& [depth, negated_number, material] : sorted) {
    one.count = 1;
    one.triangle[0] = -negated_number;
    raster::triangle_kernels_for(Isa::kScalar)
        .set_up(mesh.triangles.data(), pose, view.projection, *material, one);
    canvas.draw(one, *material);
  }
}

}  // namespace

void draw_plainly(std::span<const PreparedLayer> layers, const View& view, const raster::Blending& blending,
                  raster::Painter& canvas, const Winners& winners, const std::stop_token& stop) {
  struct Billboard {
    const PreparedLayer* layer;
    Instance instance;
    std::int32_t order;
    float depth;
  };
  Projector projector(Isa::kScalar);
  InstanceBatch one{};
  const auto draw = [&](const Billboard& billboard, bool blended) {
    base::throw_if_stopped(stop);
    if (billboard.layer->mesh)
      return draw_mesh(*billboard.layer, billboard.instance, billboard.order, view, blended, canvas);
    one.set(0, billboard.instance, billboard.order - billboard.layer->first_order);
    canvas.draw(projector.primitives(one, 1, *billboard.layer, view), *billboard.layer->material);
  };

  std::vector<Billboard> blended;
  for (const PreparedLayer& layer : layers) {
    for (std::size_t i = 0; i < layer.tree.size(); ++i) {
      const InstanceBatch& batch = layer.tree.batch(i / kBatch);
      const Instance instance = batch[i % kBatch];
      const Billboard billboard{&layer, instance, layer.first_order + batch.paint.order[i % kBatch],
                                static_cast<float>(-dot(instance.position - view.eye, view.back))};
      if (layer.draws(false)) draw(billboard, false);
      if (layer.draws(true)) blended.push_back(billboard);
    }
  }

  canvas.read_winners(winners);

  // From near to far. At equal depth the later one lies on top, so it comes first.
  std::sort(blended.begin(), blended.end(), [](const Billboard& a, const Billboard& b) {
    return std::tie(a.depth, b.order) < std::tie(b.depth, a.order);
  });
  if (blending.defers_triangles)
    std::stable_partition(blended.begin(), blended.end(),
                          [](const Billboard& billboard) { return billboard.layer->mesh != nullptr; });
  for (const Billboard& billboard : blended) draw(billboard, true);
}

}  // namespace placard::billboard
