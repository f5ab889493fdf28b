#include "golden/judge/envelope/model.h"

#include <algorithm>
#include <map>

#include "base/checks.h"
#include "billboard/prepare/materials.h"
#include "billboard/prepare/textures.h"
#include "golden/shared/drawable.h"

namespace placard::envelope {

void check_can_be_judged(const Scene& scene) {
  golden::check_back_ends_can_draw(scene);
  if (scene.supersample > 1)
    refuse("supersample", "a supersampled picture cannot be judged; draw the scene without it");
  for (std::size_t k = 0; k < scene.layers.size(); ++k) {
    if (scene.layers[k].mesh)
      refuse(fmt::format("layers[{}].mesh", k),
             "only billboards can be judged; draw the scene without its meshes");
  }
}

Model model_of(const Scene& scene, const Camera& camera, const Conventions& conventions,
               const base::Workers& workers) {
  check_can_be_judged(scene);
  Model model{
      &scene, billboard::view_of(camera, scene.width, scene.height), scene.background, conventions, {}};
  model.conventions.linear_color = conventions.linear_color || scene.srgb;
  std::map<billboard::TextureNeeds, std::shared_ptr<const raster::TextureSet>> prepared;
  for (const Layer& layer : scene.layers) {
    const auto needs = billboard::TextureNeeds::of(layer, scene);
    auto& textures = prepared[needs];
    if (!textures)
      textures = std::make_shared<raster::TextureSet>(billboard::prepare_textures(needs, workers));
    const bool rolls = std::any_of(layer.instances.begin(), layer.instances.end(),
                                   [](const Instance& instance) { return instance.roll != 0; });
    const raster::Material fill = billboard::fill_settings_of(layer, std::nullopt);
    auto meshes = std::make_shared<std::vector<IntervalMesh>>();
    if (fill.cutout)
      *meshes = std::vector<IntervalMesh>(fill.cutout->meshes.begin(), fill.cutout->meshes.end());
    model.layers.push_back({&layer,
                            billboard::Shape::of(layer),
                            fill,
                            meshes,
                            textures,
                            textures->images,
                            {std::shared_ptr<void>(), &layer.instances},
                            rolls || layer.facing == Facing::kFixed});
  }
  return model;
}

}  // namespace placard::envelope
