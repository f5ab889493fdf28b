#pragma once

#include <string_view>
#include <vector>

namespace placard::golden {

/// All that `features_of` can give.
std::vector<std::string_view> feature_names();

}  // namespace placard::golden
