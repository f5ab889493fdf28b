#include "golden/judge/diagnosis/search.h"

namespace placard::diagnosis {
namespace {

using Kind = KnownCause::Kind;

/// Fewer offending pixels than this fit too many causes by chance.
constexpr std::uint64_t kLeastEvidence = 16;
/// A cause is worth refining, or pairing with another, if it leaves less than this share of the error.
constexpr double kPromising = 0.92;
/// This many of the most promising causes are each tried with a second.
constexpr std::size_t kBeam = 4;
constexpr int kRefinements = 14;
/// A hypothesis with no more offending probes than this is worth refining on whole tiles.
constexpr std::uint64_t kNearMiss = 6;

/// With fewer offenders than this in a glance, it says too little.
constexpr std::uint64_t kLeastGlanced = 4;

struct Scored {
  Hypothesis hypothesis;
  Misfit misfit;
};

bool has(const Hypothesis& hypothesis, Kind kind) {
  return std::any_of(hypothesis.begin(), hypothesis.end(),
                     [&](const Supposition& each) { return each.cause->kind == kind; });
}

/// Follows the error downhill in one supposition's amount, with steps that grow while they help.
template <class Measure>
void refine(Scored& best, std::size_t index, double step, const Measure& measure) {
  for (int round = 0; round < kRefinements && best.misfit.offenders > 0; ++round) {
    bool moved = false;
    for (const double sign : {1, -1}) {
      Hypothesis next = best.hypothesis;
      next[index].amount += sign * step;
      const Misfit misfit = measure(next);
      if (misfit.error >= best.misfit.error) continue;
      best = {std::move(next), misfit};
      step *= sign;
      moved = true;
      break;
    }
    step *= moved ? 1.5 : 0.5;
  }
}

class Search {
 public:
  Search(const Inquiry& inquiry, const base::Workers& workers) : inquiry_(inquiry), workers_(workers) {}

  /// Adds each cause that `admits` to a hypothesis, at its best amount. Returns those that help, in the order
  /// of the causes.
  template <class Admits>
  [[nodiscard]] std::vector<Scored> extensions(const Scored& base, std::optional<std::size_t> layer,
                                               const Admits& admits) const {
    const std::vector<KnownCause>& causes = known_causes();
    std::vector<Scored> found(causes.size());
    const Misfit at_a_glance = inquiry_.glance(base.hypothesis);
    workers_.for_each(causes.size(), [&](std::size_t k, int /*worker*/) {
      const bool is_new =
          std::none_of(base.hypothesis.begin(), base.hypothesis.end(),
                       [&](const Supposition& each) { return each.cause->id == causes[k].id; });
      found[k] = is_new && admits(causes[k]) ? best_of(base, at_a_glance, {&causes[k], 0, layer}) : base;
    });
    std::erase_if(found, [&](const Scored& each) { return each.misfit.error >= base.misfit.error; });
    return found;
  }

  /// Those of the candidates that explain the picture.
  [[nodiscard]] std::vector<Hypothesis> fits(std::vector<Scored> candidates) const {
    std::erase_if(candidates, [](const Scored& each) { return each.misfit.offenders > kNearMiss; });
    workers_.for_each(candidates.size(), [&](std::size_t k, int /*worker*/) {
      if (!confirm(candidates[k])) candidates[k].hypothesis.clear();
    });
    std::vector<Hypothesis> found;
    for (Scored& each : candidates) {
      if (!each.hypothesis.empty()) found.push_back(std::move(each.hypothesis));
    }
    return found;
  }

  /// An engine as it ships differs in several settings at once, so they are added while any helps.
  [[nodiscard]] std::vector<Hypothesis> settings_that_fit(Scored best) const {
    while (true) {
      std::vector<Scored> next =
          extensions(best, {}, [](const KnownCause& cause) { return cause.kind != Kind::kFault; });
      if (next.empty()) return {};
      if (std::vector<Hypothesis> found = fits(next); !found.empty())
        return {needed_part(inquiry_, found[0])};
      // A setting that only widens always helps a little, so it waits for the others.
      best = *std::min_element(next.begin(), next.end(), [](const Scored& a, const Scored& b) {
        const auto rank = [](const Scored& each) {
          return std::pair(each.hypothesis.back().cause->kind, each.misfit.error);
        };
        return rank(a) < rank(b);
      });
      // The probes have no more to tell, but the tiles may.
      if (best.misfit.offenders == 0) best.misfit.error = 1;
    }
  }

