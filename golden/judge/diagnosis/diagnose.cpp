#include "golden/judge/diagnosis/diagnose.h"

#include <fmt/core.h>

#include <deque>

#include "golden/judge/diagnosis/search.h"
#include "placard/process.h"

namespace placard::diagnosis {
namespace {

/// In each round, hypotheses are sought in at most this many of the failures that are left.
constexpr std::size_t kSearchedCases = 10;
/// The search ends after this many rounds in a row have found nothing.
constexpr int kMostIdleRounds = 2;

Cause cause_of(const Supposition& supposition) {
  const std::string text = fmt::format(fmt::runtime(supposition.cause->text), supposition.amount);
  return {supposition.cause->id,
          supposition.layer ? fmt::format("in layer {}, {}", *supposition.layer, text) : text};
}

void name_causes(const Hypothesis& hypothesis, Verdict& verdict) {
  for (const Supposition& each : hypothesis) {
    verdict.causes.push_back(cause_of(each));
    verdict.likely_cause += (verdict.likely_cause.empty() ? "" : "; and ") + verdict.causes.back().text;
  }
}

/// That some billboards are missing says nothing of other pictures.
bool is_local(const Hypothesis& hypothesis) { return hypothesis.back().cause->id == "missing"; }

/// What one engine's pictures say of a hypothesis.
struct Evidence {
  Hypothesis hypothesis;
  std::vector<std::size_t> explained{};  ///< Failures that had no cause so far.
  std::size_t against = 0;               ///< Pictures in which it would show, and does not.

  [[nodiscard]] bool holds() const { return explained.size() > against; }
  [[nodiscard]] std::size_t weight() const { return holds() ? explained.size() - against : 0; }
};

class JointInquiry {
 public:
  JointInquiry(std::span<const Case> cases, const CompareOptions& options)
      : cases_(cases),
        workers_(options.threads.value_or(default_thread_count())),
        is_searched_(cases.size()) {
    for (const Case& each : cases) inquiries_.emplace_back(each, options);
  }

  void run() {
    for (int idle = 0; idle < kMostIdleRounds;) {
      search_some();
      idle = accept_best() ? 0 : idle + 1;
    }
  }

 private:
  [[nodiscard]] bool is_open(std::size_t k) const {
    return !cases_[k].verdict.passed && cases_[k].verdict.causes.empty();
  }

  void propose(Hypothesis hypothesis) {
    const bool is_for_one_layer =
        std::any_of(hypothesis.begin(), hypothesis.end(), [](const Supposition& each) { return each.layer; });
    if (!is_for_one_layer && std::find(proposed_.begin(), proposed_.end(), hypothesis) == proposed_.end())
      proposed_.push_back(std::move(hypothesis));
  }

  void search_some() {
    std::vector<std::size_t> open;
    for (std::size_t k = 0; k < cases_.size(); ++k) {
      if (is_open(k) && !is_searched_[k]) open.push_back(k);
    }
    for (const std::size_t k : spread_among(open, kSearchedCases)) {
      is_searched_[k] = true;
      std::vector<Hypothesis> found = explanations(inquiries_[k], accepted_, workers_);
      if (found.empty() && !accepted_.empty()) found = explanations(inquiries_[k], {}, workers_);
      for (Hypothesis& hypothesis : found) propose(std::move(hypothesis));
    }
    // Each scene shows only some of an engine's settings.
    Hypothesis settings;
    for (const Hypothesis& hypothesis : proposed_) {
      const auto is_fault = [](const Supposition& each) {
        return each.cause->kind == KnownCause::Kind::kFault;
      };
      if (std::none_of(hypothesis.begin(), hypothesis.end(), is_fault))
        settings = joined(settings, hypothesis);
    }
    if (!settings.empty()) propose(settings);
  }

