// Results as JSON, JUnit XML and HTML.

#include <fmt/core.h>

#include <pugixml.hpp>
#include <sstream>

#include "base/text.h"
#include "embedded/report.h"
#include "golden/conform/report/page.h"
#include "golden/conform/report/status.h"
#include "placard/names.h"
#include "placard/outputs.h"
#include "placard/report.h"

namespace placard {
namespace {

using Status = SceneResult::Status;

const Choices<Candidate::Fate> kFates{{"shows", Candidate::Fate::kShows},
                                      {"may show", Candidate::Fate::kMayShow},
                                      {"discarded", Candidate::Fate::kDiscarded}};

Json json_of(const AllowedRange& range) { return {{"low", range.low}, {"high", range.high}}; }

Json json_of(const std::vector<AllowedRange>& ranges) {
  Json list = Json::array();
  for (const AllowedRange& range : ranges) list.push_back(json_of(range));
  return list;
}

Json json_of(const std::vector<Cause>& causes) {
  Json list = Json::array();
  for (const Cause& cause : causes) list.push_back({{"id", cause.id}, {"text", cause.text}});
  return list;
}

Json json_of(const Verdict& verdict) {
  Json out{{"passed", verdict.passed},
           {"grade", describe_grade(verdict)},
           {"profile", verdict.profile},
           {"differing_pixels", verdict.differing},
           {"offending_pixels", verdict.offending},
           {"textures_from_files", verdict.textures_from_files},
           {"tightness",
            {{"covered", verdict.tightness.covered},
             {"undecided", verdict.tightness.undecided},
             {"mean_range", verdict.tightness.mean_range},
             {"proves_little", verdict.tightness.proves_little()}}}};
  if (const auto& worst = verdict.worst) {
    out["likely_cause"] = verdict.likely_cause.empty() ? Json() : Json(verdict.likely_cause);
    out["likely_cause_id"] = verdict.causes.empty() ? Json() : Json(verdict.causes[0].id);
    out["causes"] = json_of(verdict.causes);
    out["alternatives"] = json_of(verdict.alternatives);
    out["billboards"] = Json::array();
    for (const Suspect& suspect : verdict.suspects)
      out["billboards"].push_back(
          {{"layer", suspect.layer}, {"instance", suspect.instance}, {"pixels", suspect.pixels}});
    out["worst_pixel"] = {{"x", worst->x},
                          {"y", worst->y},
                          {"expected", worst->expected},
                          {"actual", worst->actual},
                          {"allowed", json_of(worst->allowed)}};
  }
  return out;
}

Json json_of(const Results& results) {
  Json out{{"passed", results.ok()}, {"device", results.device}, {"profile", results.profile}};
  for (const auto& [name, status] : golden::kStatuses)
    out["counts"][std::string(name)] = golden::count_of(results, status);
  out["failures"] = Json::array();
  for (const FailureGroup& group : results.failure_groups())
    out["failures"].push_back({{"causes", json_of(group.causes)}, {"scenes", group.scenes}});
  for (const SceneResult& result : results.scenes) {
    out["scenes"].push_back({{"name", result.name},
                             {"rule", result.rule},
                             {"status", name_in(golden::kStatuses, result.status)},
                             {"remark", result.remark},
                             {"pinned", result.is_pinned},
                             {"verdict", result.verdict ? json_of(*result.verdict) : Json()}});
  }
  return out;
}

/// XML can hold neither control characters, nor U+FFFE and U+FFFF.
std::string xml_safe(std::string_view text) {
  return io::replaced(io::replaced(io::without_controls(text), "\xef\xbf\xbe", "?"), "\xef\xbf\xbf", "?");
}

void add_test_case(const SceneResult& result, pugi::xml_node suite) {
  pugi::xml_node test = suite.append_child("testcase");
  test.append_attribute("classname") = "placard";
  test.append_attribute("name") = xml_safe(result.name).c_str();
  if (result.status != Status::kPassed) {
    const char* element = result.status == Status::kError ? "error"
                          : result.needs_attention()      ? "failure"
                                                          : "skipped";
    const std::string& detail = result.status == Status::kFailed && result.remark.empty()
                                    ? result.verdict->likely_cause
                                    : result.remark;
    test.append_child(element).append_attribute("message") =
        xml_safe(fmt::format("{}{}{}", name_in(golden::kStatuses, result.status), detail.empty() ? "" : ": ",
                             detail))
            .c_str();
  }
  std::string text = xml_safe(result.rule);
  std::istringstream verdict(result.verdict ? describe(*result.verdict) : "");
  for (std::string line; std::getline(verdict, line);) text.append("\n").append(xml_safe(line));
  (result.status == Status::kFailed ? test.child("failure") : test.append_child("system-out")).text() =
      text.c_str();
}

struct ResultsFile {
  std::string_view name;
  FileKind kind;
  std::string (*text)(const Results&);
};

std::vector<ResultsFile> results_files() {
  return {{"results.json", json_kind("results", {{"passed", "device", "profile"}}), json_text},
          {"junit.xml", marked_kind("Placard's JUnit results", {R"(classname="placard")"}), junit_text},
          {"report.html", golden::page_kind(), html_text}};
}

}  // namespace

std::string json_text(const Verdict& verdict) { return to_text(json_of(verdict)); }
std::string json_text(const Results& results) { return to_text(json_of(results)); }

std::string json_text(const Explanation& explanation) {
  Json candidates = Json::array();
  for (const Candidate& candidate : explanation.candidates) {
    candidates.push_back({{"layer", candidate.layer},
                          {"instance", candidate.instance},
                          {"images", candidate.images},
                          {"mode", name_in(kAlphaModes, candidate.mode)},
                          {"cutoff", candidate.cutoff},
                          {"fate", name_in(kFates, candidate.fate)},
                          {"on_an_edge", candidate.on_an_edge},
                          {"u", candidate.u},
                          {"v", candidate.v},
                          {"lod", candidate.lod},
                          {"alpha", candidate.alpha},
                          {"depth", candidate.depth},
                          {"color", json_of(candidate.color)}});
  }
  return to_text({{"x", explanation.x},
                  {"y", explanation.y},
                  {"color", explanation.color},
                  {"profile", explanation.profile},
                  {"allowed", json_of(explanation.allowed)},
                  {"candidates", candidates}});
}

std::string junit_text(const Results& results) {
  const auto count = [&](Status status) { return golden::count_of(results, status); };
  const bool proves_nothing = !results.ok() && std::none_of(results.scenes.begin(), results.scenes.end(),
                                                            std::mem_fn(&SceneResult::needs_attention));
  pugi::xml_document document;
  pugi::xml_node suite = document.append_child("testsuites").append_child("testsuite");
  suite.append_attribute("name") =
      xml_safe(fmt::format("{} under {}", results.device, results.profile)).c_str();
  suite.append_attribute("tests") = results.scenes.size() + (proves_nothing ? 1 : 0);
  suite.append_attribute("failures") = count(Status::kFailed) + count(Status::kUnexpectedPass);
  suite.append_attribute("errors") = count(Status::kError) + (proves_nothing ? 1 : 0);
  suite.append_attribute("skipped") = count(Status::kNotClaimed) + count(Status::kKnownFailure);
  for (const SceneResult& result : results.scenes) add_test_case(result, suite);
  if (proves_nothing)
    add_test_case({.name = "(run)", .remark = "a run needs at least one scene that passes"}, suite);
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

std::string html_text(const Results& results) {
  Json data = json_of(results);
  data["summary"] = describe(results);
  for (std::size_t k = 0; k < results.scenes.size(); ++k) {
    const SceneResult& result = results.scenes[k];
    Json& scene = data["scenes"][k];
    scene["needs_attention"] = result.needs_attention();
    if (!result.verdict) continue;
    scene["size"] = {result.picture.width(), result.picture.height()};
    scene["description"] = describe(*result.verdict);
    scene["expected"] = golden::data_url(result.verdict->expected);
    if (result.picture != result.verdict->expected) scene["actual"] = golden::data_url(result.picture);
    if (!result.verdict->passed) scene["offenders"] = golden::data_url(result.verdict->offenders);
  }
  return golden::page_with_data(embedded::kReportHtml, data);
}

void claim_report(Outputs& outputs, const std::filesystem::path& folder) {
  outputs.claim_folder(folder);
  for (const ResultsFile& file : results_files()) outputs.claim(folder / file.name, file.kind);
}

void write_report(Outputs& outputs, const std::filesystem::path& folder, const Results& results) {
  for (const ResultsFile& file : results_files())
    outputs.write(folder / file.name, file.kind, file.text(results));
}

void save_report(const Results& results, const std::filesystem::path& folder) {
  Outputs outputs;
  claim_report(outputs, folder);
  write_report(outputs, folder, results);
  outputs.commit();
}

}  // namespace placard
