#pragma once

#include "placard/conform.h"
#include "placard/explain.h"
#include "placard/outputs.h"

namespace placard {

/// One line; for a failure, followed by the verdict.
std::string describe(const SceneResult& result);
/// The totals, and the causes of failures.
std::string describe(const Results& results);
/// The scenes that need attention. Of those that share a cause, one is described and the rest are named.
std::string describe_problems(const Results& results);

std::string json_text(const Verdict& verdict);
std::string json_text(const Explanation& explanation);
std::string json_text(const Results& results);
std::string junit_text(const Results& results);
/// A page that needs no other file.
std::string html_text(const Results& results);

/// Writes results.json, junit.xml and report.html, together, making the folder if need be. Files of
/// those names that are not an earlier report's are refused.
void save_report(const Results& results, const std::filesystem::path& folder);

/// `save_report` in two steps, for a job that has other outputs or must refuse before its work.
void claim_report(Outputs& outputs, const std::filesystem::path& folder);
void write_report(Outputs& outputs, const std::filesystem::path& folder, const Results& results);

}  // namespace placard
