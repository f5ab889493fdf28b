#pragma once

#include <filesystem>
#include <optional>

namespace placard::base {

/// The tightest CPU quota of the process's control group and those above it, rounded up. `root` holds proc/
/// and sys/.
std::optional<int> cpu_quota(const std::filesystem::path& root = "/");

}  // namespace placard::base
