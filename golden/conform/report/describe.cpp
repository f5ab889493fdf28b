// Verdicts, explanations and results in words.

#include <fmt/format.h>

#include <map>
#include <sstream>

#include "base/text.h"
#include "golden/conform/report/status.h"
#include "placard/report.h"

namespace placard {
namespace {

std::string text_of(Color color) {
  return fmt::format("[{}, {}, {}, {}]", color.r, color.g, color.b, color.a);
}

std::string text_of(const AllowedRange& range) {
  const auto channel = [&](std::uint8_t Color::*member) {
    const int low = range.low.*member;
    const int high = range.high.*member;
    return low == high ? fmt::to_string(low) : fmt::format("{}..{}", low, high);
  };
  return fmt::format("[{}, {}, {}, {}]", channel(&Color::r), channel(&Color::g), channel(&Color::b),
                     channel(&Color::a));
}

std::string text_of(const std::vector<AllowedRange>& ranges) {
  std::string text;
  // The samples of an edge can resolve in dozens of ways.
  constexpr std::size_t kMostListed = 6;
  for (const AllowedRange& range : std::span(ranges).first(std::min(ranges.size(), kMostListed)))
    text += (text.empty() ? "" : " or ") + text_of(range);
  if (ranges.size() > kMostListed) text += fmt::format(" or {} more", ranges.size() - kMostListed);
  const bool translucent =
      std::any_of(ranges.begin(), ranges.end(), [](const AllowedRange& range) { return range.high.a < 255; });
  return translucent ? text + ", with colour premultiplied" : text;
}

std::string text_of(const std::array<double, 2>& range, int decimals) {
  const std::string low = fmt::format("{:.{}f}", range[0], decimals);
  const std::string high = fmt::format("{:.{}f}", range[1], decimals);
  return low == high ? low : low + ".." + high;
}

std::string words_of(const std::vector<Cause>& causes, std::string_view separator) {
  std::string text;
  for (const Cause& cause : causes) text.append(text.empty() ? "" : separator).append(cause.text);
  return text;
}

/// Names each cause once, with the number of failures that it has a part in.
std::string causes_of(const Results& results) {
  std::vector<std::pair<Cause, std::size_t>> counts;
  std::size_t unexplained = 0;
  for (const FailureGroup& group : results.failure_groups()) {
    if (group.causes.empty()) unexplained = group.scenes.size();
    for (const Cause& cause : group.causes) {
      auto found =
          std::find_if(counts.begin(), counts.end(), [&](const auto& each) { return each.first == cause; });
      if (found == counts.end()) found = counts.insert(found, {cause, 0});
      found->second += group.scenes.size();
    }
  }
  std::stable_sort(counts.begin(), counts.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  std::string text;
  for (const auto& [cause, count] : counts)
    text += fmt::format("Likely cause, in {} of the failures: {}.\n", count, cause.text);
  return unexplained == 0 ? text
                          : text + fmt::format("No known cause fits {} of the failures.\n", unexplained);
}

std::string claims_of(const Results& results) {
  constexpr std::string_view kStart = "needs ";
  std::map<std::string, int> needs;
  for (const SceneResult& result : results.scenes) {
    if (result.status != SceneResult::Status::kNotClaimed || !result.remark.starts_with(kStart)) continue;
    std::istringstream list(result.remark.substr(kStart.size()));
    for (std::string need; std::getline(list >> std::ws, need, ',');) ++needs[need];
  }
  std::vector<std::string> counts;
  counts.reserve(needs.size());
  for (const auto& [need, count] : needs) counts.push_back(fmt::format("{} ({})", need, count));
  return counts.empty() ? "" : fmt::format("Not claimed: {}.\n", fmt::join(counts, ", "));
}

std::string tightness_of(const Results& results) {
  Tightness sum;
  for (const SceneResult& result : results.scenes) {
    if (!result.verdict) continue;
    const Tightness& own = result.verdict->tightness;
    sum = {sum.covered + own.covered, sum.undecided + own.undecided * static_cast<double>(own.covered),
           sum.mean_range + own.mean_range * static_cast<double>(own.covered)};
  }
  const auto covered = static_cast<double>(sum.covered);
  return sum.covered == 0 ? ""
                          : fmt::format(
                                "Tightness: {:.1f}% of covered pixels are undecided, and the mean range is "
                                "{:.1f} levels.\n",
                                100 * sum.undecided / covered, sum.mean_range / covered);
}

std::string fate_of(const Candidate& candidate) {
  const bool tested = candidate.mode == AlphaMode::kTest;
  if (candidate.fate == Candidate::Fate::kDiscarded)
    return tested ? fmt::format("discarded, as alpha is under the cutoff of {}", candidate.cutoff)
                  : "has no alpha here";
  if (candidate.fate == Candidate::Fate::kShows)
    return tested ? "passes the alpha test" : candidate.mode == AlphaMode::kAdd ? "is added" : "is blended";
  if (candidate.on_an_edge) return "may show, as the pixel is on its edge";
  return tested ? fmt::format("may show, as alpha is close to the cutoff of {}", candidate.cutoff)
                : "may have a little alpha";
}

}  // namespace

std::string describe_grade(const Verdict& verdict) {
  switch (verdict.grade) {
    case Grade::kIdentical:
      return "identical";
    case Grade::kWithinDesktop:
      return "within desktop";
    case Grade::kWithinSpec:
      return "within spec only";
    case Grade::kWithinProfile:
      return fmt::format("within {} only", verdict.profile);
    case Grade::kWrong:
      break;
  }
  return "wrong";
}

std::string describe(const Verdict& verdict) {
  std::string text = fmt::format(
      "{}: {} under the profile {}. {} of {} pixels differ from Placard's, and {} are outside the profile.\n",
      describe_grade(verdict), verdict.passed ? "passed" : "FAILED", verdict.profile, verdict.differing,
      verdict.expected.pixels().size(), verdict.offending);
  if (verdict.textures_from_files)
    text +=
        "It was judged with each texture as an engine gets it from its file, which fits better than "
        "`clean`.\n";
  if (const auto& worst = verdict.worst) {
    if (!verdict.likely_cause.empty()) text += fmt::format("Likely cause: {}.\n", verdict.likely_cause);
    if (verdict.likely_cause.empty() && verdict.is_diagnosed) text += "No known cause fits.\n";
    if (!verdict.alternatives.empty())
      text += fmt::format("These fit as well: {}.\n", words_of(verdict.alternatives, "; or "));
    std::vector<std::string> suspects;
    for (const Suspect& suspect : verdict.suspects) {
      suspects.push_back(
          fmt::format("layers[{}].instances[{}] ({})", suspect.layer, suspect.instance,
                      suspect.pixels > 0 ? fmt::format("{} px", suspect.pixels) : "the nearest"));
    }
    if (!suspects.empty()) text += fmt::format("Billboards involved: {}.\n", fmt::join(suspects, ", "));
    text += fmt::format("Worst pixel: ({}, {}) is {}. Expected is {}, and the profile allows {}.\n", worst->x,
                        worst->y, text_of(worst->actual), text_of(worst->expected), text_of(worst->allowed));
  }
  const Tightness& tightness = verdict.tightness;
  if (tightness.covered == 0)
    return text + "No billboard is in view, so this scene checks only the background.\n";
  return text +
         fmt::format(
             "Tightness: {:.1f}% of covered pixels are undecided, and the mean range is {:.1f} levels.{}\n",
             100 * tightness.undecided, tightness.mean_range,
             tightness.proves_little() ? " This scene can prove little: draw its billboards larger." : "");
}

std::string describe(const SceneResult& result) {
  const std::string_view status = name_in(golden::kStatuses, result.status);
  std::string text = fmt::format(
      "{:<16}{:<30}", result.needs_attention() ? io::upper_case(status) : std::string(status), result.name);
  if (const auto& verdict = result.verdict) {
    text += fmt::format("{:<17} {:4.1f}% undecided, range {:4.1f}{} ", describe_grade(*verdict),
                        100 * verdict->tightness.undecided, verdict->tightness.mean_range,
                        verdict->tightness.proves_little() ? ", proves little" : "");
  }
  text += io::without_controls(result.remark);
  text.resize(text.find_last_not_of(' ') + 1);
  if (result.status == SceneResult::Status::kFailed) {
    text += "\n    ";
    if (!result.rule.empty()) text += fmt::format("Rule: {}\n    ", io::without_controls(result.rule));
    const std::string verdict = describe(*result.verdict);
    for (const char letter : verdict.substr(0, verdict.size() - 1))
      text.append(1, letter).append(letter == '\n' ? 4 : 0, ' ');
  }
  return text + "\n";
}

std::string describe(const Results& results) {
  std::vector<std::string> counts;
  for (const auto& [name, status] : golden::kStatuses) {
    if (const std::size_t count = golden::count_of(results, status))
      counts.push_back(fmt::format("{} {}", count, name));
  }
  std::map<std::pair<Grade, std::string>, int> grades;
  for (const SceneResult& result : results.scenes) {
    if (result.verdict) ++grades[{result.verdict->grade, describe_grade(*result.verdict)}];
  }
  std::string text =
      fmt::format("{} under the profile {}, on {}.\nScenes: {}.\n", results.ok() ? "Passed" : "FAILED",
                  results.profile, io::without_controls(results.device), fmt::join(counts, ", "));
  text += causes_of(results) + claims_of(results);
  if (golden::count_of(results, SceneResult::Status::kPassed) == 0)
    text += "A run needs at least one scene that passes.\n";
  const auto unpinned =
      std::count_if(results.scenes.begin(), results.scenes.end(), [](const SceneResult& result) {
        return result.status == SceneResult::Status::kKnownFailure && !result.is_pinned;
      });
  if (unpinned > 0)
    text += fmt::format(
        "Known failures that are not pinned, so that any picture passes for them: {}. Pin them with --pin.\n",
        unpinned);
  counts.clear();
  for (const auto& [grade, count] : grades) counts.push_back(fmt::format("{} {}", count, grade.second));
  return counts.empty()
             ? text
             : text + fmt::format("Grades: {}.\n", fmt::join(counts, ", ")) + tightness_of(results);
}

std::string describe_problems(const Results& results) {
  std::string text;
  for (const SceneResult& result : results.scenes) {
    const bool is_plain_failure = result.status == SceneResult::Status::kFailed && result.remark.empty();
    if (result.needs_attention() && !is_plain_failure) text += describe(result);
  }
  for (const FailureGroup& group : results.failure_groups()) {
    const auto first =
        std::find_if(results.scenes.begin(), results.scenes.end(),
                     [&](const SceneResult& result) { return result.name == group.scenes[0]; });
    if (first->remark.empty()) text += describe(*first);
    if (group.scenes.size() == 1) continue;
    text += fmt::format("    {}: {}.\n",
                        group.causes.empty() ? "Others with no known cause" : "Others with this cause",
                        fmt::join(std::span(group.scenes).subspan(1), ", "));
  }
  return text;
}

std::string describe(const Explanation& explanation) {
  std::string text =
      fmt::format("Pixel ({}, {}) is {}.\nThe profile {} allows {}.\n", explanation.x, explanation.y,
                  text_of(explanation.color), explanation.profile, text_of(explanation.allowed));
  text += explanation.candidates.empty() ? "No billboard covers it: it shows the background.\n"
                                         : "From near to far:\n";
  for (const Candidate& candidate : explanation.candidates) {
    const bool is_mesh = candidate.images.empty();
    text += fmt::format(
        "  layers[{}].instances[{}], {}: {}\n    {}LOD {}  alpha {}  depth {}  colour {}\n", candidate.layer,
        candidate.instance,
        is_mesh ? "a triangle" : fmt::format("image {}", fmt::join(candidate.images, " or ")),
        fate_of(candidate),
        is_mesh ? "" : fmt::format("u {}  v {}  ", text_of(candidate.u, 4), text_of(candidate.v, 4)),
        text_of(candidate.lod, 2), text_of(candidate.alpha, 3), text_of(candidate.depth, 3),
        text_of(candidate.color));
  }
  return text;
}

}  // namespace placard
