#include "billboard/prepare/prepared_scene.h"

#include "base/checks.h"
#include "billboard/prepare/blending.h"
#include "billboard/prepare/materials.h"
#include "billboard/scene/validate.h"

namespace placard::billboard {

PreparedScene::PreparedScene(const Scene& scene, Scene* spent, const RenderOptions& options,
                             const base::Workers& workers)
    : srgb_(scene.srgb) {
  validate(scene);
  const auto materials = prepare_materials(scene, options, workers);
  const auto meshes = prepare_meshes(scene, workers);
  for (std::size_t k = 0; k < scene.layers.size(); ++k) {
    const Layer& layer = scene.layers[k];
    sources_.push_back({layer.instances.size(), image_limit_of(layer), {}, layer.name});
    if (layer.mesh) {
      const Shape shape = Shape::around_mesh(layer, scene.supersample);
      layers_.push_back({shape, nullptr, meshes[k], {layer.instances, shape, workers}, k});
    }
    if (layer.asset) {
      sources_[k].colors.hue_variation = layer.asset->hue_variation;
      share_hues(k, *materials[k], layer.instances);
      const Shape shape = Shape::of(layer, scene.supersample);
      const auto spare = spent != nullptr ? std::span(spent->layers[k].instances) : std::span<Instance>();
      layers_.push_back({shape, materials[k], nullptr, {layer.instances, shape, workers, spare}, k});
    }
    if (spent != nullptr) spent->layers[k].instances = std::vector<Instance>();
  }
  const auto is_below = [&](const PreparedLayer& layer) { return !scene.layers[layer.source].on_top; };
  below_count_ = std::stable_partition(layers_.begin(), layers_.end(), is_below) - layers_.begin();
  count_instances();
}

void PreparedScene::set_instances(std::size_t layer, std::span<const Instance> instances,
                                  const base::Workers& workers) {
  if (layer >= sources_.size())
    refuse("layer", fmt::format("is {}, but the scene has only {}", layer, sources_.size()));
  std::size_t total = instances.size();
  for (std::size_t k = 0; k < sources_.size(); ++k) total += k == layer ? 0 : sources_[k].count;
  validate_instance_count(total);
  validate(instances, sources_[layer].image_count);

  for (PreparedLayer& prepared : layers_) {
    if (prepared.source != layer) continue;
    if (prepared.material) share_hues(layer, *prepared.material, instances);
    prepared.tree.replace(instances, prepared.shape, workers);
  }
  sources_[layer].count = instances.size();
  count_instances();
}

std::vector<std::span<const PreparedLayer>> PreparedScene::by_source() const {
  std::vector<std::span<const PreparedLayer>> groups;
  for (const PreparedLayer& layer : layers_) {
    if (layer.tree.size() == 0) continue;
    if (!groups.empty() && groups.back()[0].source == layer.source) {
      groups.back() = {groups.back().data(), 2};
    } else {
      groups.emplace_back(&layer, 1);
    }
  }
  return groups;
}

std::string PreparedScene::name_of_source(std::size_t source) const {
  return sources_[source].name.empty() ? fmt::format("layers[{}]", source) : sources_[source].name;
}

void PreparedScene::share_hues(std::size_t source, raster::Material& material,
                               std::span<const Instance> instances) const {
  if (!material.recolor) return;
  // It never shrinks, so that a failure to replace the instances leaves a share for each of the old ones.
  std::vector<float>& shares = material.recolor->shares;
  shares.resize(std::max(shares.size(), instances.size()));
  for (std::size_t i = 0; i < instances.size(); ++i)
    shares[i] = hue_share(sources_[source].colors, instances[i].position);
}

void PreparedScene::count_instances() {
  blendings_ = {blending_of(below(), srgb_), blending_of(on_top(), srgb_)};
  std::vector<std::int32_t> firsts{0};
  for (const Source& source : sources_)
    firsts.push_back(firsts.back() + static_cast<std::int32_t>(source.count));
  for (PreparedLayer& layer : layers_) {
    layer.first_order = firsts[layer.source];
    if (layer.material && layer.material->recolor) layer.material->recolor->first_order = layer.first_order;
  }
}

}  // namespace placard::billboard
