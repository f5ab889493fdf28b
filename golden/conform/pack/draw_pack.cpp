// Draws a Placard pack with OpenGL, without Placard. It takes each billboard's corners and image from the
// pack, so it tests only the later stages; an engine would work those out, and compare them with the pack's.
//
//   c++ -std=c++20 draw_pack.cpp -o draw_pack $(pkg-config --cflags --libs epoxy stb nlohmann_json)
//   ./draw_pack PACK PICTURES
//   placard conform --suite PACK --images PICTURES --profile PACK/example/draw_pack.json

#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <stb_image.h>
#include <stb_image_write.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>

namespace {

namespace fs = std::filesystem;
using nlohmann::json;

constexpr const char* kVertexShader = R"(#version 330 core
  layout(location = 0) in vec2 uv;
  uniform mat4 view, projection;
  uniform vec3 corners[4], to_s, to_t;
  out vec2 st;
  void main() {
    vec3 point = corners[0] + uv.x * (corners[1] - corners[0]) + uv.y * (corners[3] - corners[0]);
    gl_Position = projection * vec4(mat3(view) * point, 1.0);
    st = vec2(dot(to_s, vec3(uv, 1.0)), dot(to_t, vec3(uv, 1.0)));
  })";

constexpr const char* kFragmentShader = R"(#version 330 core
  uniform sampler2D atlas;
  uniform vec4 tint;
  uniform bool fixed_lod, tested;
  uniform float lod, cutoff;
  in vec2 st;
  out vec4 color;
  void main() {
    color = (fixed_lod ? textureLod(atlas, st, lod) : texture(atlas, st, lod)) * tint;
    if (tested && color.a < cutoff) discard;
    if (tested) color.a = 1.0;
  })";

void require(bool condition, const std::string& complaint) {
  if (!condition) throw std::runtime_error(complaint);
}

json read_json(const fs::path& path) {
  std::ifstream file(path);
  require(file.is_open(), "cannot read " + path.string());
  return json::parse(file);
}

/// The numbers of a list, or of a list of lists.
std::vector<float> floats(const json& list, double divisor = 1) {
  std::vector<float> values;
  for (const json& row : list) {
    for (const double value : row) values.push_back(static_cast<float>(value / divisor));
  }
  return values;
}

GLuint start_opengl() {
  EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  require(eglInitialize(display, nullptr, nullptr) == EGL_TRUE, "there is no EGL display");
  eglBindAPI(EGL_OPENGL_API);
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, nullptr);
  require(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_TRUE,
          "there is no OpenGL context");

  const GLuint program = glCreateProgram();
  for (const auto& [stage, source] :
       {std::pair(GL_VERTEX_SHADER, kVertexShader), {GL_FRAGMENT_SHADER, kFragmentShader}}) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
  }
  glLinkProgram(program);
  glUseProgram(program);
  glEnableVertexAttribArray(0);
  glEnable(GL_DEPTH_TEST);
  glDisable(GL_DITHER);
  // OpenGL's rows run from the bottom, and a PNG's from the top.
  stbi_set_flip_vertically_on_load(1);
  stbi_flip_vertically_on_write(1);
  return program;
}

// This is a compatibility context, in which an object's name may be any number and buffers are not needed.
GLuint texture_name(std::size_t layer, std::size_t texture) { return 1 + 65536 * layer + texture; }

void upload(const json& levels, const std::string& filter, const fs::path& folder) {
  GLint level = 0;
  for (const std::string name : levels) {
    int width = 0;
    int height = 0;
    stbi_uc* texels = stbi_load((folder / name).c_str(), &width, &height, nullptr, 4);
    require(texels != nullptr, "cannot read " + name);
    glTexImage2D(GL_TEXTURE_2D, level++, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    stbi_image_free(texels);
  }
  const GLint within_level = filter == "nearest" ? GL_NEAREST : GL_LINEAR;
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, within_level);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                  filter == "trilinear" ? GL_LINEAR_MIPMAP_LINEAR : within_level);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, level - 1);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

