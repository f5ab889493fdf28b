#include "billboard/formats/unity/pipeline.h"

#include "base/io/bytes.h"
#include "base/io/find_file.h"
#include "billboard/formats/unity/project.h"
#include "placard/outputs.h"

namespace placard::unity {
namespace {

namespace fs = std::filesystem;

/// Empty if there is no such file.
std::string text_of(const fs::path& path) {
  constexpr std::size_t kMostBytes = std::size_t{64} << 20;
  return io::is_readable_file(path) ? in_file(path, [&] { return io::read_file(path, kMostBytes); }) : "";
}

/// The guid of the first pipeline asset that these settings assign.
std::optional<std::string> assigned_pipeline(std::string_view settings) {
  constexpr std::string_view kReference = "ustomRenderPipeline: {fileID: 11400000, guid: ";
  const std::size_t at = settings.find(kReference);
  if (at == std::string_view::npos) return std::nullopt;
  return std::string(settings.substr(at + kReference.size(), 32));
}

RenderPipeline pipeline_of_project(const fs::path& project) {
  // A quality level's own pipeline overrides the default one.
  const std::string settings = text_of(project / "ProjectSettings/QualitySettings.asset") +
                               text_of(project / "ProjectSettings/GraphicsSettings.asset");
  const auto guid = assigned_pipeline(settings);
  if (!guid && io::contains(settings, "m_CustomRenderPipeline: {fileID: 0}")) return RenderPipeline::kBuiltIn;

  // An asset's script says which pipeline it is for. Where it cannot be found, the installed packages do.
  const auto asset = guid ? find_by_guid(*guid, project / "Assets/") : std::nullopt;
  const std::string script = asset ? text_of(*asset) : "";
  if (io::contains(script, "bf2edee5c58d82540a51f03df9d42094")) return RenderPipeline::kUniversal;
  if (io::contains(script, "0cf1dab834d4ec34195b920ea7bbf9ec")) return RenderPipeline::kHighDefinition;
  const std::string packages = text_of(project / "Packages/manifest.json");
  if (io::contains(packages, "\"com.unity.render-pipelines.universal\"")) return RenderPipeline::kUniversal;
  return io::contains(packages, "\"com.unity.render-pipelines.high-definition\"")
             ? RenderPipeline::kHighDefinition
             : RenderPipeline::kBuiltIn;
}

}  // namespace

RenderPipeline pipeline_for(const fs::path& path) {
  for (fs::path folder = real_path(path).parent_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    const fs::path project = folder.parent_path();
    std::error_code ignored;
    if (lower_case(folder.filename().string()) == "assets" &&
        (fs::exists(project / "ProjectSettings", ignored) || fs::exists(project / "Packages", ignored)))
      return pipeline_of_project(project);
  }
  return RenderPipeline::kBuiltIn;
}

}  // namespace placard::unity
