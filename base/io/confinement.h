#pragma once

#include "placard/limits.h"

// Limits hold for a whole thread, so that no reader, however deep in another library's callback, can miss
// them.

namespace placard::io {

/// While it lasts, this thread's readers keep within the limits.
class Confinement {
 public:
  explicit Confinement(const Limits& limits);
  ~Confinement();
  Confinement(const Confinement&) = delete;
  Confinement& operator=(const Confinement&) = delete;
};

/// False for what lies outside the folder, whether or not it exists, and for pipes and devices.
bool may_read(const std::filesystem::path& path);
/// The path to open for it. Throws InputError unless `may_read`.
std::filesystem::path path_to_read(const std::filesystem::path& path);

bool has_budget();
/// What is left of the budget, in bytes.
double unspent();
/// Call it before taking memory for `what`. Nothing is given back, so the total is a bound on the peak.
/// It is also where loading stops, if it has been asked to.
void spend(double bytes, std::string_view what);

}  // namespace placard::io
