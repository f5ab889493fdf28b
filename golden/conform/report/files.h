#pragma once

#include "base/io/outputs.h"
#include "placard/conform.h"

// `save_report` in two steps, for a job that has other outputs or must refuse before its work.

namespace placard::golden {

void claim_report(io::Outputs& outputs, const std::filesystem::path& folder);
void write_report(io::Outputs& outputs, const std::filesystem::path& folder, const Results& results);

}  // namespace placard::golden
