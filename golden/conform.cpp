#include "placard/conform.h"

#include <fmt/format.h>

#include "billboard/io/json_node.h"
#include "golden/suite_file.h"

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

SceneResult judge(const Suite& suite, const SuiteScene& entry,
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
  } catch (const InputError& error) {
    result.remark = error.what();
  }
  return result;
}

}  // namespace

std::vector<KnownFailure> load_known_failures(const std::filesystem::path& path) {
  return io::in_file(path, [&] {
    const nlohmann::json json = io::read_json(path);
    const io::JsonNode root(json);
    io::check_version(root);
    root.allow_keys({"version", "known_failures"});
    const io::JsonNode list = root["known_failures"];
    std::vector<KnownFailure> failures;
    for (std::size_t k = 0; k < list.size(); ++k) {
      const io::JsonNode entry = list.item(k);
      entry.allow_keys({"device", "scene", "reason"});
      failures.push_back({entry["device"].text(), entry["scene"].text(),
                          entry.find("reason") ? entry["reason"].text() : ""});
    }
    return failures;
  });
}

bool Results::ok() const {
  return std::any_of(scenes.begin(), scenes.end(),
                     [](const SceneResult& scene) { return scene.status == Status::kPassed; }) &&
         std::none_of(scenes.begin(), scenes.end(), std::mem_fn(&SceneResult::needs_attention));
}

Results conform(const Suite& suite, const std::string& device,
                const std::function<Image(const SuiteScene&)>& draw, const ConformOptions& options) {
  Results results{device, options.profile.name};
  for (const SuiteScene& entry : suite.scenes) {
    SceneResult& result = results.scenes.emplace_back(judge(suite, entry, draw, options));
    for (const KnownFailure& known : options.known_failures) {
      if (!result.verdict || io::lower_case(known.scene) != io::lower_case(entry.name) ||
          !io::contains(device, known.device))
        continue;
      result.status = result.verdict->passed ? Status::kUnexpectedPass : Status::kKnownFailure;
      result.remark = known.reason;
    }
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
