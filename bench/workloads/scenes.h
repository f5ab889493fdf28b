#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string_view>

#include "placard/asset.h"

// Each writes ordinary scene files, with art that it paints itself.

namespace placard::scenes {

inline constexpr std::array<std::string_view, 6> kWorkloads{"closeup", "forest",  "aerial",
                                                            "meadow",  "markers", "smoke"};

/// Writes NAME.json for each: 1920x1080, with 24 frames of a moving camera.
void write_workloads(const std::filesystem::path& folder, std::uint64_t seed);

inline constexpr std::array<std::string_view, 30> kBreadth{"axial",
                                                           "axial_plane",
                                                           "screen",
                                                           "world",
                                                           "viewpoint",
                                                           "fixed",
                                                           "nearest",
                                                           "bilinear",
                                                           "blend",
                                                           "add",
                                                           "cross_fade",
                                                           "supersample",
                                                           "moving",
                                                           "cutout_32",
                                                           "atlas_4096",
                                                           "256x256",
                                                           "1280x720",
                                                           "3840x2160",
                                                           "lit",
                                                           "lit_close",
                                                           "faded",
                                                           "terrain",
                                                           "grove",
                                                           "landscape",
                                                           "streaks",
                                                           "streaks_256x256",
                                                           "sparse",
                                                           "sparse_srgb",
                                                           "sparse_3840x2160",
                                                           "no_mips"};

/// Writes NAME.json for each, with 4 frames.
void write_breadth(const std::filesystem::path& folder, std::uint64_t seed);

inline constexpr std::array<std::string_view, 9> kSprites{
    "pins_5k",          "pins_50k",     "dots", "dots_add", "pins_5k_between",
    "pins_50k_between", "dots_between", "rain", "lines"};

/// Writes NAME.json for each, and variations such as dots_tints.json. The seed also chooses the sprites'
/// sizes.
void write_sprites(const std::filesystem::path& folder, std::uint64_t seed);

/// Each line has a scene's name, a space and its description.
inline constexpr std::string_view kHuntIndex = "index.txt";

/// Writes 300 random scenes that a user might draw, from hunt_000.json on, and lists them in kHuntIndex.
void write_hunt(const std::filesystem::path& folder, std::uint64_t seed);

inline constexpr std::array kJobSizes{1, 10};

/// Writes the inputs of whole jobs, such as bake_10.obj, at each size.
void write_jobs(const std::filesystem::path& folder, std::uint64_t seed);

Asset birch_asset(int cell_width, int cell_height, std::uint64_t seed);

/// Writes demo.json, a lit forest around a lake, and the tree meshes that its billboards are to be baked
/// from.
void write_demo(const std::filesystem::path& folder, std::uint64_t seed);

/// Writes the textures of the golden suite.
void write_suite_art(const std::filesystem::path& folder, std::uint64_t seed);

}  // namespace placard::scenes
