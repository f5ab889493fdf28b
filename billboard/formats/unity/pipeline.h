#pragma once

#include <filesystem>

namespace placard::unity {

enum class RenderPipeline { kBuiltIn, kUniversal, kHighDefinition };

/// Finds the render pipeline of the project whose Assets folder holds this path. Outside a project it is the
/// built-in one.
RenderPipeline pipeline_for(const std::filesystem::path& path);

}  // namespace placard::unity
