#include "billboard/reference.h"

#include <algorithm>
#include <tuple>
#include <vector>

#include "billboard/vectors.h"

namespace placard::billboard {

void draw_plainly(std::span<const PreparedLayer> layers, const View& view, raster::Painter& canvas,
                  const Winners& winners) {
  struct Billboard {
    const PreparedLayer* layer;
    Instance instance;
    std::int32_t order;
    float depth;
  };
  Projector projector(Isa::kScalar);
  InstanceBatch one{};
  const auto draw = [&](const Billboard& billboard) {
    one.set(0, billboard.instance, billboard.order);
    canvas.draw(projector.quads(one, 1, *billboard.layer, view), *billboard.layer->material);
  };

  std::vector<Billboard> blended;
  for (const PreparedLayer& layer : layers) {
    for (std::size_t i = 0; i < layer.tree.size(); ++i) {
      const InstanceBatch& batch = layer.tree.batches()[i / kBatch];
      const Instance instance = batch[i % kBatch];
      const Billboard billboard{&layer, instance, batch.paint.order[i % kBatch],
                                static_cast<float>(-dot(instance.position - view.eye, view.back))};
      if (layer.material->blended()) {
        blended.push_back(billboard);
      } else {
        draw(billboard);
      }
    }
  }

  canvas.read_winners(winners);

  // From near to far. At equal depth the later one lies on top, so it comes first.
  std::sort(blended.begin(), blended.end(), [](const Billboard& a, const Billboard& b) {
    return std::tie(a.depth, b.order) < std::tie(b.depth, a.order);
  });
  for (const Billboard& billboard : blended) draw(billboard);
}

}  // namespace placard::billboard
