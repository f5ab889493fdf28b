#pragma once

#include <fmt/core.h>

#include "golden/judge/features.h"
#include "placard/suite.h"

namespace placard::golden {

/// The features, or else the edition, that a profile lacks for one of a suite's scenes. With none, it claims
/// the scene.
inline std::vector<std::string> unmet_needs(const SuiteScene& entry, const Profile& profile) {
  std::vector<std::string> needs = unclaimed_features(entry.scene, profile);
  if (needs.empty() && entry.edition > profile.edition)
    needs.push_back(fmt::format("edition {}", entry.edition));
  return needs;
}

}  // namespace placard::golden
