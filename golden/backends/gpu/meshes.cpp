#include "golden/backends/gpu/meshes.h"

#include <algorithm>

#include "base/vectors.h"
#include "billboard/draw/model_transform.h"
#include "billboard/prepare/materials.h"
#include "billboard/prepare/prepared_mesh.h"
#include "billboard/scene/mesh_geometry.h"
#include "golden/shared/clip.h"

namespace placard::gpu {
namespace {

/// With no more of a mesh in view than this, as of terrain, each has its triangles outside the view left out.
constexpr std::size_t kFewInstances = 4;

std::array<float, 3> singles(const Vec3& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

bool mirrored(const placard::Instance& instance) { return (instance.scale_x < 0) != (instance.scale_y < 0); }

/// Returns its indices. A vertex with no normal of its own is repeated for each of its triangles.
std::vector<std::uint32_t> add_vertices(const MeshPart& part, const Vec3& origin, bool srgb,
                                        std::vector<MeshVertex>& vertices) {
  std::vector<std::uint32_t> indices;
  std::vector<std::optional<std::uint32_t>> placed(part.vertices.size());
  const auto base = billboard::working_color(part.color, srgb);
  for (std::size_t k = 0; k < part.indices.size(); ++k) {
    const placard::MeshVertex& vertex = part.vertices[part.indices[k]];
    auto& place = placed[part.indices[k]];
    if (!place || vertex.normal == std::array<float, 3>{}) {
      place = vertices.size();
      const auto color = billboard::working_color(vertex.color, srgb);
      const float alpha =
          static_cast<float>(vertex.color.a * (part.texture ? 255 : part.color.a)) / (255 * 255);
      vertices.push_back({singles(vertex.position - origin),
                          billboard::normal_at(part, k),
                          vertex.uv,
                          {color[0] * base[0], color[1] * base[1], color[2] * base[2],
                           part.alpha == MeshAlpha::kOpaque ? 1 : alpha}});
    }
    indices.push_back(*place);
  }
  return indices;
}

}  // namespace

bool has_blended_part(const Scene& scene) {
  return std::any_of(scene.layers.begin(), scene.layers.end(), [](const Layer& layer) {
    return layer.mesh && std::any_of(layer.mesh->parts.begin(), layer.mesh->parts.end(),
                                     [](const MeshPart& part) { return part.alpha == MeshAlpha::kBlend; });
  });
}

void add_meshes(const Scene& scene, Setup& setup) {
  const bool srgb = setup.state.filters_light();
  for (std::size_t k = 0; k < scene.layers.size(); ++k) {
    const Layer& layer = scene.layers[k];
    if (!layer.mesh) continue;
    const billboard::MeshExtent extent = billboard::extent_of(*layer.mesh);
    MeshSetup mesh{k,
                   setup.passes.size(),
                   billboard::Shape::around_mesh(layer, scene.supersample),
                   (extent.low + extent.high) / 2,
                   {}};
    for (const MeshPart& part : layer.mesh->parts) {
      const raster::Material settings = billboard::part_settings_of(scene, layer, part);
      Pass& pass = setup.passes.emplace_back(
          pass_of(layer, settings, billboard::part_shading_of(scene, layer, part, settings.alpha, srgb),
                  setup.state));
      pass.switches.insert(pass.switches.end(), {{"TEXTURED", part.texture != nullptr},
                                                 {"MASKED", !settings.blended() && settings.cutoff > 0},
                                                 {"EMITS", pass.shading.emission.has_value()},
                                                 {"EMISSION_TEXTURED", part.emission_texture != nullptr}});
      const raster::TextureSet set = billboard::part_texture_of(part, settings);
      pass.texture = pass.normals = {set.textures[0][0].width(), set.textures[0][0].height(), 0};
      add_slice(set.textures[0], pass.texture);
      if (part.emission_texture) add_slice(set.normals[0], pass.normals);
      pass.texture.generates_mips = setup.state.mips == MipSource::kGenerated;
      pass.images.resize(2);
      pass.wrap = part.wrap;
      pass.mesh = true;
      pass.culls_backs = !part.double_sided;
      mesh.part_indices.push_back(add_vertices(part, mesh.origin, srgb, setup.mesh_vertices));
    }
    setup.meshes.push_back(std::move(mesh));
  }
}

MeshDraws::MeshDraws(const Scene& scene, const Setup& setup, const billboard::View& view, bool on_top)
    : setup_(setup), view_(view) {
  const golden::Frustum frustum(view);
  for (const MeshSetup& mesh : setup.meshes) {
    if (scene.layers[mesh.layer].on_top != on_top) continue;
    for (const placard::Instance& instance : scene.layers[mesh.layer].instances) {
      const auto model = billboard::ModelTransform::of(
          instance, {0, mesh.shape.bottom + mesh.shape.height / 2, 0}, mesh.shape, view);
      const double radius =
          length({mesh.shape.width * instance.scale_x, mesh.shape.height * instance.scale_y, 0}) / 2;
      if (!model || frustum.sides_excluding(model->offset, radius) != 0) continue;
      visible_.push_back(
          {static_cast<float>(-dot(instance.position - view.eye, view.back)), &mesh, &instance});
      deepest_ = std::max(deepest_, radius - dot(model->offset, view.back));
    }
  }
  std::stable_sort(visible_.begin(), visible_.end(),
                   [](const Visible& a, const Visible& b) { return a.depth > b.depth; });
}

Instance MeshDraws::instance_of(const Visible& visible) const {
  const placard::Instance& instance = *visible.instance;
  const auto [x, y, z] = singles(
      billboard::ModelTransform::of(instance, visible.mesh->origin, visible.mesh->shape, view_)->offset);
  return {{x, y, z, 0}, {instance.yaw, instance.roll, instance.scale_x, instance.scale_y}, instance.tint};
}

void MeshDraws::add_tested(Frame& frame) const {
  std::vector<std::vector<Visible>> groups(2 * setup_.meshes.size());
  for (const Visible& visible : visible_)
    groups[2 * (visible.mesh - setup_.meshes.data()) + (mirrored(*visible.instance) ? 1 : 0)].push_back(
        visible);
  for (std::vector<Visible>& group : groups)
    std::stable_sort(group.begin(), group.end(),
                     [](const Visible& a, const Visible& b) { return a.depth < b.depth; });
  for (const std::vector<Visible>& group : groups) {
    if (group.size() <= kFewInstances) continue;
    const MeshSetup& mesh = *group[0].mesh;
    const auto first_instance = static_cast<std::uint32_t>(frame.mesh_instances.size());
    for (const Visible& visible : group) frame.mesh_instances.push_back(instance_of(visible));
    for (std::uint32_t part = 0; part < mesh.part_indices.size(); ++part) {
      const auto& indices = mesh.part_indices[part];
      if (!setup_.passes[mesh.first_pass + part].writes_depth) continue;
      frame.draws.push_back({static_cast<std::uint32_t>(mesh.first_pass + part),
                             static_cast<std::uint32_t>(frame.indices.size()),
                             static_cast<std::uint32_t>(indices.size()), first_instance,
                             static_cast<std::uint32_t>(group.size()), mirrored(*group[0].instance)});
      frame.indices.insert(frame.indices.end(), indices.begin(), indices.end());
    }
  }
  for (const std::vector<Visible>& group : groups) {
    for (std::size_t k = 0; k < group.size() && group.size() <= kFewInstances; ++k)
      add_one(group[k], false, frame);
  }
}

void MeshDraws::add_blended_behind(float depth, std::size_t layer, Frame& frame) {
  for (; blended_so_far_ < visible_.size(); ++blended_so_far_) {
    const Visible& next = visible_[blended_so_far_];
    if (next.depth < depth || (next.depth == depth && next.mesh->layer > layer)) return;
    add_one(next, true, frame);
  }
}

void MeshDraws::add_one(const Visible& visible, bool blended, Frame& frame) const {
  struct SortedTriangle {
    double depth;
    std::uint32_t pass;
    const std::uint32_t* corners;
  };
  const MeshSetup& mesh = *visible.mesh;
  const billboard::ModelTransform model =
      *billboard::ModelTransform::of(*visible.instance, mesh.origin, mesh.shape, view_);
  const golden::Frustum frustum(view_);
  std::vector<SortedTriangle> triangles;
  for (std::size_t part = 0; part < mesh.part_indices.size(); ++part) {
    const auto pass = static_cast<std::uint32_t>(mesh.first_pass + part);
    for (std::size_t k = 0; k < mesh.part_indices[part].size() && setup_.passes[pass].writes_depth != blended;
         k += 3) {
      SortedTriangle triangle{0, pass, &mesh.part_indices[part][k]};
      unsigned outside = ~0U;
      for (const std::uint32_t corner : std::span(triangle.corners, 3)) {
        const auto [x, y, z] = setup_.mesh_vertices[corner].position;
        const Vec3 offset = model.offset + model.axis(0) * x + model.axis(1) * y + model.axis(2) * z;
        outside &= frustum.sides_excluding(offset, 0);
        triangle.depth -= dot(offset, view_.back);
      }
      if (outside == 0) triangles.push_back(triangle);
    }
  }
  if (triangles.empty()) return;
  if (blended)
    std::stable_sort(triangles.begin(), triangles.end(),
                     [](const SortedTriangle& a, const SortedTriangle& b) { return a.depth > b.depth; });
  const auto instance = static_cast<std::uint32_t>(frame.mesh_instances.size());
  frame.mesh_instances.push_back(instance_of(visible));
  for (const SortedTriangle& triangle : triangles) {
    if (&triangle == triangles.data() || triangle.pass != frame.draws.back().pass)
      frame.draws.push_back({triangle.pass, static_cast<std::uint32_t>(frame.indices.size()), 0, instance, 1,
                             mirrored(*visible.instance)});
    frame.draws.back().index_count += 3;
    frame.indices.insert(frame.indices.end(), triangle.corners, triangle.corners + 3);
  }
}

}  // namespace placard::gpu
