// Injects each fault into the OpenGL back end, runs the whole suite, and prints which scenes catch it and
// whether calibrating explains it away. Each picture that a fault changes goes to FOLDER/FAULT/SCENE.png, for
// pixelmatch.mjs. With --shipped, it prints only what slips through a pipeline such as engines ship with.

#include <fmt/core.h>

#include <iostream>

#include "base/io/folders.h"
#include "placard/calibrate.h"
#include "placard/compare.h"
#include "placard/files.h"
#include "tests/faults/faults.h"

namespace placard::test {
namespace {

/// Returns what a calibrated profile says of the pictures if it passes them, and otherwise nothing.
std::optional<std::string> excuse_for(const Suite& suite, const std::vector<Image>& pictures) {
  const Calibration calibration =
      calibrate(suite, [&](const SuiteScene& entry) { return pictures[&entry - suite.scenes.data()]; },
                {.diagnose = false});
  return calibration.results.ok() ? std::optional(calibration.findings.back()) : std::nullopt;
}

bool print_what_slips_through() {
  constexpr std::size_t kMostMissed = 5;
  Profile profile = load_profile();
  profile.pipeline = {.samples = 4, .anisotropy = 16, .mips = MipSource::kGenerated};
  const Suite suite = load_suite();
  const auto device = gpu::open_gl();
  const auto fails = [&](const SuiteScene& entry, const Fault& fault) {
    const Image picture = draw_with_fault(*device, entry.scene, fault, profile.pipeline);
    return !compare(entry.scene, picture, {.profile = profile, .diagnose = false}).passed;
  };
  for (const SuiteScene& entry : suite.scenes) {
    if (fails(entry, {"", "", "", [](Victim&) {}}))
      throw std::runtime_error(device->name() + " fails " + entry.name + " with no fault");
  }
  std::size_t missed = 0;
  for (const Fault& fault : faults()) {
    const auto catches = [&](bool is_aimed) {
      return std::any_of(suite.scenes.begin(), suite.scenes.end(), [&](const SuiteScene& entry) {
        return (entry.name == fault.scene) == is_aimed && fails(entry, fault);
      });
    };
    if (catches(true) || catches(false)) continue;
    fmt::print("Missed: {}\n", fault.name);
    ++missed;
  }
  fmt::print("Of {} faults, the suite catches {} with 4 samples, generated mips and anisotropy 16, on {}.\n",
             faults().size(), faults().size() - missed, device->name());
  return missed <= kMostMissed;
}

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
  std::size_t hidden = 0;
  for (const Fault& fault : faults()) {
    io::make_folder(folder / fault.name);
    std::string row;
    std::vector<Image> pictures;
    for (std::size_t k = 0; k < suite.scenes.size(); ++k) {
      const SuiteScene& entry = suite.scenes[k];
      const Image& picture = pictures.emplace_back(draw_with_fault(*device, entry.scene, fault));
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
    if (const auto excuse = excuse_for(suite, pictures)) {
      fmt::print("    Calibration passes it: {}\n", *excuse);
      hidden += excuse->find("a fault if you did not mean it") == std::string::npos ? 1 : 0;
    }
    std::fflush(stdout);
    caught += failed > 0 ? 1 : 0;
    caught_by_spec += wrong > 0 ? 1 : 0;
  }
  fmt::print("\nOf {} faults, the suite catches {} under desktop and {} under spec.\n", faults().size(),
             caught, caught_by_spec);
  fmt::print("Calibration hides {}.\n", hidden);
  return caught == faults().size() && hidden == 0;
}

}  // namespace
}  // namespace placard::test

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("usage: placard-faults FOLDER|--shipped");
  if (argv[1] == std::string_view("--shipped")) return placard::test::print_what_slips_through() ? 0 : 1;
  return placard::test::print_matrix(argv[1]) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "placard-faults: " << error.what() << "\n";
  return 2;
}
