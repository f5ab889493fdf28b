#include "placard/conform.h"

#include <map>

#include <fmt/format.h>

#include "golden/conform/known_failures.h"
#include "golden/conform/suite_file.h"
#include "placard/error.h"

namespace placard {
namespace {

using Status = SceneResult::Status;

std::vector<std::string> unclaimed_features(const Scene& scene, const Profile& profile) {
  std::vector<std::string> features = features_of(scene);
  std::erase_if(features, [&](const std::string& feature) {
    return !profile.features || profile.features->contains(feature);
  });
  return features;
}

SceneResult judge(const Suite& suite, const SuiteScene& entry, const std::string& device,
                  const std::function<Image(const SuiteScene&)>& draw, const ConformOptions& options) {
  SceneResult result{entry.name, entry.rule};
  try {
    golden::checked_golden(suite, entry, options.threads);
    if (const auto unclaimed = unclaimed_features(entry.scene, options.profile); !unclaimed.empty())
      return {entry.name, entry.rule, Status::kNotClaimed,
              fmt::format("needs {}", fmt::join(unclaimed, ", "))};
    result.picture = draw(entry);
    result.verdict =
        compare(entry.scene, result.picture, {.profile = options.profile, .threads = options.threads});
    result.status = result.verdict->passed ? Status::kPassed : Status::kFailed;
    golden::apply_known_failures(entry, device, options, result);
  } catch (const InputError& error) {
    result.status = Status::kError;
    result.remark = error.what();
  }
  return result;
}

}  // namespace

bool Results::ok() const {
  return std::any_of(scenes.begin(), scenes.end(),
                     [](const SceneResult& scene) { return scene.status == Status::kPassed; }) &&
         std::none_of(scenes.begin(), scenes.end(), std::mem_fn(&SceneResult::needs_attention));
}

Results conform(const Suite& suite, const std::string& device,
                const std::function<Image(const SuiteScene&)>& draw, const ConformOptions& options) {
  Results results{device, options.profile.name};
  for (const SuiteScene& entry : suite.scenes) {
    const SceneResult& result = results.scenes.emplace_back(judge(suite, entry, device, draw, options));
    if (options.on_result) options.on_result(result);
  }
  return results;
}

Results conform(const Suite& suite, BackendOptions backend, const ConformOptions& options) {
  std::vector<Scene> claimed;
  std::map<std::string, std::size_t> places;
  for (const SuiteScene& entry : suite.scenes) {
    if (!unclaimed_features(entry.scene, options.profile).empty()) continue;
    places[entry.name] = claimed.size();
    claimed.push_back(entry.scene);
  }
  backend.conventions = options.profile.conventions;
  BackendPictures drawn = draw_on_backend(claimed, backend);
  return conform(
      suite, drawn.device,
      [&](const SuiteScene& entry) { return std::move(drawn.pictures[places.at(entry.name)]); }, options);
}

}  // namespace placard
