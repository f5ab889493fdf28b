#pragma once

#include <array>
#include <span>
#include <vector>

#include "billboard/shape.h"
#include "golden/draw_list.h"
#include "golden/gl/textures.h"
#include "placard/opengl.h"
#include "raster/material.h"

namespace placard::gl {

/// The program, textures and buffers that draw one layer.
class LayerPass {
 public:
  /// `depth_test` is GL_GREATER or GL_GEQUAL.
  LayerPass(const Layer& layer, const GlOptions& options, GLenum depth_test);

  void prepare(std::span<const golden::GpuInstance> instances, const billboard::View& view,
               const golden::DrawList& list);
  void draw(const golden::Run& run) const;

 private:
  void link(bool perspective);
  void point_at_instances(std::size_t first) const;
  void draw_instances(std::size_t first, std::size_t count) const;

  billboard::Shape shape_;
  raster::Material settings_;
  Textures textures_;
  bool instanced_, rolls_, tinted_;
  GLenum depth_test_;
  std::vector<std::array<float, 2>> mesh_vertices_{{0, 0}, {1, 0}, {1, 1}, {0, 1}};
  std::vector<GLuint> mesh_indices_{0, 1, 2, 0, 2, 3};
  std::optional<bool> linked_for_perspective_;
  Object program_;
  GLint bound_texture_ = -1;
  Object vertex_array_{glGenVertexArrays, glDeleteVertexArrays};
  Object vertex_buffer_{glGenBuffers, glDeleteBuffers};
  Object instance_buffer_{glGenBuffers, glDeleteBuffers};
  Object index_buffer_{glGenBuffers, glDeleteBuffers};
};

}  // namespace placard::gl
