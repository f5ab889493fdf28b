// A glTF scene, flattened: each node's primitives are moved to where the node puts them, and joined by
// material.

#include <numbers>
#include <numeric>
#include <set>

#include "billboard/io/confinement.h"
#include "billboard/mesh/gltf_data.h"
#include "billboard/validate.h"
#include "billboard/vectors.h"
#include "billboard/view.h"
#include "raster/srgb.h"

namespace placard::io {
namespace {

using tinygltf::Value;

struct Transform {
  std::array<Vec3, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  Vec3 origin{};

  [[nodiscard]] Vec3 turn(const Vec3& v) const { return axes[0] * v.x + axes[1] * v.y + axes[2] * v.z; }
  [[nodiscard]] Transform after(const Transform& inner) const {
    return {{turn(inner.axes[0]), turn(inner.axes[1]), turn(inner.axes[2])}, turn(inner.origin) + origin};
  }
  [[nodiscard]] bool mirrors() const { return dot(cross(axes[0], axes[1]), axes[2]) < 0; }
  [[nodiscard]] Transform for_normals() const {
    const double sign = mirrors() ? -1 : 1;
    return {{cross(axes[1], axes[2]) * sign, cross(axes[2], axes[0]) * sign, cross(axes[0], axes[1]) * sign}};
  }
};

Vec3 vector_at(const std::vector<double>& numbers, std::size_t first) {
  return {numbers[first], numbers[first + 1], numbers[first + 2]};
}

/// A list that the file gives, or else its default.
std::vector<double> given_or(std::string_view key, const std::vector<double>& given,
                             std::vector<double> usual) {
  if (given.empty()) return usual;
  if (given.size() != usual.size())
    billboard::refuse(key, fmt::format("has {} numbers, but must have {}", given.size(), usual.size()));
  for (const double number : given) billboard::check_number(key, number);
  return given;
}

Transform transform_of(const tinygltf::Node& node) {
  if (!node.matrix.empty()) {
    const auto m = given_or("matrix", node.matrix, std::vector<double>(16));
    return {{vector_at(m, 0), vector_at(m, 4), vector_at(m, 8)}, vector_at(m, 12)};
  }
  const auto rotation = given_or("rotation", node.rotation, {0, 0, 0, 1});
  const auto scale = given_or("scale", node.scale, {1, 1, 1});
  Transform transform{.origin = vector_at(given_or("translation", node.translation, {0, 0, 0}), 0)};
  const Vec3 pole = vector_at(rotation, 0);
  for (std::size_t k = 0; k < 3; ++k) {
    const Vec3 twice = cross(pole, transform.axes[k]) * 2;
    transform.axes[k] = (transform.axes[k] + twice * rotation[3] + cross(pole, twice)) * scale[k];
  }
  return transform;
}

/// glTF's colours are light, and ours are levels.
Color color_at(const std::vector<double>& numbers, std::size_t first) {
  return {raster::nearest_level(numbers[first]), raster::nearest_level(numbers[first + 1]),
          raster::nearest_level(numbers[first + 2]),
          static_cast<std::uint8_t>(std::lround(255 * std::clamp(numbers[first + 3], 0.0, 1.0)))};
}

const Value& member(const Value& object, const std::string& key) {
  static const Value absent;
  return object.Has(key) ? object.Get(key) : absent;
}

std::vector<double> numbers_in(const Value& value) {
  if (value.IsNumber()) return {value.GetNumberAsDouble()};
  std::vector<double> numbers(value.ArrayLen());
  for (int k = 0; k < std::ssize(numbers); ++k) numbers[k] = value.Get(k).GetNumberAsDouble();
  return numbers;
}

int whole_or(const Value& value, int usual) { return value.IsInt() ? value.GetNumberAsInt() : usual; }

Wrap wrap_of(int code) {
  return code == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE     ? Wrap::kClamp
         : code == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::kMirror
                                                         : Wrap::kRepeat;
}

/// A material's part, and how its vertices find their place in its texture.
struct Surface {
  MeshPart part{.double_sided = false};
  int uv_set = 0;
  Transform uv_transform{};
};

Surface surface_of(const tinygltf::Material& material, GltfData& data) {
  Surface surface;
  MeshPart& part = surface.part;
  part.double_sided = material.doubleSided;
  part.alpha = material.alphaMode == "MASK"    ? MeshAlpha::kMask
               : material.alphaMode == "BLEND" ? MeshAlpha::kBlend
                                               : MeshAlpha::kOpaque;
  part.cutoff = std::clamp(material.alphaCutoff, 0.0, 1.0);

  std::vector<double> factor = material.pbrMetallicRoughness.baseColorFactor;
  const tinygltf::TextureInfo& base = material.pbrMetallicRoughness.baseColorTexture;
  int texture_index = base.index;
  surface.uv_set = base.texCoord;
  Value texture_extensions(base.extensions);
  if (const auto older = material.extensions.find("KHR_materials_pbrSpecularGlossiness");
      older != material.extensions.end() && base.index < 0) {
    factor = numbers_in(member(older->second, "diffuseFactor"));
    const Value& diffuse = member(older->second, "diffuseTexture");
    texture_index = whole_or(member(diffuse, "index"), -1);
    surface.uv_set = whole_or(member(diffuse, "texCoord"), 0);
    texture_extensions = member(diffuse, "extensions");
  }
  part.color = color_at(given_or("the colour factor", factor, {1, 1, 1, 1}), 0);
  if (texture_index < 0) return surface;

  const tinygltf::Texture& texture = item_of(data.model.textures, texture_index, "textures");
  part.texture = data.image(texture.source);
  if (texture.sampler >= 0) {
    const tinygltf::Sampler& sampler = item_of(data.model.samplers, texture.sampler, "samplers");
    part.wrap = {wrap_of(sampler.wrapS), wrap_of(sampler.wrapT)};
    part.nearest = sampler.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST;
  }
  const Value& change = member(texture_extensions, "KHR_texture_transform");
  const auto offset = given_or("offset", numbers_in(member(change, "offset")), {0, 0});
  const auto scale = given_or("scale", numbers_in(member(change, "scale")), {1, 1});
  const auto [sin, cos] = billboard::sin_cos(
      given_or("rotation", numbers_in(member(change, "rotation")), {0})[0] * (180 / std::numbers::pi));
  surface.uv_set = whole_or(member(change, "texCoord"), surface.uv_set);
  surface.uv_transform = {{Vec3{cos, -sin, 0} * scale[0], Vec3{sin, cos, 0} * scale[1]},
                          {offset[0], offset[1], 0}};
  return surface;
}

/// Three for each triangle, in a list, a strip or a fan.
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
    std::vector<std::pair<int, Transform>> waiting;
    const auto wait_for = [&](const std::vector<int>& nodes, const Transform& parent) {
      std::for_each(nodes.rbegin(), nodes.rend(), [&](int node) {
        item_of(model_.nodes, node, "nodes");
        waiting.emplace_back(node, parent);
      });
    };
    wait_for(roots(), {});
    std::vector<bool> reached(model_.nodes.size());
    while (!waiting.empty()) {
      const auto [index, parent] = waiting.back();
      waiting.pop_back();
      in_item("nodes", index, [&, index = index, parent = parent] {
        if (reached[index])
          throw InputError("is reached twice: the nodes form a cycle, or this one has two parents");
        reached[index] = true;
        const tinygltf::Node& node = model_.nodes[index];
        const Transform transform = parent.after(transform_of(node));
        // A skinned mesh stays in its rest pose, which its own node does not move.
        if (node.mesh >= 0) add_mesh(node.mesh, node.skin >= 0 ? Transform() : transform);
        wait_for(node.children, transform);
      });
    }
    if (passed_over_) notices_.emplace_back("its points and lines are passed over");
    TriangleMesh mesh;
    for (auto& [material, surface] : surfaces_) mesh.parts.push_back(std::move(surface.part));
    return mesh;
  }

