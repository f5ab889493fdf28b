// Verdicts, explanations and results in words.

#include <fmt/format.h>

#include <map>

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
  for (const AllowedRange& range : ranges) text += (text.empty() ? "" : " or ") + text_of(range);
  const bool translucent =
      std::any_of(ranges.begin(), ranges.end(), [](const AllowedRange& range) { return range.high.a < 255; });
  return translucent ? text + ", with colour premultiplied" : text;
}

std::string text_of(const std::array<double, 2>& range, int decimals) {
  const std::string low = fmt::format("{:.{}f}", range[0], decimals);
  const std::string high = fmt::format("{:.{}f}", range[1], decimals);
  return low == high ? low : low + ".." + high;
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
  if (const auto& worst = verdict.worst) {
    text += verdict.likely_cause.empty() ? "No known cause fits.\n"
                                         : fmt::format("Likely cause: {}.\n", verdict.likely_cause);
    std::vector<std::string> suspects;
    for (const Suspect& suspect : verdict.suspects) {
      suspects.push_back(
          fmt::format("layers[{}].instances[{}] ({})", suspect.layer, suspect.instance,
                      suspect.pixels > 0 ? fmt::format("{} px", suspect.pixels) : "the nearest"));
    }
    if (!suspects.empty()) text += fmt::format("Billboards involved: {}.\n", fmt::join(suspects, ", "));
    text +=
        fmt::format("Worst pixel: ({}, {}) is {}. Placard draws {}, and the profile allows {}.\n", worst->x,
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
  return counts.empty() ? text : text + fmt::format("Grades: {}.\n", fmt::join(counts, ", "));
}

std::string describe(const Explanation& explanation) {
  std::string text =
      fmt::format("Pixel ({}, {}) is {}.\nThe profile {} allows {}.\n", explanation.x, explanation.y,
                  text_of(explanation.color), explanation.profile, text_of(explanation.allowed));
  text += explanation.candidates.empty() ? "No billboard covers it: it shows the background.\n"
                                         : "From near to far:\n";
  for (const Candidate& candidate : explanation.candidates) {
    text += fmt::format(
        "  layers[{}].instances[{}], image {}: {}\n    u {}  v {}  LOD {}  alpha {}  depth {}  colour {}\n",
        candidate.layer, candidate.instance, fmt::join(candidate.images, " or "), fate_of(candidate),
        text_of(candidate.u, 4), text_of(candidate.v, 4), text_of(candidate.lod, 2),
        text_of(candidate.alpha, 3), text_of(candidate.depth, 3), text_of(candidate.color));
  }
  return text;
}

}  // namespace placard