  static Hypothesis joined(Hypothesis first, const Hypothesis& second) {
    for (const Supposition& added : second) {
      if (std::none_of(first.begin(), first.end(),
                       [&](const Supposition& each) { return each.cause->id == added.cause->id; }))
        first.push_back(added);
    }
    return first;
  }

  [[nodiscard]] Evidence weigh(const Hypothesis& hypothesis) const {
    Hypothesis added = hypothesis;
    std::erase_if(
        added, [&](const Supposition& each) { return joined(accepted_, {each}).size() == accepted_.size(); });
    Evidence evidence{joined(accepted_, added)};
    if (added.empty()) return evidence;
    std::vector<std::size_t> unexplained;
    for (std::size_t k = 0; k < cases_.size(); ++k) {
      const bool fits = is_open(k) && (inquiries_[k].is_explained_by(evidence.hypothesis) ||
                                       (!accepted_.empty() && inquiries_[k].is_explained_by(added)));
      (fits ? evidence.explained : unexplained).push_back(k);
    }
    for (std::size_t n = 0; n < unexplained.size() && evidence.holds() && !is_local(added); ++n) {
      const Inquiry& inquiry = inquiries_[unexplained[n]];
      // A passed picture that it allows is no evidence either way, and nor is a failure that it leaves alone.
      const bool is_passed = cases_[unexplained[n]].verdict.passed;
      if (is_passed ? !inquiry.is_explained_by(added)
                    : inquiry.would_show(added) && !inquiry.is_explained_by(evidence.hypothesis))
        ++evidence.against;
    }
    return evidence;
  }

  bool accept_best() {
    std::vector<Evidence> weighed(proposed_.size());
    workers_.for_each(proposed_.size(),
                      [&](std::size_t k, int /*worker*/) { weighed[k] = weigh(proposed_[k]); });
    const auto best =
        std::max_element(weighed.begin(), weighed.end(), [](const Evidence& a, const Evidence& b) {
          return std::tuple(a.weight(), b.hypothesis.size(), b.hypothesis.back().cause) <
                 std::tuple(b.weight(), a.hypothesis.size(), a.hypothesis.back().cause);
        });
    if (best == weighed.end() || !best->holds()) return false;
    for (const std::size_t k : best->explained) {
      const Inquiry& inquiry = inquiries_[k];
      const Hypothesis added(best->hypothesis.begin() + static_cast<std::ptrdiff_t>(accepted_.size()),
                             best->hypothesis.end());
      name_causes(needed_part(inquiry, inquiry.is_explained_by(added) ? added : best->hypothesis),
                  cases_[k].verdict);
    }
    if (!is_local(best->hypothesis)) accepted_ = best->hypothesis;
    return true;
  }

  std::span<const Case> cases_;
  base::Workers workers_;
  std::deque<Inquiry> inquiries_;
  std::vector<bool> is_searched_;
  std::vector<Hypothesis> proposed_;
  Hypothesis accepted_;
};

}  // namespace

void diagnose(const Case& failure, const CompareOptions& options) {
  const std::vector<Hypothesis> found = explanations(
      Inquiry(failure, options), {}, base::Workers(options.threads.value_or(default_thread_count())));
  failure.verdict.is_diagnosed = true;
  if (found.empty()) return;
  name_causes(found[0], failure.verdict);
  std::set<std::string> ids{found[0].back().cause->id};
  for (const Hypothesis& other : found) {
    const bool only_widens = other.back().cause->kind == KnownCause::Kind::kWideningSetting;
    if (!only_widens && ids.insert(other.back().cause->id).second)
      failure.verdict.alternatives.push_back(cause_of(other.back()));
  }
}

void diagnose_together(std::span<const Case> cases, const CompareOptions& options) {
  for (const Case& each : cases) each.verdict.is_diagnosed = true;
  if (std::any_of(cases.begin(), cases.end(), [](const Case& each) { return !each.verdict.passed; }))
    JointInquiry(cases, options).run();
}

}  // namespace placard::diagnosis
