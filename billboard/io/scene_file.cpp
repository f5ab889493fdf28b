#include "billboard/io/asset_file.h"
#include "billboard/io/instance_table.h"
#include "billboard/mesh/geometry.h"
#include "billboard/validate.h"
#include "billboard/vectors.h"
#include "billboard/view.h"
#include "placard/files.h"
#include "placard/scatter.h"

namespace placard {
namespace io {
namespace {

Matrix4 read_matrix(const JsonNode& node) {
  node.require_list_of(4, "rows");
  Matrix4 matrix{};
  for (std::size_t row = 0; row < 4; ++row) matrix[row] = node.item(row).numbers<4>();
  return matrix;
}

Camera read_camera(const JsonNode& node) {
  node.allow_keys(
      {"eye", "target", "up", "fov_y", "ortho_height", "near", "far", "view", "projection", "clip"});
  for (const std::string_view key : {"view", "projection", "clip"}) {
    node.forbid_together(key, {"eye", "target", "up", "fov_y", "ortho_height", "near", "far"});
  }
  if (node.find("view") || node.find("projection")) {
    CameraMatrices camera{read_matrix(node["view"]), read_matrix(node["projection"])};
    node.read("clip", camera.clip, kClipSpaces);
    return camera;
  }
  node.forbid_together("fov_y", {"ortho_height"});
  LookAt camera{node["eye"].vec3(), node["target"].vec3()};
  if (const auto up = node.find("up")) camera.up = up->vec3();
  node.read("fov_y", camera.fov_y);
  node.read("ortho_height", camera.ortho_height);
  node.read("near", camera.near_plane);
  node.read("far", camera.far_plane);
  return camera;
}

/// One number stands for both.
std::array<double, 2> read_pair(const JsonNode& node) {
  return node.json().is_array() ? node.numbers<2>() : std::array{node.number(), node.number()};
}

Instance read_instance(const JsonNode& node, const FrameIndex& frames) {
  node.allow_keys({"position", "yaw", "roll", "scale", "image", "tint"});
  Instance instance{node["position"].vec3()};
  node.read("yaw", instance.yaw);
  node.read("roll", instance.roll);
  if (const auto scale = node.find("scale")) {
    const auto [x, y] = read_pair(*scale);
    instance.scale_x = static_cast<float>(x);
    instance.scale_y = static_cast<float>(y);
  }
  if (const auto image = node.find("image")) {
    const std::optional<int> index =
        image->json().is_string() ? frames.find(image->text()) : image->natural();
    if (!index) image->refuse(frames.complaint(image->text()));
    instance.image = *index;
  }
  if (const auto tint = node.find("tint")) instance.tint = tint->color();
  node.within([&] { billboard::validate(instance, frames.image_count()); });
  return instance;
}

Scatter read_scatter(const JsonNode& node) {
  node.allow_keys({"count", "seed", "min", "max", "yaw", "roll", "scale", "tint"});
  Scatter spread;
  spread.count = node["count"].whole(0, kMaxInstances);
  spread.min = node["min"].vec3();
  spread.max = node["max"].vec3();
  if (const auto seed = node.find("seed")) spread.seed = seed->whole(0, (std::int64_t{1} << 53) - 1);
  if (const auto yaw = node.find("yaw")) spread.yaw = read_pair(*yaw);
  if (const auto roll = node.find("roll")) spread.roll = read_pair(*roll);
  if (const auto scale = node.find("scale")) spread.scale = read_pair(*scale);
  if (const auto tint = node.find("tint")) {
    const bool is_range = tint->json().is_array() && tint->size() == 2;
    spread.tint = is_range ? std::array{tint->item(0).color(), tint->item(1).color()}
                           : std::array{tint->color(), tint->color()};
  }
  return spread;
}

Light read_light(const JsonNode& node) {
  node.allow_keys({"from", "color", "intensity", "ambient"});
  Light light{node["from"].vec3()};
  if (const auto color = node.find("color")) light.color = color->color();
  if (const auto ambient = node.find("ambient")) light.ambient = ambient->color();
  node.read("intensity", light.intensity);
  return light;
}

Fog read_fog(const JsonNode& node, Color background) {
  node.allow_keys({"color", "start", "end"});
  const auto color = background.a == 0 ? node["color"] : node.find("color");
  Fog fog{color ? color->color() : Color{background.r, background.g, background.b, 255}, 0,
          node["end"].number()};
  node.read("start", fog.start);
  return fog;
}

void mirror_z(Vec3& vector) { vector.z = -vector.z; }

void make_right_handed(Camera& camera) {
  if (auto* look = std::get_if<LookAt>(&camera)) {
    mirror_z(look->eye);
    mirror_z(look->target);
    if (look->up) mirror_z(*look->up);
  } else {
    for (auto& row : std::get<CameraMatrices>(camera).view) row[2] = -row[2];
  }
}

void make_right_handed(Layer& layer) {
  mirror_z(layer.axis);
  for (Instance& instance : layer.instances) {
    mirror_z(instance.position);
    instance.yaw = -instance.yaw;
  }
}

class SceneReader {
 public:
  SceneReader(const std::filesystem::path& path, Notices& notices)
      : folder_(path.parent_path()), notices_(notices) {}

