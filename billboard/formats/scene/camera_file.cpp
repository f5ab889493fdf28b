#include "billboard/formats/scene/camera_file.h"

#include "base/io/confinement.h"
#include "billboard/scene/view.h"
#include "placard/names.h"

namespace placard::io {
namespace {

Matrix4 read_matrix(const JsonNode& node) {
  node.require_list_of(4, "rows");
  Matrix4 matrix{};
  for (std::size_t row = 0; row < 4; ++row) matrix[row] = node.item(row).numbers<4>();
  return matrix;
}

CameraMatrices read_matrices(const JsonNode& node, bool left_handed) {
  CameraMatrices camera{read_matrix(node["view"]), read_matrix(node["projection"])};
  node.read("clip", camera.clip, kClipSpaces);
  for (auto& row : camera.view) row[2] = left_handed ? -row[2] : row[2];
  return camera;
}

Vec3 read_vector(const JsonNode& node, bool left_handed) {
  const auto [x, y, z] = node.vec3();
  return {x, y, left_handed ? -z : z};
}

LookAt read_eye_and_target(const JsonNode& node, bool left_handed) {
  node.forbid_together("fov_y", {"ortho_height"});
  LookAt camera{read_vector(node["eye"], left_handed), read_vector(node["target"], left_handed)};
  if (const auto up = node.find("up")) camera.up = read_vector(*up, left_handed);
  node.read("fov_y", camera.fov_y);
  node.read("ortho_height", camera.ortho_height);
  node.read("near", camera.near_plane);
  node.read("far", camera.far_plane);
  return camera;
}

MapBounds read_bounds(const JsonNode& node) {
  node.allow_keys({"lon", "lat", "east", "north"});
  for (const std::string_view key : {"lon", "lat"}) node.forbid_together(key, {"east", "north"});
  const bool degrees = node.find("lon") || node.find("lat");
  auto across = node[degrees ? "lon" : "east"].numbers<2>();
  const auto along = node[degrees ? "lat" : "north"].numbers<2>();
  if (!degrees) return {across[0], along[0], across[1], along[1]};
  // Bounds that cross the date line are written from the greater longitude to the lesser.
  if (across[0] > across[1]) across[1] > 0 ? across[0] -= 360 : across[1] += 360;
  const MapPoint low = node.within([&] { return web_mercator(across[0], along[0]); });
  const MapPoint high = node.within([&] { return web_mercator(across[1], along[1]); });
  return {low.east, low.north, high.east, high.north};
}

std::size_t read_frame_count(const JsonNode& node) {
  const std::int64_t frames = node["frames"].whole(1, kMaxFrames);
  spend(3.0 * sizeof(Camera) * static_cast<double>(frames), "the cameras");
  return frames;
}

}  // namespace

LookAt CameraReader::read_fit(const JsonNode& node, bool all_around) const {
  node.allow_keys({"from", "fov_y", "orthographic", "margin"});
  Fit fit{.all_around = all_around};
  if (const auto from = node.find("from")) fit.from = read_vector(*from, left_handed_);
  node.read("fov_y", fit.fov_y);
  node.read("orthographic", fit.orthographic);
  node.read("margin", fit.margin);
  return node.within([&] { return fit_camera(scene_, fit); });
}

LookAt CameraReader::read_map(const JsonNode& node, bool all_around) {
  if (node.json().is_string() && node.choice<bool>({{"data", true}}))
    return fit_camera(scene_, {.from = {0, 1, 0}, .orthographic = true, .all_around = all_around});
  const MapBounds bounds = read_bounds(node);
  if (!extent_) extent_ = map_extent(scene_);
  const LookAt camera = node.following([&] { return map_camera(scene_, bounds, extent_); });
  // Were the picture of other proportions, markers would land beside their places on it.
  const double pixel = *camera.ortho_height / scene_.height;
  const double width = (bounds.east - bounds.west) / pixel;
  const double height = (bounds.north - bounds.south) / pixel;
  if (scene_.background_image && std::max(scene_.width - width, scene_.height - height) > 2)
    node.refuse(fmt::format(
        "covers {:.0f}x{:.0f} pixels, but the background image is {}x{}; give the picture's own bounds",
        width, height, scene_.width, scene_.height));
  const billboard::EastWest view{camera.eye.x - pixel * scene_.width / 2,
                                 camera.eye.x + pixel * scene_.width / 2};
  const billboard::EastWest before = summary_.map_views.value_or(view);
  summary_.map_views = {std::min(before.west, view.west), std::max(before.east, view.east)};
  return camera;
}

Camera CameraReader::read_still(const JsonNode& node) {
  node.allow_keys({"eye", "target", "up", "fov_y", "ortho_height", "near", "far", "view", "projection",
                   "clip", "fit", "map", "orbit", "path"});
  for (const std::string_view key : {"view", "projection", "clip", "fit", "map"})
    node.forbid_together(key, {"eye", "target", "up", "fov_y", "ortho_height", "near", "far"});
  for (const std::string_view key : {"fit", "map"}) node.forbid_together(key, {"view", "projection", "clip"});
  node.forbid_together("fit", {"map"});
  spend(sizeof(Camera), "the cameras");
  const auto map = node.find("map");
  summary_.uses_instances = summary_.uses_instances || node.find("fit") || map;
  summary_.only_maps = summary_.only_maps && map;
  summary_.only_fits = summary_.only_fits && (node.find("fit") || (map && map->json().is_string()));
  const bool orbits = node.find("orbit").has_value();
  const Camera camera = node.find("fit")   ? read_fit(node["fit"], orbits)
                        : node.find("map") ? read_map(node["map"], orbits)
                        : node.find("view") || node.find("projection")
                            ? Camera(read_matrices(node, left_handed_))
                            : read_eye_and_target(node, left_handed_);
  node.within([&] { billboard::view_of(camera, scene_.width, scene_.height); });
  return camera;
}

LookAt CameraReader::read_look(const JsonNode& node) {
  const Camera camera = read_still(node);
  if (!std::holds_alternative<LookAt>(camera)) node.refuse("a camera that moves cannot be given as matrices");
  return std::get<LookAt>(camera);
}

Camera CameraReader::on_the_datas_turn(const JsonNode& node, Camera camera) const {
  const auto map = node.find("map");
  if (!map || !map->find("lon") || scene_.layers.empty()) return camera;
  const MapBounds bounds = read_bounds(*map);
  const double shift =
      billboard::EastWest{bounds.west, bounds.east}.shift_to_meet({extent_->west, extent_->east});
  auto& look = std::get<LookAt>(camera);
  look.target.x = look.eye.x += shift;
  return camera;
}

std::vector<Camera> CameraReader::read_shot(const JsonNode& node) {
  if (const auto path = node.find("path")) {
    node.allow_keys({"path", "frames"});
    std::vector<LookAt> keys;
    for (std::size_t k = 0; k < path->size(); ++k) {
      if (path->item(k).find("orbit") || path->item(k).find("path"))
        path->item(k).refuse("a path's cameras must be still");
      keys.push_back(read_look(path->item(k)));
    }
    const std::size_t frames = read_frame_count(node);
    std::vector<Camera> cameras = node.within([&] { return camera_path(keys, frames); });
    // Fitted cameras mean nothing until the instances have been read.
    const bool is_final = !summary_.uses_instances || !scene_.layers.empty();
    for (std::size_t k = 0; k < frames && is_final; ++k) {
      path->following([&] {
        base::with_place([&] { return fmt::format("frame {}: ", k); },
                         [&] { billboard::view_of(cameras[k], scene_.width, scene_.height); });
      });
    }
    return cameras;
  }
  const auto turn = node.find("orbit");
  if (!turn) return {on_the_datas_turn(node, read_still(node))};
  turn->allow_keys({"frames", "degrees"});
  double degrees = 360;
  turn->read("degrees", degrees);
  return orbit(read_look(node), read_frame_count(*turn), degrees);
}

std::vector<Camera> CameraReader::read(const JsonNode& node) {
  if (!node.json().is_array()) return read_shot(node);
  if (node.size() == 0) node.refuse("the list is empty, so there is no frame to draw");
  std::vector<Camera> cameras;
  for (std::size_t k = 0; k < node.size(); ++k) {
    const std::vector<Camera> shot = read_shot(node.item(k));
    if (cameras.size() + shot.size() > kMaxFrames)
      node.refuse(fmt::format("has more than the limit of {} frames", kMaxFrames));
    cameras.insert(cameras.end(), shot.begin(), shot.end());
  }
  return cameras;
}

}  // namespace placard::io
