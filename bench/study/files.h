#pragma once

#include "base/io/outputs.h"
#include "placard/savings.h"

// `save_report` in two steps, so that a job can refuse before its work.

namespace placard::study {

void claim_report(io::Outputs& outputs, const std::filesystem::path& folder);
void write_report(io::Outputs& outputs, const std::filesystem::path& folder, const Savings& savings);

}  // namespace placard::study