  Scene read(const JsonNode& root) {
    check_version(root);
    if (root.find("texture") || root.find("frames"))
      root.refuse("is an asset, not a scene; name it in a scene's layer");
    root.allow_keys({"version", "size", "background", "handedness", "camera", "layers", "light", "fog",
                     "srgb", "supersample"});
    Scene scene;
    const JsonNode size = root["size"];
    size.require_list_of(2, "whole numbers: width and height");
    scene.width = static_cast<int>(size.item(0).whole(1, kMaxImageSide));
    scene.height = static_cast<int>(size.item(1).whole(1, kMaxImageSide));
    if (const auto background = root.find("background")) scene.background = background->color();
    root.read("handedness", left_handed_, {{"right", false}, {"left", true}});
    if (const auto light = root.find("light")) scene.light = read_light(*light);
    if (scene.light && left_handed_) mirror_z(scene.light->from);
    if (const auto fog = root.find("fog")) scene.fog = read_fog(*fog, scene.background);
    root.read("srgb", scene.srgb);
    if (const auto samples = root.find("supersample"))
      scene.supersample = static_cast<int>(samples->whole(1, kMaxSupersample));
    billboard::validate_settings(scene);

    const JsonNode cameras = root["camera"];
    if (!cameras.json().is_array()) {
      add_camera(cameras, scene);
    } else {
      if (cameras.size() == 0) cameras.refuse("the list is empty, so there is no frame to draw");
      for (std::size_t k = 0; k < cameras.size(); ++k) add_camera(cameras.item(k), scene);
    }

    // Instances come last: they can take long to read, and any other mistake should be reported at once.
    const JsonNode layers = root["layers"];
    for (std::size_t k = 0; k < layers.size(); ++k) scene.layers.push_back(read_layer(layers.item(k)));
    for (std::size_t k = 0; k < layers.size(); ++k) {
      Layer& layer = scene.layers[k];
      layer.instances =
          read_instances(layers.item(k)["instances"], layer.asset ? FrameIndex(*layer.asset) : FrameIndex());
      if (left_handed_) make_right_handed(layer);
    }
    return scene;
  }

  [[nodiscard]] const std::vector<std::filesystem::path>& sources() const { return assets_.sources; }

 private:
  void add_camera(const JsonNode& node, Scene& scene) const {
    Camera camera = read_camera(node);
    if (left_handed_) make_right_handed(camera);
    node.within([&] { billboard::view_of(camera, scene.width, scene.height); });
    scene.cameras.push_back(camera);
  }

