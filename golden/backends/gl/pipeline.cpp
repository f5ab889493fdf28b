#include "golden/backends/gl/pipeline.h"

#include <fmt/core.h>

#include <bit>

#include "embedded/shaders.h"
#include "placard/error.h"

namespace placard::gl {
namespace {

template <class T>
void fill_buffer(GLenum target, GLuint buffer, const std::vector<T>& data) {
  glBindBuffer(target, buffer);
  glBufferData(target, static_cast<GLsizeiptr>(data.size() * sizeof(T)), data.data(), GL_STATIC_DRAW);
}

/// OpenGL takes offsets into a buffer as pointers.
const void* byte_offset(std::size_t offset) { return std::bit_cast<const void*>(offset); }

GLenum target_of(const gpu::Texture& texture) {
  return texture.slices > 1 ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D;
}

Object make_texture(const gpu::Pass& pass, const gpu::Texture& source, GLint format) {
  const GLenum target = target_of(source);
  Object texture(glGenTextures, glDeleteTextures);
  glBindTexture(target, texture);
  const auto levels = static_cast<GLint>(source.levels.size());
  for (GLint level = 0; level < levels; ++level) {
    const int width = gpu::level_side(source.width, level);
    const int height = gpu::level_side(source.height, level);
    const Color* texels = source.levels[level].data();
    if (target == GL_TEXTURE_2D) {
      glTexImage2D(target, level, format, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    } else {
      glTexImage3D(target, level, format, width, height, source.slices, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    }
  }
  const GLint within_level = pass.linear_texels ? GL_LINEAR : GL_NEAREST;
  const GLint across_levels = pass.linear_levels ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR_MIPMAP_NEAREST;
  glTexParameteri(target, GL_TEXTURE_MAG_FILTER, within_level);
  glTexParameteri(target, GL_TEXTURE_MIN_FILTER, levels > 1 ? across_levels : within_level);
  glTexParameteri(target, GL_TEXTURE_MAX_LEVEL, std::max(levels - 1, 0));
  if (source.generates_mips && levels > 1) glGenerateMipmap(target);
  if (pass.anisotropy > 1) glTexParameteri(target, GL_TEXTURE_MAX_ANISOTROPY, pass.anisotropy);
  constexpr std::array<GLint, 3> kWraps{GL_CLAMP_TO_EDGE, GL_REPEAT, GL_MIRRORED_REPEAT};
  glTexParameteri(target, GL_TEXTURE_WRAP_S, kWraps[static_cast<std::size_t>(pass.wrap[0])]);
  glTexParameteri(target, GL_TEXTURE_WRAP_T, kWraps[static_cast<std::size_t>(pass.wrap[1])]);
  return texture;
}

void point_at_instances(std::size_t first) {
  constexpr GLsizei kStride = sizeof(gpu::Instance);
  const auto at = [&](std::size_t member) { return byte_offset(first * kStride + member); };
  glVertexAttribPointer(1, 4, GL_FLOAT, GL_FALSE, kStride, at(offsetof(gpu::Instance, position_image)));
  glVertexAttribPointer(2, 4, GL_FLOAT, GL_FALSE, kStride, at(offsetof(gpu::Instance, yaw_roll_scale)));
  glVertexAttribPointer(3, 4, GL_UNSIGNED_BYTE, GL_TRUE, kStride, at(offsetof(gpu::Instance, tint)));
}

Object make_program(const gpu::Setup& setup, const gpu::Pass& pass) {
  const auto source = [&](const std::string& for_billboards, std::string_view for_meshes) {
    return gpu::glsl_of("330 core", pass,
                        pass.mesh ? std::string(embedded::kCommonGlsl).append(for_meshes) : for_billboards);
  };
  Object program(source(setup.vertex_shader, embedded::kMeshVert),
                 source(setup.fragment_shader, embedded::kMeshFrag));
  glUseProgram(program);
  glUniform1i(glGetUniformLocation(program, "normals"), 1);
  return program;
}

void point_at_mesh_vertices() {
  using gpu::MeshVertex;
  for (const auto& [attribute, size, offset] :
       {std::array<std::size_t, 3>{0, 3, offsetof(MeshVertex, position)},
        {4, 3, offsetof(MeshVertex, normal)},
        {5, 2, offsetof(MeshVertex, uv)},
        {6, 4, offsetof(MeshVertex, color)}})
    glVertexAttribPointer(attribute, static_cast<GLint>(size), GL_FLOAT, GL_FALSE, sizeof(MeshVertex),
                          byte_offset(offset));
  for (GLuint attribute = 0; attribute < 7; ++attribute) {
    glEnableVertexAttribArray(attribute);
    glVertexAttribDivisor(attribute, attribute >= 1 && attribute <= 3 ? 1 : 0);
  }
}

}  // namespace

Pipeline::Target Pipeline::make_target(int samples) const {
  const GLint bytes = setup_->state.blends_light() ? GL_SRGB8_ALPHA8 : GL_RGBA8;
  const auto attach = [&](GLuint renderbuffer, GLenum format, GLenum attachment) {
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples > 1 ? samples : 0, format, setup_->width,
                                     setup_->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
  };
  Target target;
  glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
  attach(target.color, setup_->float_target ? GL_RGBA32F : bytes, GL_COLOR_ATTACHMENT0);
  attach(target.depth, GL_DEPTH_COMPONENT32F, GL_DEPTH_ATTACHMENT);
  // A driver may give more samples than it is asked for.
  GLint given = 0;
  glGetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_SAMPLES, &given);
  if (std::max(given, 1) != samples) {
    glGetError();
    throw MachineError(fmt::format("this OpenGL driver cannot draw with {} samples", samples));
  }
  check_errors("making the frame");
  return target;
}

Pipeline::Pipeline(std::shared_ptr<const gpu::Setup> setup)
    : setup_(std::move(setup)),
      target_(make_target(setup_->state.samples)),
      resolved_(setup_->state.samples > 1 ? make_target(1) : target_) {
  if (setup_->state.anisotropy > 1 && !epoxy_has_gl_extension("GL_EXT_texture_filter_anisotropic"))
    throw MachineError("this OpenGL driver has no anisotropic filtering");
  for (const gpu::Pass& pass : setup_->passes) {
    passes_.push_back({make_program(*setup_, pass),
                       make_texture(pass, pass.texture, pass.srgb_texture ? GL_SRGB8_ALPHA8 : GL_RGBA8),
                       make_texture(pass, pass.normals, GL_RGBA8)});
  }
  glBindVertexArray(mesh_vertex_array_);
  fill_buffer(GL_ARRAY_BUFFER, mesh_vertices_, setup_->mesh_vertices);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_);
  point_at_mesh_vertices();
  check_errors("uploading textures and meshes");
}

void Pipeline::upload(const gpu::Frame& frame) {
  for (std::size_t k = 0; k < passes_.size(); ++k)
    fill_buffer(GL_UNIFORM_BUFFER, passes_[k].uniforms,
                gpu::uniform_block(frame.uniforms[k], setup_->passes[k]));
  glBindVertexArray(vertex_array_);
  fill_buffer(GL_ELEMENT_ARRAY_BUFFER, indices_, frame.indices);
  fill_buffer(GL_ARRAY_BUFFER, vertices_, frame.vertices);
  glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
  fill_buffer(GL_ARRAY_BUFFER, instances_, frame.instances);
  for (GLuint attribute = 0; attribute < 4; ++attribute) {
    glEnableVertexAttribArray(attribute);
    glVertexAttribDivisor(attribute, setup_->options.instanced && attribute > 0 ? 1 : 0);
  }
  fill_buffer(GL_ARRAY_BUFFER, mesh_instances_, frame.mesh_instances);
  draws_ = frame.draws;
  glFinish();
  check_errors("uploading instances");
}

void Pipeline::use(std::size_t pass) const {
  const gpu::Pass& state = setup_->passes[pass];
  glUseProgram(passes_[pass].program);
  glBindBufferBase(GL_UNIFORM_BUFFER, 0, passes_[pass].uniforms);
  glBindVertexArray(state.mesh ? mesh_vertex_array_ : vertex_array_);
  glBindBuffer(GL_ARRAY_BUFFER, state.mesh ? mesh_instances_ : instances_);
  glActiveTexture(GL_TEXTURE1);
  glBindTexture(target_of(state.normals), passes_[pass].normals);
  glActiveTexture(GL_TEXTURE0);
  glBindTexture(target_of(state.texture), passes_[pass].texture);
  (state.culls_backs ? glEnable : glDisable)(GL_CULL_FACE);
  glDepthFunc(state.wins_ties ? GL_GEQUAL : GL_GREATER);
  glDepthMask(state.writes_depth ? GL_TRUE : GL_FALSE);
  (state.blending == AlphaMode::kTest ? glDisable : glEnable)(GL_BLEND);
  (state.alpha_to_coverage ? glEnable : glDisable)(GL_SAMPLE_ALPHA_TO_COVERAGE);
  glBlendFuncSeparate(state.premultiplied ? GL_ONE : GL_SRC_ALPHA,
                      state.blending == AlphaMode::kAdd ? GL_ONE : GL_ONE_MINUS_SRC_ALPHA, GL_ONE,
                      GL_ONE_MINUS_SRC_ALPHA);
}

void Pipeline::submit() const {
  glBindFramebuffer(GL_FRAMEBUFFER, target_.framebuffer);
  glViewport(0, 0, setup_->width, setup_->height);
  glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
  glDisable(GL_DITHER);
  glEnable(GL_FRAMEBUFFER_SRGB);
  glEnable(GL_DEPTH_TEST);
  glDepthMask(GL_TRUE);
  const auto [r, g, b, a] = setup_->clear_color;
  glClearColor(r, g, b, a);
  glClearDepth(0);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  for (const gpu::Draw& draw : draws_) {
    if (draw.clears_depth) {
      glDepthMask(GL_TRUE);
      glClear(GL_DEPTH_BUFFER_BIT);
    }
    use(draw.pass);
    // Clip y points down, which turns every triangle over.
    glFrontFace(draw.mirrored ? GL_CCW : GL_CW);
    point_at_instances(draw.first_instance);
    glDrawElementsInstanced(GL_TRIANGLES, static_cast<GLsizei>(draw.index_count), GL_UNSIGNED_INT,
                            byte_offset(draw.first_index * sizeof(GLuint)),
                            static_cast<GLsizei>(draw.instance_count));
  }
  if (setup_->state.samples == 1) return;
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved_.framebuffer);
  glBlitFramebuffer(0, 0, setup_->width, setup_->height, 0, 0, setup_->width, setup_->height,
                    GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

void Pipeline::draw() const {
  submit();
  glFinish();
  check_errors("drawing");
}

std::uint64_t Pipeline::draw_measuring(GLenum quantity) const {
  const Object query(glGenQueries, glDeleteQueries);
  glBeginQuery(quantity, query);
  submit();
  glEndQuery(quantity);
  glFinish();
  GLuint64 result = 0;
  glGetQueryObjectui64v(query, GL_QUERY_RESULT, &result);
  check_errors("drawing");
  return result;
}

Image Pipeline::read() const {
  std::vector<std::byte> target(gpu::target_bytes(*setup_));
  glBindFramebuffer(GL_FRAMEBUFFER, resolved_.framebuffer);
  glReadPixels(0, 0, setup_->width, setup_->height, GL_RGBA,
               setup_->float_target ? GL_FLOAT : GL_UNSIGNED_BYTE, target.data());
  check_errors("reading the frame");
  return gpu::picture_of(*setup_, target);
}

}  // namespace placard::gl