void draw_billboard(GLuint program, const json& frame, std::size_t layer_index, std::size_t index) {
  const auto at = [&](const char* name) { return glGetUniformLocation(program, name); };
  const json& layer = frame["layers"][layer_index];
  const json& instance = layer["instances"][index];
  const json& image = layer["images"][instance["expected"]["image"].get<std::size_t>()];
  // The eye is subtracted in double precision, so that a scene far from the origin keeps its shape.
  json corners = instance["expected"]["corners"];
  for (json& corner : corners) {
    for (int k = 0; k < 3; ++k) corner[k] = corner[k].get<double>() - frame["camera"]["eye"][k].get<double>();
  }
  glUniform3fv(at("corners"), 4, floats(corners).data());
  glUniform3fv(at("to_s"), 1, floats(image["s"]).data());
  glUniform3fv(at("to_t"), 1, floats(image["t"]).data());
  glUniform4fv(at("tint"), 1, floats(instance["tint"], 255).data());
  glUniform1i(at("fixed_lod"), layer["lod"].is_null() ? 0 : 1);
  glUniform1f(at("lod"),
              (layer["lod"].is_null() ? 0 : layer["lod"].get<float>()) + layer["lod_bias"].get<float>());
  glUniform1f(at("cutoff"), layer["cutoff"]);
  glBindTexture(GL_TEXTURE_2D, texture_name(layer_index, image["texture"]));

  const bool tested = layer["alpha"] == "test";
  glUniform1i(at("tested"), tested ? 1 : 0);
  glDepthMask(tested ? GL_TRUE : GL_FALSE);
  (tested ? glDisable : glEnable)(GL_BLEND);
  glBlendFuncSeparate(GL_SRC_ALPHA, layer["alpha"] == "add" ? GL_ONE : GL_ONE_MINUS_SRC_ALPHA, GL_ONE,
                      GL_ONE_MINUS_SRC_ALPHA);
  const std::vector<float> vertices = floats(image["vertices"]);
  const std::vector<GLuint> indices = image["indices"];
  glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, vertices.data());
  glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(indices.size()), GL_UNSIGNED_INT, indices.data());
}

void draw_frame(GLuint program, const fs::path& path, const fs::path& picture) {
  const json frame = read_json(path);
  const int width = frame["size"][0];
  const int height = frame["size"][1];
  glBindFramebufferEXT(GL_FRAMEBUFFER, 1);
  for (const auto& [format, attachment] :
       {std::pair(GL_RGBA8, GL_COLOR_ATTACHMENT0), {GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT}}) {
    glBindRenderbufferEXT(GL_RENDERBUFFER, attachment);
    glRenderbufferStorage(GL_RENDERBUFFER, format, width, height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, attachment);
  }
  for (std::size_t k = 0; k < frame["layers"].size(); ++k) {
    const json& layer = frame["layers"][k];
    for (std::size_t texture = 0; texture < layer["textures"].size(); ++texture) {
      glBindTexture(GL_TEXTURE_2D, texture_name(k, texture));
      upload(layer["textures"][texture], layer["filter"], path.parent_path());
    }
  }

  const std::vector<float> background = floats(frame["background"], 255);
  glViewport(0, 0, width, height);
  glClearColor(background[0], background[1], background[2], background[3]);
  glDepthMask(GL_TRUE);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glUniformMatrix4fv(glGetUniformLocation(program, "view"), 1, GL_TRUE,
                     floats(frame["camera"]["view"]).data());
  glUniformMatrix4fv(glGetUniformLocation(program, "projection"), 1, GL_TRUE,
                     floats(frame["camera"]["projection"]["gl"]).data());
  for (const json& billboard : frame["draw_order"])
    draw_billboard(program, frame, billboard[0], billboard[1]);

  std::vector<unsigned char> pixels(std::size_t{4} * width * height);
  glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
  require(glGetError() == GL_NO_ERROR, "OpenGL failed on " + path.string());
  require(stbi_write_png(picture.c_str(), width, height, 4, pixels.data(), 0) != 0,
          "cannot write " + picture.string());
}

}  // namespace

int main(int argc, char** argv) try {
  require(argc == 3, "usage: draw_pack PACK PICTURES");
  const fs::path pack = argv[1];
  const fs::path pictures = argv[2];
  const json index = read_json(pack / "suite.json");
  const GLuint program = start_opengl();
  fs::create_directories(pictures);
  for (const json& scene : index["scenes"]) {
    const std::string name = scene["name"];
    draw_frame(program, pack / "frames" / (name + ".json"), pictures / (name + ".png"));
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << "draw_pack: " << error.what() << "\n";
  return 1;
}
