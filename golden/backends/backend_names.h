#pragma once

#include "billboard/formats/names.h"
#include "placard/backend.h"

namespace placard::golden {

inline const io::Choices<Backend> kBackendWords{
    {"gl", Backend::kGl}, {"vulkan", Backend::kVulkan}, {"webgl", Backend::kWebGl}};

}  // namespace placard::golden
