// Injects each fault into the OpenGL back end, runs the whole suite, and prints which scenes catch it. Each
// picture that a fault changes goes to FOLDER/FAULT/SCENE.png, for pixelmatch.mjs.

#include <fmt/core.h>

#include <iostream>

#include "base/io/folders.h"
#include "placard/compare.h"
#include "placard/files.h"
#include "tests/faults/faults.h"

namespace placard::test {
namespace {

bool print_matrix(const std::filesystem::path& folder) {
  const Suite suite = load_suite();
  const auto device = gpu::open_gl();
  std::vector<Image> honest;
  for (const SuiteScene& entry : suite.scenes) {
    honest.push_back(draw_with_fault(*device, entry.scene, {"", "", "", [](Victim&) {}}));
    fmt::print("{:3} {:<26}{}", honest.size(), entry.name, honest.size() % 5 == 0 ? "\n" : "");
  }
  fmt::print("\nOn {}.\n# wrong, + within spec only, o changed but within desktop, . unchanged\n\n{:42}",
             device->name(), "");
  for (std::size_t k = 10; k <= suite.scenes.size(); k += 10) fmt::print("{:10}", k);
  fmt::print("\n");

  std::size_t caught = 0;
  std::size_t caught_by_spec = 0;
  for (const Fault& fault : faults()) {
    io::make_folder(folder / fault.name);
    std::string row;
    for (std::size_t k = 0; k < suite.scenes.size(); ++k) {
      const SuiteScene& entry = suite.scenes[k];
      const Image picture = draw_with_fault(*device, entry.scene, fault);
      if (picture == honest[k]) {
        row += '.';
        continue;
      }
      save_image(picture, folder / fault.name / (entry.name + ".png"));
      const Verdict verdict = compare(entry.scene, picture, {.diagnose = false});
      row += verdict.passed ? 'o' : verdict.grade == Grade::kWrong ? '#' : '+';
    }
    const auto wrong = std::count(row.begin(), row.end(), '#');
    const auto failed = wrong + std::count(row.begin(), row.end(), '+');
    fmt::print("{:<42}{} {:3}\n", fault.name, row, failed);
    std::fflush(stdout);
    caught += failed > 0 ? 1 : 0;
    caught_by_spec += wrong > 0 ? 1 : 0;
  }
  fmt::print("\nOf {} faults, the suite catches {} under desktop and {} under spec.\n", faults().size(),
             caught, caught_by_spec);
  return caught == faults().size();
}

}  // namespace
}  // namespace placard::test

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("usage: placard-faults FOLDER");
  return placard::test::print_matrix(argv[1]) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "placard-faults: " << error.what() << "\n";
  return 2;
}
