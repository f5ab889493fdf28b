#pragma once

#include <memory>
#include <vector>

#include "base/workers.h"
#include "billboard/scene/shape.h"
#include "billboard/scene/view.h"
#include "golden/judge/envelope/interval_mesh.h"
#include "placard/profile.h"
#include "raster/texture/material.h"

namespace placard::envelope {

struct ModelLayer {
  const Layer* source;
  billboard::Shape shape;
  raster::Material fill;                                    ///< Settings and cutout only.
  std::shared_ptr<const std::vector<IntervalMesh>> meshes;  ///< The meshes of that cutout.
  std::shared_ptr<const raster::TextureSet> textures;
  std::vector<raster::Placement> images;
  std::shared_ptr<const std::vector<Instance>> instances;
  bool uses_sines;  ///< Whether a shader needs them to place its corners.

  // Mistakes that a diagnosis tries.
  std::array<float, 2> normal_signs{1, 1};
  bool swaps_fade_weights = false;
  bool decodes_after_filtering = false;
};

/// One frame as the envelope sees it. It is cheap to copy and change, which is how a diagnosis tries a cause.
struct Model {
  const Scene* scene;
  billboard::View view;
  Color background;
  Conventions conventions;
  std::vector<ModelLayer> layers;
};

/// Throws InputError if the scene has what the envelope does not model.
void check_can_be_judged(const Scene& scene);

/// The scene must be valid, and outlive the model.
Model model_of(const Scene& scene, const Camera& camera, const Conventions& conventions,
               const base::Workers& workers);

}  // namespace placard::envelope
