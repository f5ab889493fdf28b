#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "billboard/formats/scene/scene_writer.h"
#include "placard/names.h"

#include "base/io/json_node.h"
#include "base/vectors.h"
#include "billboard/draw/model_transform.h"
#include "billboard/prepare/materials.h"
#include "billboard/prepare/textures.h"
#include "embedded/pack.h"
#include "embedded/profiles.h"
#include "golden/conform/suite_file.h"
#include "golden/shared/cards.h"
#include "golden/shared/clip.h"
#include "golden/shared/digest.h"
#include "placard/files.h"
#include "placard/writers.h"

namespace placard {
namespace {

namespace fs = std::filesystem;
using billboard::View;

/// Stores each distinct image once, under a name made from its contents.
class TextureStore {
 public:
  TextureStore(Outputs& outputs, fs::path folder) : outputs_(&outputs), folder_(std::move(folder)) {}

  std::string operator()(const Image& image) const {
    const std::string name =
        fmt::format("{}x{}-{}.png", image.width(), image.height(), golden::pixel_hash(image).substr(0, 16));
    if (stored_->insert(name).second) write_image(*outputs_, folder_ / name, image.view());
    return "../textures/" + name;
  }

 private:
  Outputs* outputs_;
  fs::path folder_;
  std::shared_ptr<std::set<std::string>> stored_ =
      std::make_shared<std::set<std::string>>();  ///< Copies share it.
};

void check_mesh_is_plain(const Scene& scene, const Layer& layer) {
  const auto is_plain = [&](const MeshPart& part) {
    const auto is_white = [](const MeshVertex& vertex) { return vertex.color == MeshVertex().color; };
    return !part.texture && part.alpha == MeshAlpha::kOpaque && part.double_sided &&
           part.emission == MeshPart().emission && !(scene.light && layer.lit) &&
           std::all_of(part.vertices.begin(), part.vertices.end(), is_white);
  };
  if (layer.asset || layer.alpha != AlphaMode::kTest || layer.on_top ||
      !std::all_of(layer.mesh->parts.begin(), layer.mesh->parts.end(), is_plain))
    throw InputError(
        "a pack holds only meshes of plain colours: opaque, unlit, two-sided, and with no billboard");
}

/// Writes an OBJ file and its materials, and returns the path by which a scene refers to it.
std::string store_mesh(const TriangleMesh& mesh, const std::string& name, const fs::path& folder,
                       Outputs& outputs) {
  std::string triangles = fmt::format("mtllib {}.mtl\n", name);
  std::string materials;
  std::size_t first = 1;
  for (const MeshPart& part : mesh.parts) {
    const auto [r, g, b] = billboard::working_color(part.color, false);
    materials += fmt::format("newmtl from_{}\nKd {} {} {}\n", first, r, g, b);
    triangles += fmt::format("usemtl from_{}\n", first);
    for (const MeshVertex& vertex : part.vertices)
      triangles += fmt::format("v {} {} {}\n", vertex.position.x, vertex.position.y, vertex.position.z);
    for (std::size_t k = 0; k < part.indices.size(); k += 3)
      triangles += fmt::format("f {} {} {}\n", first + part.indices[k], first + part.indices[k + 1],
                               first + part.indices[k + 2]);
    first += part.vertices.size();
  }
  outputs.write(folder / "meshes" / (name + ".obj"), any_kind(), triangles);
  outputs.write(folder / "meshes" / (name + ".mtl"), any_kind(), materials);
  return fmt::format("../meshes/{}.obj", name);
}

/// Adds each part of each instance, in world space.
void add_meshes(const Layer& layer, Json& meshes) {
  for (const Instance& instance : layer.instances) {
    const auto model = billboard::ModelTransform::at(instance.position, instance, {});
    for (const MeshPart& part : layer.mesh->parts) {
      Json positions = Json::array();
      for (const MeshVertex& vertex : part.vertices) {
        const auto [x, y, z] = vertex.position;
        positions.push_back(model.offset + model.axis(0) * x + model.axis(1) * y + model.axis(2) * z);
      }
      const auto tinted = [&](std::uint8_t Color::*channel) {
        return std::lround(part.color.*channel * instance.tint.*channel / 255.0);
      };
      meshes.push_back({{"positions", std::move(positions)},
                        {"indices", part.indices},
                        {"color", {tinted(&Color::r), tinted(&Color::g), tinted(&Color::b), 255}},
                        {"double_sided", part.double_sided}});
    }
  }
}

Json camera_to_json(const View& view, double deepest) {
  const auto row = [](const Eigen::RowVector4d& entries) {
    // Adding zero turns -0 into 0.
    return Json{entries[0] + 0.0, entries[1] + 0.0, entries[2] + 0.0, entries[3] + 0.0};
  };
  Json out{{"eye", view.eye},
           {"right", view.right},
           {"up", view.up},
           {"back", view.back},
           {"perspective", view.projection.perspective},
           {"near", view.projection.near_depth},
           {"far", view.projection.far_depth},
           {"pixel_size", 1 / view.projection.focal_y}};
  for (const Vec3& axis : {view.right, view.up, view.back})
    out["view"].push_back(row(golden::matrix_row(axis, -dot(axis, view.eye))));
  out["view"].push_back(row({0, 0, 0, 1}));
  const View at_origin{{}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, view.projection};
  for (const auto& [name, convention] : Choices<golden::ClipConvention>{{"gl", {.from_minus_one = true}},
                                                                        {"d3d", {}},
                                                                        {"d3d_reversed", {.reversed = true}},
                                                                        {"vulkan", {.y_down = true}}}) {
    const Eigen::Matrix4d projection = golden::clip_matrix(at_origin, convention, deepest);
    for (const auto entries : projection.rowwise())
      out["projection"][std::string(name)].push_back(row(entries));
  }
  return out;
}

Json expected_to_json(const golden::Card& card, double depth, const View& view) {
  Json out{{"image", card.image}, {"depth", depth}};
  for (const Vec3& corner : card.corners()) {
    out["corners"].push_back(view.eye + view.right * corner.x + view.up * corner.y - view.back * corner.z);
    const Vec3 clip = golden::to_clip(corner, view.projection.perspective ? corner.z : 1, view.projection);
    out["pixels"].push_back(clip.z > 0 ? Json{clip.x / clip.z + 0.5, clip.y / clip.z + 0.5} : Json());
  }
  return out;
}

void add_textures(const Scene& scene, const Layer& layer, const TextureStore& store, Json& out) {
  const raster::TextureSet set =
      billboard::prepare_textures(billboard::TextureNeeds::of(layer, scene), base::Workers(1));
  for (const auto& [key, chains] :
       {std::pair("textures", &set.textures), {"normal_textures", &set.normals}}) {
    out[key] = Json::array();
    for (const raster::MipChain& chain : *chains) {
      Json& levels = out[key].emplace_back();
      for (const Image& level : chain) levels.push_back(store(level));
    }
  }
  const auto shape = billboard::Shape::of(layer);
  // A lossless mesh has the quad's picture.
  const bool cut = layer.geometry == Geometry::kCutout && !layer.asset->lossless;
  for (const raster::Placement& image : set.images) {
    const auto [width, height] = shape.size_of(static_cast<int>(out["images"].size()));
    const CutoutMesh mesh = cut ? layer.asset->mesh_of(out["images"].size()) : Asset().mesh_of(0);
    const Image& base = set.textures[image.texture][0];
    out["images"].push_back({{"width", width},
                             {"height", height},
                             {"anchor", shape.anchor_of(static_cast<int>(out["images"].size()))},
                             {"texture", image.texture},
                             {"s", image.row(image.s, base.width())},
                             {"t", image.row(image.t, base.height())},
                             {"vertices", mesh.vertices},
                             {"indices", mesh.indices}});
  }
}

/// `spelled_out` is the scene as JSON.
Json frame_to_json(const Scene& scene, const Json& spelled_out, const TextureStore& store) {
  const View view = billboard::view_of(scene.cameras[0], scene.width, scene.height);
  Json layers = Json::array();
  Json meshes = Json::array();
  // Billboards go by whether they are on top, then by whether they blend, and then from far to near if they
  // do.
  std::multimap<std::tuple<bool, bool, float>, std::array<std::size_t, 2>> sorted;
  double deepest = view.projection.near_depth;
  for (std::size_t k = 0; k < scene.layers.size(); ++k) {
    const Layer& layer = scene.layers[k];
    if (layer.mesh) {
      add_meshes(layer, meshes);
      const billboard::Shape extent = billboard::Shape::around_mesh(layer);
      for (const Instance& instance : layer.instances) {
        const double size = std::max(std::abs(instance.scale_x), std::abs(instance.scale_y)) *
                            (extent.width + extent.height + std::abs(extent.bottom));
        deepest = std::max(deepest, length(instance.position - view.eye) + size);
      }
      continue;
    }
    Json& out = layers.emplace_back(spelled_out["layers"][k]);
    const Json asset = out["asset"];
    Json instances = std::move(out["instances"]);
    for (const char* key : {"asset", "geometry", "instances", "anchor"}) out.erase(key);
    out["own_mips"] = !layer.asset->mips.empty() || layer.asset->prepare == Prepare::kClean;
    for (const char* key : {"color", "hue_variation"}) out[key] = asset.value(key, Json());
    out["bottom"] = billboard::Shape::of(layer).bottom;
    add_textures(scene, layer, store, out);
    golden::for_each_card(layer.instances, billboard::Shape::of(layer), view,
                          [&](std::size_t i, const golden::Card& card) {
                            const double depth = -dot(layer.instances[i].position - view.eye, view.back);
                            instances[i]["expected"] = expected_to_json(card, depth, view);
                            if (layer.asset->hue_variation)
                              instances[i]["expected"]["hue_share"] =
                                  billboard::hue_share(*layer.asset, layer.instances[i].position);
                            if (!layer.asset->frames.empty()) instances[i]["image"] = card.image;
                            for (const Vec3& corner : card.corners()) deepest = std::max(deepest, corner.z);
                            const bool blends = layer.alpha != AlphaMode::kTest;
                            sorted.emplace(std::tuple(layer.on_top, blends, blends ? -depth : 0),
                                           std::array{layers.size() - 1, i});
                          });
    out["instances"] = std::move(instances);
  }
  Json order = Json::array();
  for (const auto& [key, billboard] : sorted) order.push_back(billboard);
  return {{"version", io::kFormatVersion},
          {"size", spelled_out["size"]},
          {"background", scene.background},
          {"background_image", spelled_out.value("background_image", Json())},
          {"camera", camera_to_json(view, deepest)},
          {"light", spelled_out["light"]},
          {"fog", spelled_out["fog"]},
          {"srgb", scene.srgb},
          {"layers", std::move(layers)},
          {"meshes", std::move(meshes)},
          {"draw_order", order}};
}

}  // namespace

void export_pack(const Suite& suite, const fs::path& folder) {
  std::error_code error;
  if (folder.empty() || (fs::exists(fs::symlink_status(folder, error)) &&
                         !(fs::is_directory(folder, error) && fs::is_empty(folder, error))))
    refuse_file(folder, "already exists; name a new or empty folder");
  Outputs outputs;
  outputs.claim_folder(folder);
  const auto write = [&](const fs::path& name, std::string_view text) {
    outputs.write(folder / name, any_kind(), text);
  };
  for (const auto& [text, name] : Choices<const char*>{{embedded::kReadmeMd, "README.md"},
                                                       {embedded::kDrawPackCpp, "example/draw_pack.cpp"},
                                                       {embedded::kDrawPackJson, "example/draw_pack.json"},
                                                       {embedded::kDesktopJson, "profiles/desktop.json"},
                                                       {embedded::kSpecJson, "profiles/spec.json"},
                                                       {embedded::kUnityJson, "profiles/unity.json"}})
    write(name, text);
  const TextureStore store(outputs, folder / "textures");
  for (const SuiteScene& entry : suite.scenes) {
    write("goldens/" + entry.name + ".png", encode_png(golden::checked_golden(suite, entry).view()));
    const Json scene = io::scene_to_json(entry.scene, store, [&](const Layer& layer) {
      in_file(suite.folder / "scenes" / (entry.name + ".json"),
              [&] { check_mesh_is_plain(entry.scene, layer); });
      return store_mesh(*layer.mesh, fmt::format("{}-{}", entry.name, &layer - entry.scene.layers.data()),
                        folder, outputs);
    });
    write("scenes/" + entry.name + ".json", to_text(scene));
    write("frames/" + entry.name + ".json", to_text(frame_to_json(entry.scene, scene, store)));
  }
  golden::write_index(outputs, folder, suite.scenes);
  outputs.commit();
}

}  // namespace placard
