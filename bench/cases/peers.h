#pragma once

#include <array>

#include "placard/backend.h"

namespace placard {

/// The software drivers that Placard is timed against. Mesa's Vulkan device goes by its OpenGL name.
inline const std::array<std::pair<std::string, BackendOptions>, 3> kPeers{
    {{"llvmpipe", {Backend::kGl}},
     {"lavapipe", {Backend::kVulkan, "llvmpipe"}},
     {"SwiftShader", {Backend::kVulkan, "SwiftShader"}}}};

}  // namespace placard
