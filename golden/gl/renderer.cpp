#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "billboard/validate.h"
#include "golden/gl/layer_pass.h"
#include "placard/opengl.h"

namespace placard {
namespace {

bool has_layer(std::span<const Layer> layers, AlphaMode mode) {
  return std::any_of(layers.begin(), layers.end(), [&](const Layer& layer) { return layer.alpha == mode; });
}

/// Eight bits lose colour under low alpha, and clamp added light before a blended layer can dim it.
bool needs_float_target(const Scene& scene) {
  const bool blends = has_layer(scene.layers, AlphaMode::kBlend);
  const bool adds = has_layer(scene.layers, AlphaMode::kAdd);
  return (blends && adds) || ((blends || adds) && scene.background.a < 255);
}

}  // namespace

struct GlRenderer::State {
  void attach(GLuint renderbuffer, GLenum format, GLenum attachment) const {
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, format, scene.width, scene.height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
  }

  Scene scene;
  bool float_target = needs_float_target(scene);
  gl::Object framebuffer{glGenFramebuffers, glDeleteFramebuffers};
  gl::Object color{glGenRenderbuffers, glDeleteRenderbuffers};
  gl::Object depth{glGenRenderbuffers, glDeleteRenderbuffers};
  std::vector<gl::LayerPass> passes{};
  std::vector<golden::Run> runs{};
};

GlRenderer::GlRenderer(const Scene& scene, const GlOptions& options) {
  billboard::validate(scene);
  gl::use_context();
  state_ = std::make_unique<State>(State{scene});
  glBindFramebuffer(GL_FRAMEBUFFER, state_->framebuffer);
  state_->attach(state_->color, state_->float_target ? GL_RGBA32F : GL_RGBA8, GL_COLOR_ATTACHMENT0);
  state_->attach(state_->depth, GL_DEPTH_COMPONENT32F, GL_DEPTH_ATTACHMENT);
  gl::check_errors("making the frame");
  for (std::size_t k = 0; k < scene.layers.size(); ++k) {
    // At equal depth the earlier in the file wins, but blended layers are drawn last whatever their place.
    const bool wins_ties = !has_layer(std::span(scene.layers).first(k + 1), AlphaMode::kTest);
    state_->passes.emplace_back(scene.layers[k], options, wins_ties ? GL_GEQUAL : GL_GREATER);
  }
}

GlRenderer::~GlRenderer() = default;

void GlRenderer::prepare(const Camera& camera) {
  const billboard::View view = billboard::view_of(camera, state_->scene.width, state_->scene.height);
  const golden::DrawList list = golden::draw_list_of(state_->scene, view);
  for (std::size_t k = 0; k < state_->passes.size(); ++k)
    state_->passes[k].prepare(list.instances[k], view, list);
  state_->runs = list.runs;
  glFinish();
  gl::check_errors("uploading instances");
}

void GlRenderer::draw() {
  glBindFramebuffer(GL_FRAMEBUFFER, state_->framebuffer);
  glViewport(0, 0, state_->scene.width, state_->scene.height);
  glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
  glDisable(GL_DITHER);
  glEnable(GL_DEPTH_TEST);
  glDepthMask(GL_TRUE);
  const auto [r, g, b, a] = state_->scene.background;
  const auto unit = [](std::uint8_t channel) { return static_cast<float>(channel) / 255; };
  const float premultiply = state_->float_target ? unit(a) : 1;
  glClearColor(unit(r) * premultiply, unit(g) * premultiply, unit(b) * premultiply, unit(a));
  glClearDepth(0);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  for (const golden::Run& run : state_->runs) state_->passes[run.layer].draw(run);
  glFinish();
  gl::check_errors("drawing");
}

Image GlRenderer::read() const {
  // The frame was drawn with y down, which gives rows from the top and turns Mesa's fill rule into top-left.
  Image image(state_->scene.width, state_->scene.height, state_->scene.background);
  glBindFramebuffer(GL_FRAMEBUFFER, state_->framebuffer);
  if (!state_->float_target) {
    glReadPixels(0, 0, image.width(), image.height(), GL_RGBA, GL_UNSIGNED_BYTE, image.pixels().data());
    return image;
  }
  std::vector<std::array<float, 4>> premultiplied(image.pixels().size());
  glReadPixels(0, 0, image.width(), image.height(), GL_RGBA, GL_FLOAT, premultiplied.data());
  const auto level = [](float value) {
    return static_cast<std::uint8_t>(std::lround(255 * std::min(value, 1.0F)));
  };
  for (std::size_t i = 0; i < premultiplied.size(); ++i) {
    const auto [r, g, b, a] = premultiplied[i];
    if (a > 0) image.pixels()[i] = {level(r / a), level(g / a), level(b / a), level(a)};
  }
  return image;
}

std::string GlRenderer::driver() {
  gl::use_context();
  const auto text = [](GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); };
  return fmt::format("{}, OpenGL {}", text(GL_RENDERER), text(GL_VERSION));
}

}  // namespace placard