  Layer read_layer(const JsonNode& node) {
    node.allow_keys({"asset", "instances", "facing", "axis", "units", "geometry", "filter", "lod", "lod_bias",
                     "alpha", "cutoff", "mesh", "mesh_within", "cross_fade", "lit", "fogged"});
    Layer layer;
    node.read("facing", layer.facing, kFacings);
    if (const auto axis = node.find("axis")) layer.axis = axis->vec3();
    node.read("units", layer.units, kUnits);
    node.read("geometry", layer.geometry, kGeometries);
    node.read("filter", layer.filter, kFilters);
    node.read("lod", layer.lod);
    node.read("lod_bias", layer.lod_bias);
    node.read("alpha", layer.alpha, kAlphaModes);
    node.read("cutoff", layer.cutoff);
    node.read("cross_fade", layer.cross_fade);
    node.read("lit", layer.lit);
    node.read("fogged", layer.fogged);
    node.read("mesh_within", layer.mesh_within);
    const auto mesh = node.find("mesh");
    if (node.find("asset") || !mesh) layer.asset = assets_.read(node["asset"], folder_);
    if (mesh) layer.mesh = read_mesh(*mesh, layer.asset != nullptr);
    node.within([&] { billboard::validate_settings(layer); });

    const JsonNode instances = node["instances"];
    if (instances.json().is_object()) {
      instances.allow_keys({"scatter"});
      instance_count_ += read_scatter(instances["scatter"]).count;
    } else if (!instances.json().is_string()) {
      instance_count_ += instances.size();
    }
    node.within([&] { billboard::validate_instance_count(instance_count_); });
    return layer;
  }

  /// Beside its billboard, a mesh is centred as baking centres it.
  std::shared_ptr<const TriangleMesh> read_mesh(const JsonNode& node, bool centred) {
    const std::filesystem::path path = node.path(folder_);
    auto& shared = meshes_[{path.lexically_normal(), centred}];
    if (shared) return shared;
    TriangleMesh mesh = node.following([&] { return load_mesh(path, &notices_, &assets_.sources); });
    if (const Vec3 pivot = billboard::pivot_of(mesh); centred && pivot != Vec3{}) {
      mesh = billboard::moved(std::move(mesh), pivot * -1);
      notices_.push_back(fmt::format(
          "{}: stands far from its origin, so it was centred to match its billboard", path.string()));
    }
    return shared = std::make_shared<TriangleMesh>(std::move(mesh));
  }

  std::vector<Instance> read_instances(const JsonNode& node, const FrameIndex& frames) {
    if (node.json().is_object()) return scatter(read_scatter(node["scatter"]));
    std::vector<Instance> instances;
    if (node.json().is_string()) {
      const std::filesystem::path path = assets_.sources.emplace_back(node.path(folder_));
      instances = node.following(
          [&] { return read_instance_table(path, frames, kMaxInstances - instance_count_, notices_); });
      instance_count_ += instances.size();
    } else {
      instances.reserve(node.size());
      for (std::size_t k = 0; k < node.size(); ++k) instances.push_back(read_instance(node.item(k), frames));
    }
    return instances;
  }

  std::filesystem::path folder_;
  Notices& notices_;
  AssetReader assets_;
  std::map<std::pair<std::filesystem::path, bool>, std::shared_ptr<const TriangleMesh>> meshes_;
  bool left_handed_ = false;
  std::size_t instance_count_ = 0;
};

}  // namespace
}  // namespace io

Scene load_scene(const std::filesystem::path& path, Notices* notices,
                 std::vector<std::filesystem::path>* sources) {
  Notices unread;
  io::SceneReader reader(path, notices != nullptr ? *notices : unread);
  Scene scene = io::in_file(path, [&] { return reader.read(io::JsonNode(io::read_json(path))); });
  if (sources != nullptr) {
    *sources = reader.sources();
    sources->push_back(path);
  }
  return scene;
}

}  // namespace placard
