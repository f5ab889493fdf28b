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

/// Sets the counter `difference`, which is 0 if a peer's picture of the first frame is Placard's, and 1 if it
/// is as far from that as the bare background is.
void count_difference(const Scene& scene, const Image& picture, benchmark::State& state);

Timer placard_timer(const RenderOptions& options = {}, double seconds = kSeconds);
Timer peer_timer(const BackendOptions& backend = {}, double seconds = kSeconds);
/// Splits the frame into each of these counts of bands, and keeps the fastest. It draws only whole-pixel
/// sprites.
Timer pixman_timer(int threads, const std::vector<int>& band_counts, double seconds);

/// Adds NAME/placard, and then the same scene on each peer.
void add_beside_peers(const std::string& name, const std::filesystem::path& folder, const Timer& own);

// Each takes the folder that `placard-scenes` wrote the set of that name into.
void add_workloads(const std::filesystem::path& folder);
void add_breadth(const std::filesystem::path& folder);
void add_sprites(const std::filesystem::path& folder);
void add_hunt(const std::filesystem::path& folder);
void add_jobs(const std::filesystem::path& folder);

}  // namespace placard::cases
