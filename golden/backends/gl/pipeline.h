#pragma once

#include "golden/backends/gl/context.h"
#include "golden/backends/gpu/job.h"

namespace placard::gl {

/// A setup on the OpenGL driver. The context must be current.
class Pipeline {
 public:
  explicit Pipeline(std::shared_ptr<const gpu::Setup> setup);

  void upload(const gpu::Frame& frame);
  /// Waits for the driver to finish.
  void draw() const;
  /// Draws, and returns the result of a query such as GL_TIME_ELAPSED or GL_SAMPLES_PASSED.
  [[nodiscard]] std::uint64_t draw_measuring(GLenum quantity) const;
  [[nodiscard]] Image read() const;

 private:
  struct Pass {
    Object program, texture, normals;
    Object uniforms{glGenBuffers, glDeleteBuffers};
  };

  struct Target {
    Object framebuffer{glGenFramebuffers, glDeleteFramebuffers};
    Object color{glGenRenderbuffers, glDeleteRenderbuffers};
    Object depth{glGenRenderbuffers, glDeleteRenderbuffers};
  };

  [[nodiscard]] Target make_target(int samples) const;
  void use(std::size_t pass) const;
  void submit() const;

  std::shared_ptr<const gpu::Setup> setup_;
  std::vector<Pass> passes_;
  std::vector<gpu::Draw> draws_;
  Target target_;
  Target resolved_;  ///< With one sample, it is `target_`.
  Object vertex_array_{glGenVertexArrays, glDeleteVertexArrays};
  Object vertices_{glGenBuffers, glDeleteBuffers};
  Object indices_{glGenBuffers, glDeleteBuffers};
  Object instances_{glGenBuffers, glDeleteBuffers};
  Object mesh_vertex_array_{glGenVertexArrays, glDeleteVertexArrays};
  Object mesh_vertices_{glGenBuffers, glDeleteBuffers};
  Object mesh_instances_{glGenBuffers, glDeleteBuffers};
};

}  // namespace placard::gl
