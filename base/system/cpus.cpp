#include "base/system/cpus.h"
#include "placard/process.h"

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>
#include <thread>

namespace placard::base {
namespace {

namespace fs = std::filesystem;

/// No limit is written as "max" in version 2 of control groups, and as -1 in version 1.
std::optional<int> quota_in(const fs::path& group) {
  double quota = 0;
  double period = 0;
  std::ifstream(group / "cpu.max") >> quota >> period;
  std::ifstream(group / "cpu.cfs_quota_us") >> quota;
  std::ifstream(group / "cpu.cfs_period_us") >> period;
  return quota > 0 && period > 0 ? std::optional(static_cast<int>(std::ceil(quota / period))) : std::nullopt;
}

}  // namespace

std::optional<int> cpu_quota(const fs::path& root) {
  std::optional<int> tightest;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string number, controllers, name; std::getline(groups, number, ':') &&
                                              std::getline(groups, controllers, ':') &&
                                              std::getline(groups, name);) {
    if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;
    // A container may have its own group mounted as the top one, so each level is tried.
    for (fs::path group = fs::path(name).relative_path();; group = group.parent_path()) {
      if (const auto quota = quota_in(root / "sys/fs/cgroup" / (controllers.empty() ? "" : "cpu") / group))
        tightest = std::min(*quota, tightest.value_or(*quota));
      if (group.empty()) break;
    }
  }
  return tightest;
}

}  // namespace placard::base

int placard::default_thread_count() {
  cpu_set_t allowed;
  const int cpus = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                       ? CPU_COUNT(&allowed)
                       : static_cast<int>(std::thread::hardware_concurrency());
  return std::max(1, std::min(cpus, base::cpu_quota().value_or(cpus)));
}
