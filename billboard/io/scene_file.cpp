#include "billboard/io/asset_file.h"
#include "billboard/io/instance_table.h"
#include "billboard/validate.h"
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
    root.allow_keys({"version", "size", "background", "handedness", "camera", "layers"});
    Scene scene;
    const JsonNode size = root["size"];
    size.require_list_of(2, "whole numbers: width and height");
    scene.width = static_cast<int>(size.item(0).whole(1, kMaxImageSide));
    scene.height = static_cast<int>(size.item(1).whole(1, kMaxImageSide));
    if (const auto background = root.find("background")) scene.background = background->color();
    root.read("handedness", left_handed_, {{"right", false}, {"left", true}});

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
      layer.instances = read_instances(layers.item(k)["instances"], FrameIndex(*layer.asset));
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
    if (const auto mesh = node.find("mesh"))
      mesh->refuse("mesh layers are not supported; use a billboard asset");
    node.allow_keys({"asset", "instances", "facing", "axis", "units", "geometry", "filter", "lod", "lod_bias",
                     "alpha", "cutoff"});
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
    node.within([&] { billboard::validate_settings(layer); });
    layer.asset = assets_.read(node["asset"], folder_);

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