 private:
  [[nodiscard]] std::vector<int> roots() const {
    if (!model_.scenes.empty())
      return item_of(model_.scenes, std::max(model_.defaultScene, 0), "scenes").nodes;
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

  void add_mesh(int index, const Transform& transform) {
    const auto& primitives = item_of(model_.meshes, index, "meshes").primitives;
    for (std::size_t k = 0; k < primitives.size(); ++k)
      in_item(fmt::format("meshes[{}].primitives", index), k,
              [&] { add_primitive(primitives[k], transform); });
  }

  Surface& surface(int material) {
    const auto [entry, added] = surfaces_.try_emplace(material);
    if (added && material >= 0) {
      const tinygltf::Material& source = item_of(model_.materials, material, "materials");
      entry->second = in_item("materials", material, [&] { return surface_of(source, data_); });
    }
    return entry->second;
  }

  struct Attributes {
    std::vector<double> positions, normals, uvs, colors;
  };

  /// A mesh's primitives often share theirs, so the last are kept.
  const Attributes& attributes_of(const tinygltf::Primitive& primitive, int uv_set) {
    const std::pair source(primitive.attributes, uv_set);
    if (attributes_source_ == source) return attributes_;
    std::vector<double> positions = data_.numbers(primitive.attributes.at("POSITION"), 3);
    const std::size_t count = positions.size() / 3;
    const auto attribute = [&](const std::string& name, std::size_t width) {
      if (!primitive.attributes.contains(name)) return std::vector<double>();
      std::vector<double> values = data_.numbers(primitive.attributes.at(name), width);
      if (values.size() != count * width)
        billboard::refuse(name,
                          fmt::format("has {} elements, but POSITION has {}", values.size() / width, count));
      return values;
    };
    attributes_source_ = source;
    return attributes_ = {std::move(positions), attribute("NORMAL", 3),
                          attribute(fmt::format("TEXCOORD_{}", uv_set), 2), attribute("COLOR_0", 4)};
  }

  /// Returns the vertices to keep, and makes the corners indices into those. They are no more than the
  /// corners.
  static std::vector<std::uint32_t> renumber(std::vector<std::uint32_t>& corners, std::size_t vertices) {
    std::vector<std::uint32_t> kept(std::min(vertices, corners.size()));
    std::iota(kept.begin(), kept.end(), 0);
    if (vertices > corners.size()) kept.swap(corners);
    return kept;
  }

  void add_primitive(const tinygltf::Primitive& primitive, const Transform& transform) {
    if (primitive.mode >= 0 && primitive.mode < TINYGLTF_MODE_TRIANGLES) {
      passed_over_ = true;
      return;
    }
    if (!primitive.attributes.contains("POSITION")) throw InputError("has no POSITION");
    auto& [part, uv_set, uv_transform] = surface(primitive.material);
    const auto& [positions, normals, uvs, colors] = attributes_of(primitive, uv_set);
    std::vector<std::uint32_t> corners = corners_of(primitive, positions.size() / 3, data_);
    billboard::validate_triangle_count(triangles_ += corners.size() / 3);
    const std::vector<std::uint32_t> used = renumber(corners, positions.size() / 3);
    spend(
        3.0 * static_cast<double>(used.size() * sizeof(MeshVertex) + corners.size() * sizeof(std::uint32_t)),
        "the mesh");

    for (std::size_t k = 0; k < corners.size() && transform.mirrors(); k += 3)
      std::swap(corners[k + 1], corners[k + 2]);
    for (const std::uint32_t corner : corners) part.indices.push_back(part.vertices.size() + corner);
    const Transform normal_transform = transform.for_normals();
    for (const std::size_t k : used) {
      MeshVertex& vertex = part.vertices.emplace_back(
          MeshVertex{transform.turn(vector_at(positions, 3 * k)) + transform.origin});
      if (const Vec3 normal = normals.empty() ? Vec3() : normal_transform.turn(vector_at(normals, 3 * k));
          length(normal) > 0) {
        const auto [x, y, z] = unit(normal);
        vertex.normal = {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
      }
      // glTF's v runs down from the top of the picture.
      const Vec3 uv =
          (uvs.empty() ? Vec3() : uv_transform.turn({uvs[2 * k], uvs[2 * k + 1], 0})) + uv_transform.origin;
      if (part.texture) vertex.uv = {static_cast<float>(uv.x), static_cast<float>(1 - uv.y)};
      if (!colors.empty()) vertex.color = color_at(colors, 4 * k);
    }
  }

  GltfData& data_;
  const tinygltf::Model& model_;
  Notices& notices_;
  std::map<int, Surface> surfaces_;
  std::size_t triangles_ = 0;
  std::optional<std::pair<std::map<std::string, int>, int>> attributes_source_;
  Attributes attributes_;
  bool passed_over_ = false;
};

}  // namespace

TriangleMesh read_gltf(const std::filesystem::path& path, std::string_view bytes, MeshLog& log) {
  GltfData data(path, bytes, log);
  return Flattener(data, log.notices).flatten();
}

}  // namespace placard::io
