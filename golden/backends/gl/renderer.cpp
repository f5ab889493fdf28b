#include <fmt/core.h>

#include "golden/backends/gl/pipeline.h"
#include "golden/backends/gpu/device.h"
#include "placard/opengl.h"

namespace placard {
namespace {

class GlDevice final : public gpu::Device {
 public:
  GlDevice() { gl::use_context(); }

  std::string name() override { return GlRenderer::driver(); }

  std::vector<gpu::Drawn> draw(std::span<const gpu::Job> jobs) override {
    std::vector<gpu::Drawn> results;
    for (const gpu::Job& job : jobs) {
      gl::Pipeline pipeline(job.setup);
      pipeline.upload(job.frame);
      gpu::Drawn& drawn = results.emplace_back();
      gpu::draw_timed(
          job.timed_seconds,
          [&] { return static_cast<double>(pipeline.draw_measuring(GL_TIME_ELAPSED)) / 1e6; }, drawn);
      drawn.picture = pipeline.read();
    }
    return results;
  }
};

}  // namespace

std::unique_ptr<gpu::Device> gpu::open_gl() { return std::make_unique<GlDevice>(); }

struct GlRenderer::State {
  Scene scene;
  std::shared_ptr<const gpu::Setup> setup;
  gl::Pipeline pipeline{setup};
};

GlRenderer::GlRenderer(const Scene& scene, const GlOptions& options) {
  auto setup = std::make_shared<gpu::Setup>(gpu::setup_of(scene, {{}, options.geometry, options.instanced}));
  gl::use_context();
  state_ = std::make_unique<State>(State{scene, std::move(setup)});
}

GlRenderer::~GlRenderer() = default;

void GlRenderer::prepare(const Camera& camera) {
  state_->pipeline.upload(gpu::frame_of(state_->scene, *state_->setup, camera));
}

void GlRenderer::draw() { state_->pipeline.draw(); }

Image GlRenderer::read() const { return state_->pipeline.read(); }

std::string GlRenderer::driver() {
  gl::use_context();
  const auto text = [](GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); };
  return fmt::format("{}, OpenGL {}", text(GL_RENDERER), text(GL_VERSION));
}

}  // namespace placard
