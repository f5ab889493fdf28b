#pragma once

#include <functional>
#include <string>

namespace placard {

/// Told how far a long job has come, from 0 to 1. It may be called from several threads at once.
using Progress = std::function<void(const std::string& step, double share_done)>;

}  // namespace placard
