#include "base/io/find_file.h"

#include <vector>

#include "base/io/confinement.h"
#include "base/text.h"

namespace placard::io {
namespace {

namespace fs = std::filesystem;

/// `folder / relative`, where each part may differ in letter case if only one entry fits it.
std::optional<fs::path> in_any_case(fs::path folder, const fs::path& relative) {
  for (const fs::path& part : relative) {
    std::error_code error;
    std::vector<fs::path> fits{part};
    if (!fs::exists(folder / part, error) && may_read(folder / ".")) {
      fits.clear();
      for (fs::directory_iterator entry(folder / ".", error); !error && entry != end(entry);
           entry.increment(error)) {
        const fs::path name = entry->path().filename();
        if (folded(name.string()) == folded(part.string())) fits.push_back(name);
      }
    }
    if (fits.size() != 1 || !may_read(folder / fits[0])) return std::nullopt;
    folder /= fits[0];
  }
  return is_readable_file(folder) ? std::optional(folder) : std::nullopt;
}

}  // namespace

bool is_readable_file(const fs::path& path) {
  std::error_code ignored;
  return may_read(path) && fs::is_regular_file(path, ignored);
}

std::optional<fs::path> find_referenced_file(const fs::path& folder, const std::string& written) {
  constexpr std::size_t kMostParts = 8;
  const fs::path path = with_slashes(written);
  for (const fs::path& place : {folder / path, folder / path.filename()}) {
    if (is_readable_file(place)) return place;
  }
  std::vector<fs::path> endings{path.filename()};
  for (fs::path rest = path.parent_path(); rest.has_filename() && endings.size() < kMostParts;
       rest = rest.parent_path())
    endings.insert(endings.begin(), rest.filename() / endings[0]);
  endings.push_back("textures" / path.filename());
  for (const fs::path& ending : endings) {
    if (auto found = in_any_case(folder, ending)) return found;
    // A bare name in the folder above is as likely to be some other model's.
    if (auto found = ending.has_parent_path() ? in_any_case(folder, ".." / ending) : std::nullopt)
      return found;
  }
  return std::nullopt;
}

}  // namespace placard::io
