#pragma once

#include "golden/judge/diagnosis/inquiry.h"

namespace placard::diagnosis {

/// The simplest hypotheses that explain a failure, from the likeliest. Each starts with `given`, and adds one
/// cause, two, or several settings.
std::vector<Hypothesis> explanations(const Inquiry& inquiry, const Hypothesis& given,
                                     const base::Workers& workers);

/// Leaves out each supposition that the failure is explained without.
Hypothesis needed_part(const Inquiry& inquiry, Hypothesis hypothesis);

}  // namespace placard::diagnosis
