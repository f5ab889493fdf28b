#include "billboard/formats/scene/scene_file.h"

#include "base/io/confinement.h"
#include "base/io/read_log.h"
#include "base/vectors.h"
#include "billboard/formats/memory_costs.h"
#include "billboard/formats/scene/asset_file.h"
#include "billboard/formats/scene/camera_file.h"
#include "billboard/formats/scene/instance_file.h"
#include "billboard/prepare/memory_estimate.h"
#include "billboard/scene/mesh_geometry.h"
#include "billboard/scene/validate.h"
#include "placard/names.h"
#include "placard/renderer.h"

namespace placard::io {
namespace {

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

Layer read_layer_settings(const JsonNode& node) {
  node.allow_keys({"asset",       "instances",  "facing",   "axis",   "units",  "geometry",
                   "filter",      "lod",        "lod_bias", "alpha",  "cutoff", "mesh",
                   "mesh_within", "cross_fade", "lit",      "fogged", "anchor", "on_top",
                   "assets",      "images",     "mesh_up",  "snap"});
  Layer layer;
  layer.name = node.place();
  node.read("facing", layer.facing, kFacings);
  if (const auto axis = node.find("axis")) layer.axis = axis->vec3();
  node.read("units", layer.units, kUnits);
  node.read("snap", layer.snap);
  node.read("geometry", layer.geometry, kGeometries);
  node.read("filter", layer.filter, kFilters);
  node.read("lod", layer.lod);
  node.read("lod_bias", layer.lod_bias);
  node.read("alpha", layer.alpha, kAlphaModes);
  layer.tests_blended_parts = node.find("alpha") && layer.alpha == AlphaMode::kTest;
  node.read("cutoff", layer.cutoff);
  node.read("cross_fade", layer.cross_fade);
  node.read("lit", layer.lit);
  node.read("fogged", layer.fogged);
  node.read("mesh_within", layer.mesh_within);
  node.read("on_top", layer.on_top);
  if (const auto anchor = node.find("anchor"); anchor && anchor->json().is_string()) {
    layer.anchors_at_pivots = anchor->choice<bool>({{"pivot", true}});
  } else if (anchor) {
    layer.anchor = anchor->numbers<2>();
  }
  if (node.find("mesh_up") && !node.find("mesh")) node["mesh_up"].refuse(R"(needs a "mesh")");
  return layer;
}

class SceneReader {
 public:
  SceneReader(std::filesystem::path folder, Supplies supplies) : folder_(std::move(folder)) {
    assets_.supplies = std::move(supplies);
  }

  SceneDocument read(const JsonNode& root) && {
    check_version(root);
    if (root.find("texture") || root.find("frames"))
      root.refuse("is an asset, not a scene; name it in a scene's layer");
    root.allow_keys({"version", "size", "background", "background_image", "handedness", "camera", "layers",
                     "light", "fog", "srgb", "supersample"});
    read_settings(root);
    CameraReader cameras(scene_, left_handed_);
    scene_.cameras = cameras.read(root["camera"]);
    // Under a camera that moves, snapped billboards would jump from pixel to pixel.
    snaps_by_default_ = cameras.summary().only_maps &&
                        std::equal(scene_.cameras.begin() + 1, scene_.cameras.end(), scene_.cameras.begin());

    // Instances come last: they can take long to read, and any other mistake should be reported at once.
    const JsonNode layers = root["layers"];
    std::vector<Entry> entries;
    for (std::size_t k = 0; k < layers.size(); ++k) entries.push_back(read_entry(layers.item(k)));
    std::vector<Layer*> in_degrees;
    for (Entry& entry : entries) {
      read_instances(entry, !cameras.summary().only_maps);
      for (Layer& layer : entry.layers) {
        if (left_handed_) make_right_handed(layer.instances);
        if (entry.is_in_degrees) in_degrees.push_back(&layer);
      }
    }
    wrap_longitudes(in_degrees, cameras.summary());
    for (Entry& entry : entries)
      std::move(entry.layers.begin(), entry.layers.end(), std::back_inserter(scene_.layers));
    if (cameras.summary().uses_instances)
      scene_.cameras = CameraReader(scene_, left_handed_).read(root["camera"]);
    notices_.insert(notices_.begin(), assets_.notices.begin(), assets_.notices.end());
    return {std::move(scene_), left_handed_, std::move(notices_), {}};
  }

