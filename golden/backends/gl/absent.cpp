// Stands in for the back end in a build without it.

#include "golden/backends/gpu/device.h"
#include "placard/error.h"
#include "placard/opengl.h"

namespace placard {
namespace {

[[noreturn]] void throw_absent() {
  throw MachineError("this build has no OpenGL back end; configure with -DPLACARD_OPENGL=ON");
}

}  // namespace

std::unique_ptr<gpu::Device> gpu::open_gl() { throw_absent(); }

struct GlRenderer::State {};

GlRenderer::GlRenderer(const Scene& /*scene*/, const GlOptions& /*options*/) { throw_absent(); }
GlRenderer::~GlRenderer() = default;
void GlRenderer::prepare(const Camera& /*camera*/) { throw_absent(); }
void GlRenderer::draw() { throw_absent(); }
Image GlRenderer::read() const { throw_absent(); }
std::string GlRenderer::driver() { throw_absent(); }

}  // namespace placard
