// A glTF scene, flattened: each node's primitives are moved to where the node puts them, and joined by
// material.

#include <numeric>
#include <set>

#include "base/io/confinement.h"
#include "base/vectors.h"
#include "billboard/formats/mesh/gltf_material.h"
#include "billboard/formats/mesh/gltf_vertices.h"
#include "billboard/scene/validate.h"

namespace placard::io {
namespace gltf {
namespace {

/// Returns three indices for each triangle of a list, a strip or a fan.
std::vector<std::uint32_t> corners_of(const tinygltf::Primitive& primitive, std::size_t vertices,
                                      const GltfData& data) {
  std::vector<double> list =
      primitive.indices >= 0 ? data.numbers(primitive.indices, 1) : std::vector<double>(vertices);
  if (primitive.indices < 0) std::iota(list.begin(), list.end(), 0);
  for (std::size_t k = 0; k < list.size(); ++k) {
    if (list[k] < 0 || list[k] >= static_cast<double>(vertices))
      throw InputError(fmt::format("index {} is {}, out of range for {} vertices", k, list[k], vertices));
  }
  const bool separate =
      primitive.mode != TINYGLTF_MODE_TRIANGLE_STRIP && primitive.mode != TINYGLTF_MODE_TRIANGLE_FAN;
  if (separate && list.size() % 3 != 0)
    throw InputError(fmt::format("has {} indices, which is not three for each triangle", list.size()));
  std::vector<std::uint32_t> corners;
  for (std::size_t k = 0; k + 2 < list.size(); k += separate ? 3 : 1) {
    const std::size_t odd = primitive.mode == TINYGLTF_MODE_TRIANGLE_STRIP ? k % 2 : 0;
    for (const std::size_t at :
         {primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : k, k + 1 + odd, k + 2 - odd})
      corners.push_back(static_cast<std::uint32_t>(list[at]));
  }
  return corners;
}

class Flattener {
 public:
  Flattener(GltfData& data, Notices& notices) : data_(data), model_(data.model), notices_(notices) {}

  TriangleMesh flatten() {
    const std::vector<int> drawn =
        place_nodes(model_.scenes.empty() ? parentless_nodes() : scene_nodes(), placed_);
    for (const int node : drawn)
      in_item("nodes", node, [&] { add_node(model_.nodes[node], *placed_[node]); });
    if (passed_over_)
      notices_.emplace_back("its points and lines, and primitives with no POSITION, are passed over");
    TriangleMesh mesh;
    for (auto& [material, surface] : surfaces_) mesh.parts.push_back(std::move(surface.part));
    return mesh;
  }

 private:
  /// How one copy of a mesh is posed.
  struct Posing {
    Transform transform;
    const std::vector<double>& morph_weights;
    const std::vector<Transform>& skin;  ///< For each joint, its transform times its inverse bind matrix.
  };

  /// Gives the nodes under `roots` their transforms in the world, and returns them, each before its children.
  std::vector<int> place_nodes(const std::vector<int>& roots,
                               std::vector<std::optional<Transform>>& placed) const {
    placed.assign(model_.nodes.size(), std::nullopt);
    std::vector<std::pair<int, Transform>> waiting;
    const auto wait_for = [&](const std::vector<int>& nodes, const Transform& parent) {
      std::for_each(nodes.rbegin(), nodes.rend(), [&](int node) {
        item_of(model_.nodes, node, "nodes");
        waiting.emplace_back(node, parent);
      });
    };
    std::vector<int> order;
    for (wait_for(roots, {}); !waiting.empty();) {
      const int index = order.emplace_back(waiting.back().first);
      const Transform parent = waiting.back().second;
      waiting.pop_back();
      in_item("nodes", index, [&] {
        if (placed[index])
          throw InputError("is reached twice: the nodes form a cycle, or this one has two parents");
        placed[index] = parent.after(transform_of(model_.nodes[index]));
        wait_for(model_.nodes[index].children, *placed[index]);
      });
    }
    return order;
  }

  [[nodiscard]] const std::vector<int>& scene_nodes() const {
    return item_of(model_.scenes, std::max(model_.defaultScene, 0), "scenes").nodes;
  }

