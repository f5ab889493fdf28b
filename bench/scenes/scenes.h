#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string_view>

// Each writes ordinary scene files, with art that it paints itself.

namespace placard::scenes {

inline constexpr std::array<std::string_view, 6> kWorkloads{"closeup", "forest",  "aerial",
                                                            "meadow",  "markers", "smoke"};

inline constexpr std::array<std::string_view, 6> kShadedWorkloads{"lit",     "lit_close", "faded",
                                                                  "terrain", "grove",     "landscape"};

/// Writes NAME.json for each of both lists: 1920x1080, with 24 frames of a moving camera.
void write_workloads(const std::filesystem::path& folder, std::uint64_t seed);

/// Writes demo.json, a lit forest around a lake, and the tree meshes that its billboards are to be baked
/// from.
void write_demo(const std::filesystem::path& folder, std::uint64_t seed);

/// Writes the textures of the golden suite.
void write_suite_art(const std::filesystem::path& folder, std::uint64_t seed);

}  // namespace placard::scenes
