#pragma once

#include <epoxy/gl.h>

#include <memory>
#include <string>
#include <string_view>

namespace placard::gl {

/// Makes the process's headless context current, creating it on first use. Throws MachineError if it cannot.
void use_context();

/// Throws MachineError if any call since the last check failed.
void check_errors(std::string_view doing);

/// The name of an OpenGL object, which is deleted with it.
class Object {
 public:
  Object() = default;
  /// Takes a pair such as glGenBuffers and glDeleteBuffers.
  Object(void (*generate)(GLsizei, GLuint*), void (*destroy)(GLsizei, const GLuint*));
  /// A linked program.
  Object(const std::string& vertex_source, const std::string& fragment_source);

  operator GLuint() const { return *name_; }

 private:
  std::shared_ptr<GLuint> name_;
};

}  // namespace placard::gl