 private:
  /// One of the file's layers. With `assets`, it becomes a layer for each.
  struct Entry {
    JsonNode node;
    std::vector<Layer> layers;
    Legend assets;
    bool is_in_degrees = false;
  };

  void wrap_longitudes(std::span<Layer* const> layers, const CameraReader::Summary& cameras) {
    if (cameras.only_fits) billboard::wrap_together(layers);
    if (!cameras.map_views || layers.empty()) return;
    billboard::wrap_into(layers, *cameras.map_views);
    if (scene_.cameras.size() > 1 &&
        cameras.map_views->east - cameras.map_views->west > 1.001 * billboard::world_width())
      notices_.emplace_back(
          "camera: the maps span over 360 degrees of longitude in all, and a row lies in only one place, "
          "so a map that crosses the date line may lack some; give that map a scene of its own");
  }

  void read_settings(const JsonNode& root) {
    root.forbid_together("background", {"background_image"});
    if (const auto background = root.find("background")) scene_.background = background->color();
    if (const auto picture = root.find("background_image")) {
      scene_.background_image = assets_.image_at(*picture, folder_);
      scene_.width = scene_.background_image->width();
      scene_.height = scene_.background_image->height();
    }
    if (root.find("size") || !scene_.background_image) {
      const JsonNode size = root["size"];
      size.require_list_of(2, "whole numbers: width and height");
      scene_.width = static_cast<int>(size.item(0).whole(1, kMaxImageSide));
      scene_.height = static_cast<int>(size.item(1).whole(1, kMaxImageSide));
    }
    root.read("handedness", left_handed_, {{"right", false}, {"left", true}});
    if (const auto light = root.find("light")) scene_.light = read_light(*light);
    if (scene_.light && left_handed_) scene_.light->from.z = -scene_.light->from.z;
    if (const auto fog = root.find("fog")) scene_.fog = read_fog(*fog, scene_.background);
    root.read("srgb", scene_.srgb);
    if (const auto samples = root.find("supersample"))
      scene_.supersample = static_cast<int>(samples->whole(1, kMaxSupersample));
    billboard::validate_settings(scene_);
  }

  Entry read_entry(const JsonNode& node) {
    Layer layer = read_layer_settings(node);
    if (left_handed_) layer.axis.z = -layer.axis.z;
    if (!node.find("snap")) layer.snap = snaps_by_default_ && layer.units == Units::kPixels;
    Entry entry{node, {}, {}};
    node.forbid_together("assets", {"asset", "mesh"});
    if (const auto assets = node.find("assets")) {
      std::map<const Asset*, std::size_t> kinds;
      for (const std::string& word : assets->keys()) {
        layer.asset = assets_.read((*assets)[word], folder_);
        const auto [kind, is_new] = kinds.try_emplace(layer.asset.get(), kinds.size());
        layer.name = printable((*assets)[word].place());
        if (is_new) entry.layers.push_back(layer);
        entry.assets.add(word, kind->second);
      }
    } else {
      const auto mesh = node.find("mesh");
      if (node.find("asset") || !mesh) layer.asset = assets_.read(node["asset"], folder_);
      UpAxis up = UpAxis::kY;
      node.read("mesh_up", up, kUpAxes);
      if (mesh) layer.mesh = read_mesh(*mesh, up, layer.asset != nullptr);
      entry.layers.push_back(layer);
    }
    for (const Layer& kind : entry.layers) node.within([&] { billboard::validate_settings(kind); });

    const JsonNode instances = node["instances"];
    if (instances.json().is_object()) {
      instances.allow_keys({"scatter", "table", "columns", "encoding", "defaults"});
      instances.forbid_together("scatter", {"table", "columns", "encoding", "defaults"});
    }
    if (!table_of(instances)) {
      if (node.find("assets") || node.find("images"))
        node.refuse(R"("assets" and "images" list the words in a table, but the instances are not one)");
      const std::size_t count = given(instances)            ? given(instances)->size()
                                : instances.find("scatter") ? read_scatter(instances["scatter"]).count
                                                            : instances.size();
      node.within([&] { billboard::validate_instance_count(instance_count_ += count); });
      instances.following([&] { spend(kBytesPerInstance * static_cast<double>(count), "they"); });
    }
    return entry;
  }

