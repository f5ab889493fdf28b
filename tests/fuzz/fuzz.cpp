// The program fuzz-READER replaces one file of a small project with its input, and draws the scenes that use
// it.

#include <fstream>
#include <map>

#include "base/io/folders.h"
#include "placard/files.h"
#include "placard/renderer.h"

namespace placard {
namespace {

namespace fs = std::filesystem;

struct Reader {
  /// An input stands for the first of these, or for the second if it has the word "Material:" or "newmtl".
  std::vector<std::string> files;
  std::vector<std::string> scenes;
};

const std::map<std::string, Reader> kReaders{
    {"fuzz-scene", {{"input.json"}, {"input.json"}}},
    {"fuzz-asset", {{"asset.json"}, {"of_asset.json"}}},
    {"fuzz-csv", {{"rows.csv"}, {"of_rows.json", "of_inventory.json", "of_places.json"}}},
    {"fuzz-unity", {{"tree.asset", "tree.mat"}, {"of_unity.json"}}},
    {"fuzz-sheet", {{"sheet.json"}, {"of_sheet.json"}}},
    {"fuzz-obj", {{"mesh.obj", "mesh.mtl"}, {"of_obj.json"}}},
    {"fuzz-gltf", {{"mesh.gltf"}, {"of_gltf.json"}}}};

const Reader* chosen_reader = nullptr;

const fs::path& project() {
  static const io::ScratchFolder folder;
  return folder.path();
}

Image draw(const Scene& scene, const RenderOptions& options) {
  Renderer renderer(scene, options);
  Image frame(scene.width, scene.height);
  if (!renderer.render(scene.cameras.back(), frame.view())) renderer.explain_blank(scene.cameras.back());
  return frame;
}

void try_scene(const std::string& name) try {
  const Scene scene = load_scene(project() / name, {project(), 4 << 20, 8192});
  if (draw(scene, {.threads = 1}) != draw(scene, {.reference = true}))
    throw std::logic_error("the fast path and the reference loop draw different pictures");
} catch (const InputError&) {
  // A refusal is a right answer.
}

void set_up(const fs::path& program) {
  chosen_reader = &kReaders.at(program.filename());
  fs::copy(PLACARD_FUZZ_FILES, project());
  Image texture(16, 8);
  for (Color& texel : texture.pixels()) {
    const auto noise = static_cast<std::uint8_t>((&texel - texture.pixels().data()) * 37);
    texel = {noise, 200, 90, noise < 60 ? std::uint8_t{0} : noise};
  }
  save_image(texture, project() / "leaf.png");
  save_image(Image(8, 4, {9, 9, 9, 255}), project() / "half.png");
}

void try_input(std::string_view input) {
  const bool second =
      input.find("Material:") != std::string_view::npos || input.find("newmtl") != std::string_view::npos;
  const std::string& name = second ? chosen_reader->files.back() : chosen_reader->files.front();
  std::ofstream(project() / name, std::ios::binary) << input;
  for (const std::string& scene : chosen_reader->scenes) try_scene(scene);
  if (chosen_reader->files.size() > 1)
    fs::copy(fs::path(PLACARD_FUZZ_FILES) / name, project() / name, fs::copy_options::overwrite_existing);
}

}  // namespace
}  // namespace placard

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** arguments) {
  placard::set_up(**arguments);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  placard::try_input({reinterpret_cast<const char*>(data), size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