 private:
  [[nodiscard]] Scored best_of(const Scored& base, const Misfit& at_a_glance, Supposition supposition) const {
    Scored best = base;
    for (const double amount : supposition.cause->amounts) {
      Hypothesis hypothesis = base.hypothesis;
      supposition.amount = amount;
      hypothesis.push_back(supposition);
      // Most causes change nothing in most scenes, or make them worse.
      if (at_a_glance.offenders >= kLeastGlanced && inquiry_.glance(hypothesis).error >= at_a_glance.error)
        continue;
      Misfit misfit = inquiry_.probe(hypothesis);
      // Several amounts may satisfy the probes. The tiles then rank them, all below any that does not.
      if (misfit.offenders == 0 && supposition.cause->amounts.size() > 1)
        misfit.error = static_cast<double>(inquiry_.test(hypothesis, inquiry_.offenders()).offenders) /
                       static_cast<double>(2 * inquiry_.offenders() + 2);
      if (misfit.error < best.misfit.error) best = {std::move(hypothesis), misfit};
      if (best.misfit.error == 0) break;
    }
    if (supposition.cause->step > 0 && best.misfit.error < kPromising * base.misfit.error) {
      const double step = std::max(supposition.cause->step, std::abs(best.hypothesis.back().amount) / 8);
      refine(best, base.hypothesis.size(), step,
             [&](const Hypothesis& next) { return inquiry_.probe(next); });
    }
    return best;
  }

  bool confirm(Scored& candidate) const {
    Hypothesis& hypothesis = candidate.hypothesis;
    bool is_explained = inquiry_.is_explained_by(hypothesis);
    for (std::size_t k = 0; k < hypothesis.size() && !is_explained; ++k) {
      if (hypothesis[k].cause->step == 0) continue;
      const auto measure = [&](const Hypothesis& next) { return inquiry_.test(next, inquiry_.offenders()); };
      candidate.misfit = measure(hypothesis);
      if (candidate.misfit.offenders > inquiry_.offenders() / 4) return false;
      refine(candidate, k, hypothesis[k].cause->step / 4, measure);
      is_explained = inquiry_.is_explained_by(hypothesis);
    }
    if (!is_explained || (has(hypothesis, Kind::kFault) && !inquiry_.is_sharp(hypothesis))) return false;
    const Hypothesis needed = needed_part(inquiry_, hypothesis);
    // Some settings only allow a little more in some scenes. Beside a cause that has slack of its own, that
    // is no reason to name them.
    const bool has_slack = std::any_of(needed.begin(), needed.end(), [](const Supposition& each) {
      return each.cause->kind == Kind::kWideningSetting || each.cause->step > 0;
    });
    return !has_slack || std::none_of(needed.begin(), needed.end(), [&](const Supposition& each) {
      const bool must_show = each.cause->id.ends_with("_space") || has(needed, Kind::kFault);
      return each.cause->kind == Kind::kSetting && must_show && !inquiry_.would_show({each});
    });
  }

  const Inquiry& inquiry_;
  const base::Workers& workers_;
};

/// The best few, each of another cause.
std::vector<Scored> most_promising(std::vector<Scored> candidates, const Scored& base) {
  std::stable_sort(candidates.begin(), candidates.end(),
                   [](const Scored& a, const Scored& b) { return a.misfit.error < b.misfit.error; });
  std::vector<Scored> best;
  std::set<std::string> ids;
  for (const Scored& each : candidates) {
    const KnownCause& cause = *each.hypothesis.back().cause;
    if (best.size() < kBeam && each.misfit.error < kPromising * base.misfit.error &&
        cause.kind != Kind::kWideningSetting && ids.insert(cause.id).second)
      best.push_back(each);
  }
  return best;
}

}  // namespace

Hypothesis needed_part(const Inquiry& inquiry, Hypothesis hypothesis) {
  for (std::size_t k = hypothesis.size(); k-- > 0 && hypothesis.size() > 1;) {
    Hypothesis rest = hypothesis;
    rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(k));
    if (inquiry.is_explained_by(rest)) hypothesis = std::move(rest);
  }
  return hypothesis;
}

std::vector<Hypothesis> explanations(const Inquiry& inquiry, const Hypothesis& given,
                                     const base::Workers& workers) {
  // Anything that moves every billboard out of view would fit a blank picture too.
  const Hypothesis blank{{&cause_named("blank")}};
  if (inquiry.is_explained_by(blank)) return {blank, {{&cause_named("missing")}}};
  if (inquiry.offenders() < kLeastEvidence) return {};
  const Search search(inquiry, workers);
  const Scored start{given, inquiry.probe(given)};
  const std::vector<Scored> singles = search.extensions(start, {}, [&](const KnownCause& cause) {
    return cause.kind != Kind::kWideningSetting || !has(given, Kind::kFault);
  });
  std::vector<Hypothesis> found = search.fits(singles);
  if (found.empty() && !has(given, Kind::kFault)) found = search.settings_that_fit(start);
  if (!found.empty()) return found;

  if (inquiry.worst_layer() && given.empty()) {
    found = search.fits(search.extensions(
        start, inquiry.worst_layer(), [](const KnownCause& cause) { return cause.kind == Kind::kFault; }));
  }
  if (!found.empty() || has(given, Kind::kFault)) return found;
  for (const Scored& first : most_promising(singles, start)) {
    found = search.fits(search.extensions(
        first, {}, [](const KnownCause& cause) { return cause.kind != Kind::kWideningSetting; }));
    if (!found.empty()) break;
  }
  return found;
}

}  // namespace placard::diagnosis