  /// Beside its billboard, a mesh is centred as baking centres it.
  std::shared_ptr<const TriangleMesh> read_mesh(const JsonNode& node, UpAxis up, bool centred) {
    const std::filesystem::path path = node.path(folder_);
    auto& shared = meshes_[{path.lexically_normal(), up, centred}];
    if (shared) return shared;
    TriangleMesh mesh = node.following([&] { return stood_upright(load_mesh(path, &notices_), up); });
    if (const Vec3 pivot = billboard::pivot_of(mesh); centred && pivot != Vec3{}) {
      mesh = billboard::moved(std::move(mesh), pivot * -1);
      notices_.push_back(fmt::format(
          "{}: stands far from its origin, so it was centred to match its billboard", path.string()));
    }
    return shared = std::make_shared<TriangleMesh>(std::move(mesh));
  }

  [[nodiscard]] const std::span<const Instance>* given(const JsonNode& instances) const {
    return instances.json().is_string() ? assets_.supplies.find<std::span<const Instance>>(instances.text())
                                        : nullptr;
  }

  /// The name of the CSV file, if the instances are in one.
  [[nodiscard]] std::optional<JsonNode> table_of(const JsonNode& instances) const {
    if (instances.json().is_string()) return given(instances) ? std::nullopt : std::optional(instances);
    return instances.json().is_object() && !instances.find("scatter") ? std::optional(instances["table"])
                                                                      : std::nullopt;
  }

  void read_instances(Entry& entry, bool needs_elevation) {
    const JsonNode node = entry.node["instances"];
    Layer& first = entry.layers[0];
    if (const auto table = table_of(node)) {
      TableLayout layout =
          read_table_layout(entry.node, entry.layers, std::move(entry.assets), left_handed_, needs_elevation);
      entry.is_in_degrees = layout.is_in_degrees();
      const std::filesystem::path path = table->path(folder_);
      auto lists = table->following([&] {
        return read_instance_table(path, std::move(layout), kMaxInstances - instance_count_, notices_);
      });
      for (std::size_t k = 0; k < lists.size(); ++k) {
        instance_count_ += lists[k].instances.size();
        entry.layers[k].instances = std::move(lists[k].instances);
        entry.layers[k].rows = std::move(lists[k].rows);
      }
    } else if (const auto spread = node.find("scatter")) {
      first.instances = scatter(read_scatter(*spread));
    } else {
      const FrameIndex frames = first.asset ? FrameIndex(*first.asset) : FrameIndex();
      if (const auto* instances = given(node)) {
        entry.node.within([&] { billboard::validate(*instances, frames.image_count()); });
        return first.instances.assign(instances->begin(), instances->end());
      }
      first.instances.reserve(node.size());
      for (std::size_t k = 0; k < node.size(); ++k)
        first.instances.push_back(read_instance(node.item(k), frames));
    }
  }

  std::filesystem::path folder_;
  Scene scene_;
  Notices notices_;
  AssetReader assets_;
  std::map<std::tuple<std::filesystem::path, UpAxis, bool>, std::shared_ptr<const TriangleMesh>> meshes_;
  bool left_handed_ = false;
  bool snaps_by_default_ = false;
  std::size_t instance_count_ = 0;
};

}  // namespace

SceneDocument read_scene(const JsonNode& root, const std::filesystem::path& folder, Supplies supplies) {
  std::vector<std::filesystem::path> sources;
  const ReadLog log(&sources);
  SceneDocument document = SceneReader(folder, std::move(supplies)).read(root);
  document.sources = sources;
  return document;
}

}  // namespace placard::io
