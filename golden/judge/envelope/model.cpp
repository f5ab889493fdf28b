#include "golden/judge/envelope/model.h"

#include <algorithm>

#include "base/checks.h"
#include "billboard/prepare/materials.h"
#include "billboard/prepare/prepared_mesh.h"

namespace placard::envelope {
namespace {

ModelLayer model_layer_of(const Layer& layer, const Model& model, const base::Workers& workers) {
  if (!layer.asset)
    return {.source = &layer, .instances = std::make_shared<std::vector<Instance>>(), .on_top = layer.on_top};
  const auto textures = model.cache->prepared(billboard::TextureNeeds::of(layer, *model.scene), workers);
  const bool rolls = std::any_of(layer.instances.begin(), layer.instances.end(),
                                 [](const Instance& instance) { return instance.roll != 0; });
  const raster::Material fill = billboard::fill_settings_of(layer, std::nullopt);
  auto meshes = std::make_shared<std::vector<IntervalMesh>>();
  if (fill.cutout)
    *meshes = std::vector<IntervalMesh>(fill.cutout->meshes.begin(), fill.cutout->meshes.end());
  auto shape = billboard::Shape::of(layer);
  shape.snap_grid = 0;
  return {&layer,
          shape,
          fill,
          meshes,
          textures,
          textures->images,
          {std::shared_ptr<void>(), &layer.instances},
          rolls || layer.facing == Facing::kFixed,
          layer.on_top,
          layer.snap};
}

}  // namespace

bool Model::tie_exactly(BillboardId a, BillboardId b) const {
  // A mesh's instances are not among its layer's billboards.
  if (a.layer != b.layer || layers[a.layer].source->mesh) return false;
  const billboard::Shape& shape = layers[a.layer].shape;
  const Instance& one = instance(a);
  const Instance& other = instance(b);
  // Different triangles round their depths differently.
  const auto& cutout = layers[a.layer].fill.cutout;
  if (cutout && cutout->meshes.size() > 1 && (one.image != other.image || one.yaw != other.yaw)) return false;
  return one.position == other.position && one.roll == other.roll && one.scale_x == other.scale_x &&
         one.scale_y == other.scale_y && shape.size_of(one.image) == shape.size_of(other.image) &&
         shape.anchor_of(one.image) == shape.anchor_of(other.image) &&
         (shape.facing != Facing::kFixed || one.yaw == other.yaw);
}

void check_can_be_judged(const Scene& scene) {
  if (scene.supersample > 1)
    refuse("supersample", "a supersampled picture cannot be judged; draw the scene without it");
}

Model model_of(const Scene& scene, const Camera& camera, const Profile& profile,
               const base::Workers& workers) {
  check_can_be_judged(scene);
  Model model{&scene,
              billboard::view_of(camera, scene.width, scene.height),
              scene.background,
              {scene, profile.conventions, profile.pipeline}};
  for (const Layer& layer : scene.layers) {
    const auto index = static_cast<std::uint32_t>(model.layers.size());
    model.layers.push_back(model_layer_of(layer, model, workers));
    if (!layer.mesh) continue;
    const auto shape = billboard::Shape::around_mesh(layer);
    for (const MeshPart& part : layer.mesh->parts) {
      const raster::Material fill = billboard::part_settings_of(scene, layer, part);
      model.parts.push_back({index, &part, shape, fill,
                             std::make_shared<raster::TextureSet>(billboard::part_texture_of(part, fill))});
    }
  }
  return model;
}

void use_raw_texture(const Model& model, ModelLayer& layer) {
  if (!layer.source->asset) return;
  auto needs = billboard::TextureNeeds::of(*layer.source, *model.scene);
  needs.prepare = Prepare::kRaw;
  needs.coverage_cutoff.reset();
  layer.textures = model.cache->prepared(needs, base::Workers(1));
  layer.images = layer.textures->images;
}

}  // namespace placard::envelope
