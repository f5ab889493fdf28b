#include "base/io/confinement.h"

#include <algorithm>

#include "base/checks.h"
#include "base/io/bytes.h"

namespace placard::io {
namespace {

namespace fs = std::filesystem;

struct Bounds {
  std::optional<fs::path> folder;
  std::optional<double> budget;
  std::stop_token stop;
  double spent = 0;
};

thread_local Bounds bounds;

/// Returns the path with its links followed. ".." is taken first, so that a path cannot ask whether a folder
/// outside exists.
std::optional<fs::path> inside_folder(const fs::path& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(fs::absolute(path, error).lexically_normal(), error);
  if (error || !lies_in(real, *bounds.folder)) return std::nullopt;
  // A link that remains is dangling. It is refused like one that leads outside, so that it reveals nothing.
  const fs::file_status status = fs::symlink_status(real, error);
  return fs::is_other(status) || fs::is_symlink(status) ? std::nullopt : std::optional(real);
}

}  // namespace

Confinement::Confinement(const Limits& limits) {
  Bounds wanted{{}, limits.bytes, limits.stop};
  if (limits.folder) {
    std::error_code error;
    wanted.folder = fs::canonical(*limits.folder, error);
    if (!fs::is_directory(*wanted.folder, error))
      refuse_file(*limits.folder, "is not a folder, so a scene cannot be confined to it");
  }
  bounds = std::move(wanted);
}

Confinement::~Confinement() { bounds = {}; }

bool may_read(const fs::path& path) { return !bounds.folder || inside_folder(path); }

fs::path path_to_read(const fs::path& path) {
  if (!bounds.folder) return path;
  if (auto real = inside_folder(path)) return *real;
  throw InputError("is not a plain file inside the folder that the scene is confined to");
}

bool has_budget() { return bounds.budget.has_value(); }

double unspent() { return bounds.budget.value() - bounds.spent; }

void spend(double bytes, std::string_view what) {
  if (bounds.stop.stop_requested()) throw Cancelled();
  if (!bounds.budget || (bounds.spent += bytes) <= *bounds.budget) return;
  constexpr double kMebibyte = 1 << 20;
  throw InputError(fmt::format("{} would take the scene to {:.1f} MiB, past its memory budget of {:.1f} MiB",
                               what, bounds.spent / kMebibyte, *bounds.budget / kMebibyte));
}

}  // namespace placard::io
