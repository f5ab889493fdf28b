#include "placard/conform.h"

#include <map>

#include <fmt/format.h>

#include "golden/conform/claims.h"
#include "golden/conform/known_failures.h"
#include "golden/conform/suite_file.h"
#include "golden/judge/diagnosis/diagnose.h"
#include "golden/judge/features.h"
#include "placard/error.h"

namespace placard {
namespace {

using golden::unmet_needs;
using Status = SceneResult::Status;

SceneResult judge(const Suite& suite, const SuiteScene& entry, const std::string& device,
                  const std::function<Image(const SuiteScene&)>& draw, const ConformOptions& options) {
  SceneResult result{entry.name, entry.rule};
  try {
    golden::checked_golden(suite, entry, options.threads);
    const auto not_claimed = [&](const std::vector<std::string>& needs) {
      return SceneResult{entry.name, entry.rule, Status::kNotClaimed,
                         fmt::format("needs {}", fmt::join(needs, ", "))};
    };
    if (const auto needs = unmet_needs(entry, options.profile); !needs.empty()) return not_claimed(needs);
    try {
      result.picture = draw(entry);
    } catch (const InputError&) {
      // An engine of the first edition need not draw a scene of a facing that it does not claim.
      Profile by_name = options.profile;
      by_name.any_facing = by_name.edition > 1;
      if (const auto needs = unmet_needs(entry, by_name); !needs.empty()) return not_claimed(needs);
      throw;
    }
    result.verdict = compare(entry.scene, result.picture,
                             {.profile = options.profile, .threads = options.threads, .diagnose = false});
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

std::vector<FailureGroup> Results::failure_groups() const {
  std::vector<FailureGroup> groups;
  for (const SceneResult& scene : scenes) {
    if (scene.status != Status::kFailed) continue;
    auto group = std::find_if(groups.begin(), groups.end(),
                              [&](const FailureGroup& each) { return each.causes == scene.verdict->causes; });
    if (group == groups.end()) group = groups.insert(group, {scene.verdict->causes, {}});
    group->scenes.push_back(scene.name);
  }
  std::stable_sort(groups.begin(), groups.end(), [](const FailureGroup& a, const FailureGroup& b) {
    return std::pair(!a.causes.empty(), a.scenes.size()) > std::pair(!b.causes.empty(), b.scenes.size());
  });
  return groups;
}

Results conform(const Suite& suite, const std::string& device,
                const std::function<Image(const SuiteScene&)>& draw, const ConformOptions& options) {
  Results results{device, options.profile.name};
  for (const SuiteScene& entry : suite.scenes) {
    const SceneResult& result = results.scenes.emplace_back(judge(suite, entry, device, draw, options));
    if (options.on_result) options.on_result(result);
  }
  std::vector<diagnosis::Case> cases;
  for (std::size_t k = 0; k < suite.scenes.size() && options.diagnose; ++k) {
    SceneResult& result = results.scenes[k];
    // A known failure has its reason already.
    if (result.verdict && result.status != Status::kKnownFailure)
      cases.push_back({suite.scenes[k].scene, result.picture, *result.verdict});
  }
  diagnosis::diagnose_together(cases, {.profile = options.profile, .threads = options.threads});
  return results;
}

Results conform(const Suite& suite, BackendOptions backend, const ConformOptions& options) {
  ConformOptions own = options;
  Profile& profile = own.profile;
  profile.edition = kLatestEdition;
  if (!traits_of(backend.backend).draws_meshes) {
    const std::vector<std::string_view> all = golden::feature_names();
    if (!profile.features) profile.features.emplace(all.begin(), all.end());
    profile.features->erase("mesh");
  }
  std::vector<Scene> claimed;
  std::map<std::string, std::size_t> places;
  for (const SuiteScene& entry : suite.scenes) {
    if (!unmet_needs(entry, profile).empty()) continue;
    places[entry.name] = claimed.size();
    claimed.push_back(entry.scene);
  }
  backend.conventions = profile.conventions;
  backend.pipeline = profile.pipeline;
  BackendPictures drawn = draw_on_backend(claimed, backend);
  return conform(
      suite, drawn.device,
      [&](const SuiteScene& entry) { return std::move(drawn.pictures[places.at(entry.name)]); }, own);
}

}  // namespace placard
