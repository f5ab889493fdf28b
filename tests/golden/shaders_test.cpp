#include <fmt/core.h>

#include <set>

#include "base/io/bytes.h"
#include "golden/backends/gpu/device.h"
#include "placard/suite.h"
#include "tests/support/folder.h"
#include "tests/support/pictures.h"
#include "tests/support/random_scene.h"

namespace placard::test {
namespace {

std::string shader_file(std::string_view name) {
  return io::read_file(std::filesystem::path(PLACARD_GOLDEN_SOURCE) / name, 1 << 20);
}

/// Mesa accepts much that other drivers refuse, so Khronos's reference compiler is the judge.
TEST(Shaders, AreValidForEachVersionThatTheyDeclare) {
  std::vector<Scene> scenes;
  for (const SuiteScene& entry : load_suite().scenes) scenes.push_back(entry.scene);
  for (int seed = 0; seed < 8; ++seed) {
    Dice dice(seed);
    scenes.push_back(with_meshes(random_scene(seed), dice));
  }
  std::set<std::pair<std::string, std::string>> shaders;
  for (std::size_t k = 0; k < scenes.size(); ++k) {
    const gpu::Setup setup = gpu::setup_of(scenes[k], {.lod_formula = static_cast<LodFormula>(k % 3)});
    for (const gpu::Pass& pass : setup.passes) {
      for (const auto& [stage, text] : {std::pair<std::string, std::string>("vert", setup.vertex_shader),
                                        {"frag", setup.fragment_shader}}) {
        shaders.emplace(stage, gpu::glsl_of("330 core", pass,
                                            pass.mesh ? shader_file("backends/gpu/common.glsl") +
                                                            shader_file("backends/gl/mesh." + stage)
                                                      : text));
        if (!pass.mesh) shaders.emplace(stage, gpu::glsl_of("300 es", pass, text));
      }
    }
  }
  ASSERT_GT(shaders.size(), 100U);
  const Folder folder;
  int count = 0;
  for (const auto& [stage, text] : shaders) folder.write(fmt::format("{}.{}", ++count, stage), text);
  const std::string command =
      fmt::format("cd '{}' && '{}' *.vert *.frag >log", folder.path().string(), PLACARD_GLSLANG);
  EXPECT_EQ(std::system(command.c_str()), 0) << folder.read("log");
  EXPECT_FALSE(mentions(folder.read("log"), {"warning"})) << folder.read("log");
}

}  // namespace
}  // namespace placard::test
