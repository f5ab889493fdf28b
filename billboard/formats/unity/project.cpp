#include "billboard/formats/unity/project.h"

#include <fstream>
#include <iomanip>

#include "base/io/bytes.h"
#include "base/io/confinement.h"
#include "base/io/read_log.h"

namespace placard::unity {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> search(const std::string& guid, const fs::path& folder) {
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error);
       !error && entry != end(entry); entry.increment(error)) {
    if (entry->path().extension() != ".meta") continue;
    const fs::path file = fs::path(entry->path()).replace_extension();
    if (guid_of(file) != guid) continue;
    io::ReadLog::note(entry->path());
    return file;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> guid_of(const fs::path& file) {
  // The guid is on a .meta file's second line. A project has too many of these files to parse each whole.
  constexpr int kMostWords = 8;
  const fs::path path = fs::path(file).concat(".meta");
  if (!io::may_read(path)) return std::nullopt;
  std::ifstream meta(path);
  std::string word;
  for (int k = 0; k < kMostWords && meta >> std::setw(64) >> word; ++k) {
    if (word == "guid:" && meta >> std::setw(64) >> word) return lower_case(word);
  }
  return std::nullopt;
}

std::optional<fs::path> find_by_guid(const std::string& guid, const fs::path& start) {
  const fs::path own_folder = fs::absolute(start).lexically_normal().parent_path();
  for (fs::path folder = own_folder; folder.has_relative_path(); folder = folder.parent_path()) {
    if (folder != own_folder && lower_case(folder.filename().string()) != "assets") continue;
    if (!io::may_read(folder)) break;
    if (auto file = search(guid, folder)) return file;
  }
  return std::nullopt;
}

}  // namespace placard::unity
