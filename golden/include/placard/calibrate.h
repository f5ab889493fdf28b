#pragma once

#include "placard/conform.h"

namespace placard {

struct Calibration {
  Profile profile;
  std::vector<std::string> findings{};  ///< What was found, a sentence for each.
  Results results{};                    ///< The pictures, judged under the profile.
};

struct CalibrateOptions {
  std::string name = "engine";
  /// No others are claimed, whatever pictures there are.
  std::optional<std::set<std::string>> features{};
  std::optional<int> threads{};
  bool diagnose = true;  ///< Whether to seek the causes of the failures that are left.
};

/// Finds the narrowest profile that explains an engine's pictures. `draw` returns nothing for a scene that
/// the engine cannot express, and the profile claims the features of the others. A setting is adopted only if
/// the scenes that isolate it call for it, so a fault is left to fail.
Calibration calibrate(const Suite& suite, const std::function<std::optional<Image>(const SuiteScene&)>& draw,
                      const CalibrateOptions& options = {});

}  // namespace placard
