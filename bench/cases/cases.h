#pragma once

#include <benchmark/benchmark.h>

#include <filesystem>

#include "placard/timing.h"

namespace placard::cases {

inline constexpr double kSeconds = 1;

using Timer = std::function<FrameTimes(const Scene&, benchmark::State&)>;
using Change = std::function<void(Scene&)>;

/// One iteration is a pass over the scene's cameras, and its time is their median frame's.
void add(const std::string& name, const std::filesystem::path& path, const Timer& timer,
         const Change& change = {});

Timer placard_timer(const RenderOptions& options = {});
Timer peer_timer(const BackendOptions& backend = {});

/// Adds NAME/placard, and then the same scene on each peer.
void add_beside_peers(const std::string& name, const std::filesystem::path& folder, const Timer& own);

// Each takes the folder that `placard-scenes` wrote the set of that name into.
void add_workloads(const std::filesystem::path& folder);
void add_breadth(const std::filesystem::path& folder);
void add_jobs(const std::filesystem::path& folder);

}  // namespace placard::cases
