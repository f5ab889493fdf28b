#include <fstream>

#include "bench/cases/cases.h"
#include "bench/workloads/scenes.h"

namespace placard::cases {

void add_hunt(const std::filesystem::path& folder) {
  // There are hundreds of scenes, so each gets little time.
  constexpr double kHuntSeconds = 0.05;
  const std::filesystem::path index_path = folder / scenes::kHuntIndex;
  std::ifstream index(index_path);
  if (!index)
    throw std::runtime_error(index_path.string() + " cannot be read: `placard-scenes hunt` writes it");
  std::string name;
  std::string description;
  while (std::getline(index >> name >> std::ws, description)) {
    const std::filesystem::path path = folder / (name + ".json");
    add(name + "/placard", path, [description](const Scene& scene, benchmark::State& state) {
      FrameTimes times = placard_timer({}, kHuntSeconds)(scene, state);
      state.SetLabel(description);
      return times;
    });
    add(name + "/llvmpipe", path, peer_timer({Backend::kGl}, kHuntSeconds));
  }
}

}  // namespace placard::cases
