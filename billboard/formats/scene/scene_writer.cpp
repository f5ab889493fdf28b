#include "billboard/formats/scene/scene_writer.h"

#include <fmt/core.h>

#include "base/io/json_node.h"
#include "billboard/prepare/textures.h"
#include "billboard/scene/shape.h"
#include "billboard/scene/view.h"
#include "placard/names.h"

namespace placard::io {
namespace {

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json camera_to_json(const Camera& camera) {
  if (const auto* matrices = std::get_if<CameraMatrices>(&camera)) {
    return {{"view", matrices->view},
            {"projection", matrices->projection},
            {"clip", name_in(kClipSpaces, matrices->clip)}};
  }
  const auto& look = std::get<LookAt>(camera);
  return {{"eye", look.eye},
          {"target", look.target},
          {"up", billboard::up_of(look)},
          {look.ortho_height ? "ortho_height" : "fov_y", look.ortho_height.value_or(look.fov_y)},
          {"near", look.near_plane},
          {"far", or_null(look.far_plane)}};
}

Json instance_to_json(const Instance& instance) {
  return {{"position", instance.position},
          {"yaw", as_decimal(instance.yaw)},
          {"roll", as_decimal(instance.roll)},
          {"scale", {as_decimal(instance.scale_x), as_decimal(instance.scale_y)}},
          {"image", instance.image == Instance::kImageByView ? Json() : Json(instance.image)},
          {"tint", instance.tint}};
}

Json sized_asset_to_json(const Layer& layer, const ImageNamer& name) {
  const auto shape = billboard::Shape::of(layer);
  Asset sized = *layer.asset;
  sized.prepare_is_required = true;
  if (shape.frame_sizes.empty()) {
    sized.width = shape.width;
    sized.height = shape.height;
  }
  return asset_to_json(sized, name);
}

Json layer_to_json(const Layer& layer, const ImageNamer& name, const MeshNamer& name_mesh) {
  Json out{{"filter", name_in(kFilters, layer.filter)},
           {"lod", or_null(layer.lod)},
           {"lod_bias", layer.lod_bias},
           {"lit", layer.lit},
           {"fogged", layer.fogged},
           {"on_top", layer.on_top}};
  if (layer.asset) {
    out.update({{"asset", sized_asset_to_json(layer, name)},
                {"facing", name_in(kFacings, layer.facing)},
                {"axis", layer.axis},
                {"units", name_in(kUnits, layer.units)},
                {"snap", layer.snap},
                {"geometry", name_in(kGeometries, layer.geometry)},
                {"anchor", layer.anchors_at_pivots ? Json("pivot") : or_null(layer.anchor)},
                {"alpha", name_in(kAlphaModes, layer.alpha)},
                {"cutoff", billboard::cutoff_of(layer)},
                {"cross_fade", layer.cross_fade}});
  }
  if (layer.mesh) out["mesh"] = name_mesh(layer);
  out["instances"] = Json::array();
  for (const Instance& instance : layer.instances) out["instances"].push_back(instance_to_json(instance));
  return out;
}

}  // namespace

Json asset_to_json(const Asset& asset, const ImageNamer& name) {
  Json out{{"version", kFormatVersion}, {"texture", name(*asset.texture)}};
  if (asset.normal_texture) out["normal_texture"] = name(*asset.normal_texture);
  for (const Image& level : asset.mips) out["mips"].push_back(name(level));
  if (asset.width) out["width"] = *asset.width;
  if (asset.height) out["height"] = *asset.height;
  out["bottom"] = asset.bottom;
  out["cutoff"] = asset.cutoff;
  if (asset.prepare_is_required || asset.prepare != Asset().prepare)
    out["prepare"] = name_in(kPreparations, asset.prepare);
  for (const auto& [x, y, z, w] : asset.images) out["images"].push_back({x, y, z, w});
  if (!asset.frames.empty()) out["frames"] = asset.frames;
  if (!asset.pivots.empty()) out["pivots"] = asset.pivots;
  const auto levels = [](const std::array<double, 4>& color) {
    return Json{255 * color[0], 255 * color[1], 255 * color[2], 255 * color[3]};
  };
  out["color"] = levels(asset.color);
  if (asset.hue_variation) out["hue_variation"] = levels(*asset.hue_variation);
  if (!asset.indices.empty()) {
    out["vertices"] = asset.vertices;
    out["indices"] = asset.indices;
  }
  for (const CutoutMesh& mesh : asset.meshes)
    out["meshes"].push_back({{"vertices", mesh.vertices}, {"indices", mesh.indices}});
  if (asset.lossless) {
    out["lossless"] = {{"max_lod", asset.lossless->max_lod},
                       {"cutoff", asset.lossless->cutoff},
                       {"alpha", name_in(kAlphaModes, asset.lossless->alpha)},
                       {"prepare", name_in(kPreparations, asset.lossless->prepare)}};
    if (asset.lossless->checksum != 0)
      out["lossless"]["checksum"] = fmt::format("{:016x}", asset.lossless->checksum);
  }
  return out;
}

Json scene_to_json(const Scene& scene, const ImageNamer& name, const MeshNamer& name_mesh) {
  Json cameras = Json::array();
  for (const Camera& camera : scene.cameras) cameras.push_back(camera_to_json(camera));
  Json layers = Json::array();
  for (const Layer& layer : scene.layers) layers.push_back(layer_to_json(layer, name, name_mesh));
  const auto& light = scene.light;
  const auto& fog = scene.fog;
  return {{"version", kFormatVersion},
          {"size", {scene.width, scene.height}},
          scene.background_image ? Json{"background_image", name(*scene.background_image)}
                                 : Json{"background", scene.background},
          {"handedness", "right"},
          {"camera", cameras.size() == 1 ? cameras[0] : cameras},
          {"light", light ? Json{{"from", light->from},
                                 {"color", light->color},
                                 {"intensity", light->intensity},
                                 {"ambient", light->ambient}}
                          : Json()},
          {"fog", fog ? Json{{"color", fog->color}, {"start", fog->start}, {"end", fog->end}} : Json()},
          {"srgb", scene.srgb},
          {"supersample", scene.supersample},
          {"layers", std::move(layers)}};
}

}  // namespace placard::io