  [[nodiscard]] std::vector<int> parentless_nodes() const {
    std::set<int> children;
    for (const tinygltf::Node& node : model_.nodes)
      children.insert(node.children.begin(), node.children.end());
    std::vector<int> nodes;
    for (int k = 0; k < std::ssize(model_.nodes); ++k) {
      if (!children.contains(k)) nodes.push_back(k);
    }
    if (nodes.empty() && !model_.nodes.empty()) throw InputError("the nodes form a cycle");
    return nodes;
  }

  const Transform& joint_transform(int node) {
    item_of(model_.nodes, node, "nodes");
    if (placed_[node]) return *placed_[node];
    // Some exporters leave the skeleton out of the scene.
    if (placed_anywhere_.empty()) place_nodes(parentless_nodes(), placed_anywhere_);
    if (!placed_anywhere_[node]) throw InputError("the nodes form a cycle");
    return *placed_anywhere_[node];
  }

  const std::vector<Transform>& skin(int index) {
    const auto [entry, added] = skins_.try_emplace(index);
    if (!added || index < 0) return entry->second;
    const tinygltf::Skin& source = item_of(model_.skins, index, "skins");
    in_item("skins", index, [&, &joints = entry->second] {
      const bool has_binds = source.inverseBindMatrices >= 0;
      const std::vector<double> binds =
          has_binds ? data_.numbers(source.inverseBindMatrices, 16) : std::vector<double>();
      if (has_binds && binds.size() < 16 * source.joints.size())
        throw InputError("has fewer inverseBindMatrices than joints");
      for (const int node : source.joints)
        joints.push_back(
            joint_transform(node).after(has_binds ? matrix_at(binds, 16 * joints.size()) : Transform()));
    });
    return entry->second;
  }

  /// Within the node, each copy that EXT_mesh_gpu_instancing asks for. Without that, there is one.
  [[nodiscard]] std::vector<Transform> copies_of(const tinygltf::Node& node) const {
    const Value extensions(node.extensions);
    const Value& attributes = member(member(extensions, "EXT_mesh_gpu_instancing"), "attributes");
    std::optional<std::size_t> count;
    const auto read = [&](const std::string& name, std::vector<double> usual) {
      const int accessor = whole_or(member(attributes, name), -1);
      if (accessor < 0) return usual;
      std::vector<double> values = data_.numbers(accessor, usual.size());
      count = std::min(count.value_or(values.size()), values.size() / usual.size());
      return values;
    };
    const std::vector<double> translations = read("TRANSLATION", {0, 0, 0});
    const std::vector<double> rotations = read("ROTATION", {0, 0, 0, 1});
    const std::vector<double> scales = read("SCALE", {1, 1, 1});
    spend(sizeof(Transform) * static_cast<double>(count.value_or(1)), "its copies");
    std::vector<Transform> copies(count.value_or(1));
    for (std::size_t k = 0; k < copies.size(); ++k)
      copies[k] = composed(vector_at(translations, 3 * k % translations.size()),
                           std::span(rotations).subspan(4 * k % rotations.size()),
                           vector_at(scales, 3 * k % scales.size()));
    return copies;
  }

  void add_node(const tinygltf::Node& node, const Transform& transform) {
    if (node.mesh < 0) return;
    const tinygltf::Mesh& mesh = item_of(model_.meshes, node.mesh, "meshes");
    const std::vector<Transform> copies = copies_of(node);
    const std::string list = fmt::format("meshes[{}].primitives", node.mesh);
    for (std::size_t k = 0; k < mesh.primitives.size(); ++k) {
      in_item(list, k, [&] {
        add_primitive(mesh.primitives[k],
                      {transform, node.weights.empty() ? mesh.weights : node.weights, skin(node.skin)},
                      copies);
      });
    }
  }

  Surface& surface(int material) {
    const auto [entry, added] = surfaces_.try_emplace(material);
    if (added && material >= 0) {
      const tinygltf::Material& source = item_of(model_.materials, material, "materials");
      entry->second = in_item("materials", material, [&] { return surface_of(source, data_, notices_); });
    }
    return entry->second;
  }

  /// A mesh's primitives often share their vertices, so the last that were read are kept.
  const Vertices& vertices_of(VertexSource source) {
    if (vertex_source_ != source) vertices_ = Vertices::of(source, data_);
    vertex_source_ = std::move(source);
    return vertices_;
  }

