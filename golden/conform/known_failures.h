#pragma once

#include "placard/conform.h"

namespace placard::golden {

/// Gives a scene that has been judged its status under the entry that lists it for this device, if any does.
void apply_known_failures(const SuiteScene& entry, const std::string& device, const ConformOptions& options,
                          SceneResult& result);

}  // namespace placard::golden
