#pragma once

#include "placard/outputs.h"
#include "placard/suite.h"

namespace placard::golden {

/// Writes suite.json.
void write_index(Outputs& outputs, const std::filesystem::path& folder,
                 const std::vector<SuiteScene>& scenes);

/// Throws InputError unless the golden is there, has its hash, and is what Placard draws.
Image checked_golden(const Suite& suite, const SuiteScene& scene, std::optional<int> threads = {});

}  // namespace placard::golden