  /// Returns the vertices to keep, and makes the corners indices into those. They are no more than the
  /// corners.
  static std::vector<std::uint32_t> renumber(std::vector<std::uint32_t>& corners, std::size_t vertices) {
    std::vector<std::uint32_t> kept(std::min(vertices, corners.size()));
    std::iota(kept.begin(), kept.end(), 0);
    if (vertices > corners.size()) kept.swap(corners);
    return kept;
  }

  static MeshVertex vertex_at(const Vertices& vertices, std::size_t k, const Transform& transform,
                              const Surface& surface) {
    MeshVertex vertex{transform.turn(vector_at(vertices.positions, 3 * k)) + transform.origin};
    if (const Vec3 normal = vertices.normals.empty()
                                ? Vec3()
                                : transform.for_normals().turn(vector_at(vertices.normals, 3 * k));
        length(normal) > 0) {
      const auto [x, y, z] = unit(normal);
      vertex.normal = {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
    }
    // glTF's v runs down from the top of the picture.
    const std::vector<double>& uvs = vertices.uvs;
    const Vec3 uv = (uvs.empty() ? Vec3() : surface.uv_transform.turn({uvs[2 * k], uvs[2 * k + 1], 0})) +
                    surface.uv_transform.origin;
    if (surface.part.texture) vertex.uv = {static_cast<float>(uv.x), static_cast<float>(1 - uv.y)};
    if (!vertices.colors.empty()) vertex.color = color_at(vertices.colors, 4 * k);
    return vertex;
  }

  void add_primitive(const tinygltf::Primitive& primitive, const Posing& posing,
                     const std::vector<Transform>& copies) {
    if ((primitive.mode >= 0 && primitive.mode < TINYGLTF_MODE_TRIANGLES) ||
        !primitive.attributes.contains("POSITION")) {
      passed_over_ = true;
      return;
    }
    Surface& look = surface(primitive.material);
    MeshPart& part = look.part;
    const Vertices& vertices =
        vertices_of({primitive.attributes, primitive.targets, posing.morph_weights, look.uv_set});
    std::vector<std::uint32_t> corners = corners_of(primitive, vertices.count(), data_);
    billboard::validate_triangle_count(triangles_ += corners.size() / 3 * copies.size());
    const std::vector<std::uint32_t> used = renumber(corners, vertices.count());
    spend(3.0 * static_cast<double>(copies.size() * (used.size() * sizeof(MeshVertex) +
                                                     corners.size() * sizeof(std::uint32_t))),
          "the mesh");

    std::vector<bool> mirrored(used.size());
    for (const Transform& copy : copies) {
      const Transform rigid = posing.transform.after(copy);
      const auto first = static_cast<std::uint32_t>(part.vertices.size());
      for (std::size_t k = 0; k < used.size(); ++k) {
        // A skinned vertex follows its joints alone, and not its node.
        const Transform transform = vertices.skinned(used[k], posing.skin).value_or(rigid);
        mirrored[k] = transform.mirrors();
        part.vertices.push_back(vertex_at(vertices, used[k], transform, look));
      }
      for (std::size_t k = 0; k < corners.size(); k += 3) {
        const std::size_t swap = mirrored[corners[k]] ? 1 : 0;
        part.indices.insert(part.indices.end(), {first + corners[k], first + corners[k + 1 + swap],
                                                 first + corners[k + 2 - swap]});
      }
    }
  }

  GltfData& data_;
  const tinygltf::Model& model_;
  Notices& notices_;
  std::map<int, Surface> surfaces_;
  std::size_t triangles_ = 0;
  std::vector<std::optional<Transform>> placed_, placed_anywhere_;
  std::map<int, std::vector<Transform>> skins_;
  std::optional<VertexSource> vertex_source_;
  Vertices vertices_;
  bool passed_over_ = false;
};

}  // namespace

}  // namespace gltf

TriangleMesh read_gltf(const std::filesystem::path& path, std::string_view bytes, Notices& notices) {
  GltfData data(path, bytes);
  return gltf::Flattener(data, notices).flatten();
}

}  // namespace placard::io
