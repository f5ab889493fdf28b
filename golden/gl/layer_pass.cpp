#include "golden/gl/layer_pass.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "billboard/materials.h"
#include "billboard/textures.h"
#include "shaders.h"

namespace placard::gl {
namespace {

using golden::GpuInstance;

template <class T>
void upload(GLenum target, GLuint buffer, std::span<const T> data) {
  glBindBuffer(target, buffer);
  glBufferData(target, static_cast<GLsizeiptr>(data.size_bytes()), data.data(), GL_STATIC_DRAW);
}

/// OpenGL takes offsets into a buffer as pointers.
const void* byte_offset(std::size_t offset) { return std::bit_cast<const void*>(offset); }

std::array<float, 3> floats(const Vec3& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

}  // namespace

LayerPass::LayerPass(const Layer& layer, const GlOptions& options, GLenum depth_test)
    : shape_(billboard::Shape::of(layer)),
      settings_(billboard::fill_settings_of(layer, options.geometry)),
      textures_(billboard::prepare_textures(billboard::TextureNeeds::of(layer), raster::Workers(1)),
                layer.filter),
      instanced_(options.instanced),
      rolls_(std::any_of(layer.instances.begin(), layer.instances.end(),
                         [](const Instance& i) { return i.roll != 0; })),
      tinted_(std::any_of(layer.instances.begin(), layer.instances.end(),
                          [](const Instance& i) { return i.tint != Instance().tint; })),
      depth_test_(depth_test) {
  // A mesh that is lossless only down to some level has the quad's picture at every size,
  // so the quad is drawn.
  if (!settings_.cutout || settings_.cutout->deepest_level) return;
  mesh_vertices_.clear();
  for (const auto& [u, v] : layer.asset->vertices)
    mesh_vertices_.push_back({static_cast<float>(u), static_cast<float>(v)});
  mesh_indices_.assign(layer.asset->indices.begin(), layer.asset->indices.end());
}

void LayerPass::link(bool perspective) {
  const std::initializer_list<std::pair<std::string_view, int>> values{
      {"FACING", static_cast<int>(shape_.facing)},
      {"IMAGE_COUNT", shape_.image_count},
      {"PERSPECTIVE", perspective},
      {"PIXEL_UNITS", shape_.units == Units::kPixels},
      {"ROLLS", rolls_},
      {"ARRAY_TEXTURE", textures_.target == GL_TEXTURE_2D_ARRAY},
      {"FIXED_LOD", settings_.fixed_lod && settings_.filter == Filter::kTrilinear},
      {"BIASED", settings_.lod_offset != 0},
      {"TINTED", tinted_},
      {"TESTED", !settings_.blended()}};
  std::string defines;
  for (const auto& [name, value] : values) defines += fmt::format("#define {} {}\n", name, value);
  program_ = Object(defines, kVertexShader, kFragmentShader);
  linked_for_perspective_ = perspective;
  bound_texture_ = glGetUniformLocation(program_, "bound_texture");
}

void LayerPass::prepare(std::span<const GpuInstance> instances, const billboard::View& view,
                        const golden::DrawList& list) {
  if (instances.empty()) return;
  if (linked_for_perspective_ != view.projection.perspective) link(view.projection.perspective);
  glUseProgram(program_);
  const auto uniform = [&](const char* name) { return glGetUniformLocation(program_, name); };
  const std::array camera{floats(view.right), floats(view.up), floats(view.back)};
  glUniformMatrix3fv(uniform("camera"), 1, GL_FALSE, camera[0].data());
  glUniformMatrix4fv(uniform("view_projection"), 1, GL_TRUE, list.view_projection[0].data());
  glUniform1f(uniform("pixel_size"), static_cast<float>(1 / view.projection.focal_y));
  glUniform3fv(uniform("axis"), 1, floats(shape_.axis).data());
  glUniform3fv(uniform("size"), 1, floats({shape_.width, shape_.height, shape_.bottom}).data());
  glUniform4fv(uniform("images"), 2 * shape_.image_count, textures_.image_table.data());
  glUniform1f(uniform("lod_offset"), static_cast<float>(settings_.lod_offset));
  glUniform1f(uniform("cutoff"), static_cast<float>(settings_.cutoff));

  // Batched drawing repeats the mesh for each instance, and each instance for every vertex.
  std::vector<std::array<float, 2>> vertices;
  std::vector<GLuint> indices;
  std::vector<GpuInstance> repeated;
  for (std::size_t copy = 0; copy < (instanced_ ? 1 : instances.size()); ++copy) {
    for (const GLuint index : mesh_indices_) indices.push_back(vertices.size() + index);
    vertices.insert(vertices.end(), mesh_vertices_.begin(), mesh_vertices_.end());
    repeated.resize(vertices.size(), instances[copy]);
  }
  glBindVertexArray(vertex_array_);
  upload<GLuint>(GL_ELEMENT_ARRAY_BUFFER, index_buffer_, indices);
  upload<std::array<float, 2>>(GL_ARRAY_BUFFER, vertex_buffer_, vertices);
  glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
  upload<GpuInstance>(GL_ARRAY_BUFFER, instance_buffer_, instanced_ ? instances : repeated);
  point_at_instances(0);
  for (GLuint attribute = 0; attribute < 4; ++attribute) {
    glEnableVertexAttribArray(attribute);
    glVertexAttribDivisor(attribute, instanced_ && attribute > 0 ? 1 : 0);
  }
}

void LayerPass::point_at_instances(std::size_t first) const {
  const auto at = [&](std::size_t member) { return byte_offset(first * sizeof(GpuInstance) + member); };
  glBindBuffer(GL_ARRAY_BUFFER, instance_buffer_);
  glVertexAttribPointer(1, 4, GL_FLOAT, GL_FALSE, sizeof(GpuInstance),
                        at(offsetof(GpuInstance, position_image)));
  glVertexAttribPointer(2, 4, GL_FLOAT, GL_FALSE, sizeof(GpuInstance),
                        at(offsetof(GpuInstance, yaw_roll_scale)));
  glVertexAttribPointer(3, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(GpuInstance),
                        at(offsetof(GpuInstance, tint)));
}

void LayerPass::draw(const golden::Run& run) const {
  glUseProgram(program_);
  glBindVertexArray(vertex_array_);
  glDepthFunc(depth_test_);
  glDepthMask(settings_.blended() ? GL_FALSE : GL_TRUE);
  (settings_.blended() ? glEnable : glDisable)(GL_BLEND);
  glBlendFuncSeparate(GL_SRC_ALPHA, settings_.alpha == AlphaMode::kAdd ? GL_ONE : GL_ONE_MINUS_SRC_ALPHA,
                      GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  // With a draw for each texture, only single instances keep their order.
  const std::size_t step = textures_.objects.size() > 1 ? 1 : run.count;
  for (std::size_t first = run.first; first < run.first + run.count; first += step) {
    for (std::size_t k = 0; k < textures_.objects.size(); ++k) {
      glBindTexture(textures_.target, textures_.objects[k]);
      glUniform1f(bound_texture_, static_cast<float>(k));
      draw_instances(first, step);
    }
  }
}

void LayerPass::draw_instances(std::size_t first, std::size_t count) const {
  const std::size_t indices = mesh_indices_.size();
  if (instanced_) {
    point_at_instances(first);
    glDrawElementsInstanced(GL_TRIANGLES, static_cast<GLsizei>(indices), GL_UNSIGNED_INT, nullptr,
                            static_cast<GLsizei>(count));
  } else {
    glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(indices * count), GL_UNSIGNED_INT,
                   byte_offset(indices * first * sizeof(GLuint)));
  }
}

}  // namespace placard::gl
