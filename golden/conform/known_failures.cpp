#include "golden/conform/known_failures.h"

#include <algorithm>
#include <cctype>

#include "base/io/json_node.h"
#include "placard/files.h"

namespace placard {
namespace {

std::string as_file_name(std::string_view text) {
  std::string name = lower_case(text);
  std::replace_if(
      name.begin(), name.end(), [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0 && c != '-'; },
      '_');
  return name.empty() ? "any" : name;
}

/// The offending pixels that did not offend in the pinned picture, or that are now more than a level from it.
std::uint64_t count_new_offenders(const Scene& scene, const SceneResult& result,
                                  const ConformOptions& options) {
  const Image pinned = load_intact_image(result.pin);
  if (pinned == result.picture) return 0;
  const Verdict then = in_file(result.pin, [&] {
    return compare(scene, pinned,
                   {.profile = options.profile, .threads = options.threads, .diagnose = false});
  });
  const bool has_alpha = !options.profile.conventions.ignore_alpha;
  std::uint64_t count = 0;
  for (std::size_t k = 0; k < pinned.pixels().size(); ++k) {
    if (result.verdict->offenders.pixels()[k].a == 0) continue;
    const Color a = pinned.pixels()[k];
    const Color b = result.picture.pixels()[k];
    const int apart = std::max(
        {std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b), has_alpha ? std::abs(a.a - b.a) : 0});
    count += then.passed || then.offenders.pixels()[k].a == 0 || apart > 1 ? 1 : 0;
  }
  return count;
}

}  // namespace

std::vector<KnownFailure> load_known_failures(const std::filesystem::path& path) {
  return in_file(path, [&] {
    const nlohmann::json json = io::read_json(path);
    const io::JsonNode root(json);
    io::check_version(root);
    root.allow_keys({"version", "known_failures"});
    const io::JsonNode list = root["known_failures"];
    std::vector<KnownFailure> failures;
    for (std::size_t k = 0; k < list.size(); ++k) {
      const io::JsonNode entry = list.item(k);
      entry.allow_keys({"device", "scene", "reason"});
      const std::string& device = entry["device"].text();
      const std::string& scene = entry["scene"].text();
      failures.push_back({device, scene, entry.find("reason") ? entry["reason"].text() : "",
                          path.parent_path() / (path.stem().string() + "_pins") / as_file_name(device) /
                              (as_file_name(scene) + ".png")});
    }
    return failures;
  });
}

void golden::apply_known_failures(const SuiteScene& entry, const std::string& device,
                                  const ConformOptions& options, SceneResult& result) {
  using Status = SceneResult::Status;
  const auto known = std::find_if(
      options.known_failures.rbegin(), options.known_failures.rend(), [&](const KnownFailure& listed) {
        return lower_case(listed.scene) == lower_case(entry.name) && io::contains(device, listed.device);
      });
  if (known == options.known_failures.rend()) return;
  result.remark = known->reason;
  result.status = result.verdict->passed ? Status::kUnexpectedPass : Status::kKnownFailure;
  if (result.verdict->passed) return;
  result.pin = known->pin;
  std::error_code ignored;
  result.is_pinned = options.repins || std::filesystem::exists(result.pin, ignored);
  if (options.repins || !result.is_pinned) return;
  if (const std::uint64_t count = count_new_offenders(entry.scene, result, options); count > 0) {
    result.status = Status::kFailed;
    result.remark =
        fmt::format("a known failure, but {} pixels fail otherwise than in {}", count, result.pin.string());
  }
}

}  // namespace placard
