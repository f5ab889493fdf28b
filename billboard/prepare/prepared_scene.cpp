#include "billboard/prepare/prepared_scene.h"

#include <map>

#include "base/checks.h"
#include "base/system/pages.h"
#include "billboard/prepare/blending.h"
#include "billboard/prepare/materials.h"
#include "billboard/scene/validate.h"

namespace placard::billboard {
namespace {

/// A mesh of this many triangles takes far longer to prepare than free pages take to give back.
constexpr std::size_t kLargeMesh = 1 << 16;

/// The shapes of a layer's mesh and of its billboards, where it has them.
struct LayerShapes {
  std::optional<Shape> mesh, billboards;
};

/// Returns one for each layer, or null where it has no mesh. Layers that draw a mesh alike share one.
std::vector<std::shared_ptr<const PreparedMesh>> prepare_meshes(const Scene& scene, Scene* spent,
                                                                const base::Workers& workers) {
  std::map<MeshKey, std::shared_ptr<const PreparedMesh>> distinct;
  std::vector<std::shared_ptr<const PreparedMesh>> meshes;
  for (std::size_t k = 0; k < scene.layers.size(); ++k) {
    const Layer& layer = scene.layers[k];
    auto& shared = distinct[MeshKey::of(layer)];
    if (layer.mesh && !shared) {
      // The sources that are used up by now make room for the triangles.
      if (spent != nullptr && triangle_count(*layer.mesh) >= kLargeMesh) base::release_free_pages();
      shared = std::make_shared<PreparedMesh>(prepare_mesh(scene, layer, workers));
    }
    meshes.push_back(shared);
    if (spent != nullptr) spent->layers[k].mesh.reset();
  }
  return meshes;
}

}  // namespace

PreparedScene::PreparedScene(const Scene& scene, Scene* spent, const RenderOptions& options,
                             const base::Workers& workers)
    : srgb_(scene.srgb) {
  validate(scene);
  const auto materials = prepare_materials(scene, options, workers);
  // Shapes are the last use of the assets, which can then make room for the meshes.
  std::vector<LayerShapes> shapes(scene.layers.size());
  for (std::size_t k = 0; k < scene.layers.size(); ++k) {
    const Layer& layer = scene.layers[k];
    sources_.push_back({layer.instances.size(), image_limit_of(layer), {}, layer.name});
    if (layer.mesh) shapes[k].mesh = Shape::around_mesh(layer, scene.supersample);
    if (layer.asset) {
      shapes[k].billboards = Shape::of(layer, scene.supersample);
      sources_[k].colors.hue_variation = layer.asset->hue_variation;
    }
    if (spent != nullptr) spent->layers[k].asset.reset();
  }
  const auto meshes = prepare_meshes(scene, spent, workers);
  for (std::size_t k = 0; k < scene.layers.size(); ++k) {
    const Layer& layer = scene.layers[k];
    if (const auto& shape = shapes[k].mesh)
      layers_.push_back({*shape, nullptr, meshes[k], {layer.instances, *shape, workers}, k});
    if (const auto& shape = shapes[k].billboards) {
      share_hues(k, *materials[k], layer.instances);
      const auto spare = spent != nullptr ? std::span(spent->layers[k].instances) : std::span<Instance>();
      layers_.push_back({*shape, materials[k], nullptr, {layer.instances, *shape, workers, spare}, k});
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
