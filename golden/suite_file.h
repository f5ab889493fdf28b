#pragma once

#include "placard/suite.h"

namespace placard::golden {

/// Writes suite.json.
void save_index(const std::vector<SuiteScene>& scenes, const std::filesystem::path& folder);

/// Placard's picture of the first frame.
Image draw_golden(const Scene& scene);

/// Throws InputError unless the golden is there, has its hash, and is what Placard draws.
Image checked_golden(const Suite& suite, const SuiteScene& scene);

}  // namespace placard::golden
