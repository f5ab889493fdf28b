#pragma once

#include "base/io/outputs.h"
#include "placard/suite.h"

namespace placard::golden {

/// Reads suite.json, and none of the scenes that it lists.
std::vector<SuiteScene> read_index(const std::filesystem::path& folder);
/// Writes suite.json.
void write_index(io::Outputs& outputs, const std::filesystem::path& folder,
                 const std::vector<SuiteScene>& scenes);

/// Placard's picture of the first frame.
Image draw_golden(const Scene& scene, std::optional<int> threads = {});

/// Throws InputError unless the golden is there, has its hash, and is what Placard draws.
Image checked_golden(const Suite& suite, const SuiteScene& scene, std::optional<int> threads = {});

}  // namespace placard::golden
