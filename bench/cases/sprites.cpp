#include <set>

#include "bench/cases/cases.h"
#include "placard/process.h"

namespace placard::cases {

void add_sprites(const std::filesystem::path& folder) {
  constexpr double kSpriteSeconds = 0.4;
  const int threads = default_thread_count();
  const std::set<std::filesystem::path> paths(std::filesystem::directory_iterator(folder), {});
  for (const std::filesystem::path& path : paths) {
    if (path.extension() != ".json") continue;
    const std::string name = path.stem().string();
    add(name + "/placard", path, placard_timer({}, kSpriteSeconds));
    add(name + "/llvmpipe", path, peer_timer({Backend::kGl}, kSpriteSeconds));
    const bool on_whole_pixels =
        (name.starts_with("pins") || name.starts_with("dots")) && name.find("_between") == std::string::npos;
    if (!on_whole_pixels) continue;
    add(name + "/pixman", path, pixman_timer(1, {1}, kSpriteSeconds));
    // Narrow bands stay in the cache, but cut more sprites in two.
    add(name + "/pixman_bands", path,
        pixman_timer(threads, {threads, 4 * threads, 16 * threads}, kSpriteSeconds));
  }
}

}  // namespace placard::cases
