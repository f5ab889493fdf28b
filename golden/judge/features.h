#pragma once

#include "placard/profile.h"

namespace placard::golden {

/// Those that `features_of` can give, and that a profile of this edition knows.
std::vector<std::string_view> feature_names(int edition = kLatestEdition);

/// What a profile must claim for this scene, and does not.
std::vector<std::string> unclaimed_features(const Scene& scene, const Profile& profile);

}  // namespace placard::golden
