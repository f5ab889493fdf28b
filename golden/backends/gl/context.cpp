#include "golden/backends/gl/context.h"

#include <epoxy/egl.h>
#include <fmt/core.h>

#include <array>

#include "placard/error.h"

namespace placard::gl {
namespace {

[[noreturn]] void throw_no_driver(std::string_view cause) {
  throw MachineError(fmt::format(
      "no OpenGL driver: {}. On Debian or Ubuntu, install libegl1, libopengl0 and libgl1-mesa-dri", cause));
}

EGLDisplay open_display() {
  if (!epoxy_has_egl()) throw_no_driver("libEGL was not found");
  const auto opens = [](EGLDisplay display) {
    return display != EGL_NO_DISPLAY && eglInitialize(display, nullptr, nullptr) == EGL_TRUE;
  };
  EGLDeviceEXT device = nullptr;
  EGLint devices = 0;
  // A GPU's own driver lists it as the first device; Mesa's software drivers come after any GPU.
  if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_device_base") &&
      eglQueryDevicesEXT(1, &device, &devices) == EGL_TRUE && devices > 0) {
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
    if (opens(display)) return display;
  }
  if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless")) {
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    if (opens(display)) return display;
  }
  throw_no_driver("EGL has no display that works without a window");
}

struct Context {
  EGLDisplay display;
  EGLContext context;
};

Context create_context() {
  EGLDisplay display = open_display();
  constexpr std::array<EGLint, 7> kAttributes{EGL_CONTEXT_MAJOR_VERSION,
                                              3,
                                              EGL_CONTEXT_MINOR_VERSION,
                                              3,
                                              EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                              EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                              EGL_NONE};
  eglBindAPI(EGL_OPENGL_API);
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, kAttributes.data());
  if (context == EGL_NO_CONTEXT) throw_no_driver("EGL cannot make an OpenGL 3.3 context");
  return {display, context};
}

void attach_shader(GLuint program, GLenum stage, const std::string& source) {
  const char* pointer = source.c_str();
  const GLuint shader = glCreateShader(stage);
  glShaderSource(shader, 1, &pointer, nullptr);
  glCompileShader(shader);
  GLint compiled = 0;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  std::array<char, 1024> log{};
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  glAttachShader(program, shader);
  glDeleteShader(shader);
  if (compiled == 0)
    throw MachineError(fmt::format("OpenGL cannot compile this scene's shader: {}", log.data()));
}

}  // namespace

void use_context() {
  static const Context shared = create_context();
  if (eglMakeCurrent(shared.display, EGL_NO_SURFACE, EGL_NO_SURFACE, shared.context) != EGL_TRUE)
    throw_no_driver("the context cannot be made current");
  if (epoxy_gl_version() < 45 && !epoxy_has_gl_extension("GL_ARB_clip_control"))
    throw_no_driver("this one lacks ARB_clip_control");
}

void check_errors(std::string_view doing) {
  if (const GLenum error = glGetError(); error != GL_NO_ERROR) {
    throw MachineError(
        fmt::format("OpenGL error {:#x} while {}; the scene may be too large for this driver", error, doing));
  }
}

Object::Object(void (*generate)(GLsizei, GLuint*), void (*destroy)(GLsizei, const GLuint*))
    : name_(new GLuint(), [destroy](const GLuint* name) {
        destroy(1, name);
        delete name;
      }) {
  generate(1, name_.get());
}

Object::Object(const std::string& vertex_source, const std::string& fragment_source)
    : Object([](GLsizei, GLuint* name) { *name = glCreateProgram(); },
             [](GLsizei, const GLuint* name) { glDeleteProgram(*name); }) {
  attach_shader(*name_, GL_VERTEX_SHADER, vertex_source);
  attach_shader(*name_, GL_FRAGMENT_SHADER, fragment_source);
  glLinkProgram(*name_);
  GLint linked = 0;
  glGetProgramiv(*name_, GL_LINK_STATUS, &linked);
  std::array<char, 1024> log{};
  glGetProgramInfoLog(*name_, log.size(), nullptr, log.data());
  if (linked == 0) throw MachineError(fmt::format("OpenGL cannot link this scene's shaders: {}", log.data()));
}

}  // namespace placard::gl
