#include "placard/compare.h"

#include <atomic>
#include <map>

#include "base/checks.h"
#include "golden/judge/diagnosis/diagnose.h"
#include "golden/judge/judging.h"

namespace placard {
namespace {

using envelope::BillboardId;
using envelope::Envelope;
using envelope::Outcomes;
using envelope::PixelSet;

/// Tightness is measured over whole rows with about this many pixels in all.
constexpr int kTightnessPixels = 1 << 17;
constexpr std::size_t kMostSuspects = 5;
constexpr std::uint64_t kPixelsPerReport = 4096;

/// What one thread found.
struct alignas(64) Findings {
  std::uint64_t examined = 0;
  std::uint64_t covered = 0;
  std::uint64_t undecided = 0;
  std::uint64_t range_sum = 0;
  float worst_excess = 0;
  OffendingPixel worst{};
  std::map<BillboardId, std::uint64_t> blame{};

  void measure(const Outcomes& outcomes) {
    if (!outcomes.covered()) return;
    ++covered;
    undecided += outcomes.undecided() ? 1 : 0;
    int widest = 0;
    for (const envelope::ColorRange& range : outcomes.allowed()) {
      const auto [low, high] = golden::whole_levels(range);
      widest = std::max({widest, high.r - low.r, high.g - low.g, high.b - low.b});
    }
    range_sum += widest;
  }

  /// Ties go by place, so that the result does not depend on the threads.
  [[nodiscard]] bool is_milder_than(float excess, int x, int y) const {
    return std::tuple(worst_excess, y, x) < std::tuple(excess, worst.y, worst.x);
  }

  void add(const Findings& other) {
    covered += other.covered;
    undecided += other.undecided;
    range_sum += other.range_sum;
    for (const auto& [id, pixels] : other.blame) blame[id] += pixels;
    if (!is_milder_than(other.worst_excess, other.worst.x, other.worst.y)) return;
    worst_excess = other.worst_excess;
    worst = other.worst;
  }
};

std::vector<Suspect> main_suspects(const std::map<BillboardId, std::uint64_t>& blame) {
  std::vector<Suspect> suspects;
  suspects.reserve(blame.size());
  for (const auto& [id, pixels] : blame) suspects.push_back({id.layer, id.instance, pixels});
  std::stable_sort(suspects.begin(), suspects.end(),
                   [](const Suspect& a, const Suspect& b) { return a.pixels > b.pixels; });
  suspects.resize(std::min(suspects.size(), kMostSuspects));
  return suspects;
}

/// Finds a billboard to blame for a pixel that none should cover.
std::optional<BillboardId> nearest_on_screen(const Envelope& envelope, int x, int y) {
  const auto distance = [&](const Envelope::Entry& entry) {
    return std::max({entry.box.left - x, x - entry.box.right, entry.box.top - y, y - entry.box.bottom});
  };
  const auto nearest =
      std::min_element(envelope.entries().begin(), envelope.entries().end(),
                       [&](const auto& a, const auto& b) { return distance(a) < distance(b); });
  return nearest == envelope.entries().end() ? std::nullopt : std::optional(nearest->id);
}

class Judge {
 public:
  Judge(const Scene& scene, const Image& picture, const CompareOptions& options)
      : picture_(picture),
        options_(options),
        subject_(scene, options, {0, 0, scene.width, scene.height}),
        in_doubt_(scene.width, scene.height),
        offending_(scene.width, scene.height) {}

  Verdict judge() {
    Verdict verdict{.profile = options_.profile.name, .differing = find_doubt()};
    const Envelope envelope(subject_.model, options_.profile.precision, subject_.workers);
    Findings findings = examine(envelope);
    const auto mean = [&](std::uint64_t sum) {
      return static_cast<double>(sum) / static_cast<double>(std::max<std::uint64_t>(findings.covered, 1));
    };
    verdict.tightness = {findings.covered, mean(findings.undecided), mean(findings.range_sum)};
    verdict.offending = offending_.size();
    verdict.passed = verdict.offending == 0;
    verdict.grade = grade(verdict);
    if (!verdict.passed) {
      const auto nearest = nearest_on_screen(envelope, findings.worst.x, findings.worst.y);
      if (findings.blame.empty() && nearest) findings.blame[*nearest] = 0;
      verdict.worst = findings.worst;
      verdict.suspects = main_suspects(findings.blame);
      verdict.offenders = Image(picture_.width(), picture_.height());
      offending_.for_each([&](int x, int y) { verdict.offenders.at(x, y) = {255, 0, 64, 255}; });
      if (options_.on_progress) options_.on_progress("looking for the cause", 1);
      if (options_.diagnose)
        verdict.likely_cause = diagnosis::likely_cause(
            {subject_, envelope, options_.profile.precision, picture_, offending_, findings.blame});
    }
    verdict.expected = std::move(subject_.expected);
    return verdict;
  }

 private:
  [[nodiscard]] bool ignores_alpha() const { return options_.profile.conventions.ignore_alpha; }

  /// Returns how many pixels differ from Placard's. The rest are right, unless the engine's conventions are
  /// not ours.
  std::uint64_t find_doubt() {
    const Conventions& conventions = options_.profile.conventions;
    std::uint64_t differing = 0;
    for (int y = 0; y < picture_.height(); ++y) {
      for (int x = 0; x < picture_.width(); ++x) {
        Color actual = picture_.at(x, y);
        if (ignores_alpha()) actual.a = 255;
        const bool differs = actual != subject_.expected.at(x, y);
        differing += differs ? 1 : 0;
        if (differs || conventions.later_wins_ties || conventions.linear_color) in_doubt_.add(x, y);
      }
    }
    return differing;
  }

  Findings examine(const Envelope& envelope) {
    const int row_step = picture_.width() * picture_.height() / kTightnessPixels | 1;
    PixelSet wanted = in_doubt_;
    for (int y = 0; y < picture_.height(); y += row_step) {
      for (int x = 0; x < picture_.width(); ++x) wanted.add(x, y);
    }
    std::vector<Findings> found(subject_.workers.count());
    const auto total = static_cast<double>(wanted.size());
    std::atomic<std::uint64_t> reports = 0;
    envelope.visit(wanted, [&](int x, int y, const Outcomes& outcomes, int worker) {
      Findings& findings = found[worker];
      if (++findings.examined % kPixelsPerReport == 0 && options_.on_progress)
        options_.on_progress("judging", static_cast<double>(++reports * kPixelsPerReport) / total);
      if (y % row_step == 0) findings.measure(outcomes);
      const float excess =
          in_doubt_.has(x, y) ? envelope::excess(outcomes, picture_.at(x, y), ignores_alpha()) : 0;
      if (excess <= 0) return true;
      offending_.add(x, y);
      if (outcomes.suspect()) ++findings.blame[*outcomes.suspect()];
      if (findings.is_milder_than(excess, x, y)) {
        findings.worst_excess = excess;
        findings.worst = {x, y, subject_.expected.at(x, y), picture_.at(x, y),
                          golden::allowed_ranges(outcomes)};
      }
      return true;
    });
    for (std::size_t k = 1; k < found.size(); ++k) found[0].add(found[k]);
    return std::move(found[0]);
  }

  [[nodiscard]] Grade grade(const Verdict& verdict) const {
    const Precision& chosen = options_.profile.precision;
    const Precision desktop = load_profile("desktop").precision;
    const auto is_within = [&](const Precision& precision) {
      if (precision == chosen) return verdict.passed;
      // What `desktop` allows, `spec` does too.
      return Envelope(subject_.model, precision, subject_.workers)
          .visit(chosen == desktop ? offending_ : in_doubt_,
                 [&](int x, int y, const Outcomes& outcomes, int /*worker*/) {
                   return envelope::excess(outcomes, picture_.at(x, y), ignores_alpha()) <= 0;
                 });
    };
    if (verdict.passed && verdict.differing == 0) return Grade::kIdentical;
    if (is_within(desktop)) return Grade::kWithinDesktop;
    if (is_within(load_profile("spec").precision)) return Grade::kWithinSpec;
    return verdict.passed ? Grade::kWithinProfile : Grade::kWrong;
  }

  const Image& picture_;
  const CompareOptions& options_;
  golden::Subject subject_;
  PixelSet in_doubt_, offending_;
};

}  // namespace

void check_picture_size(const Scene& scene, const Image& picture) {
  if (picture.width() != scene.width || picture.height() != scene.height) {
    throw InputError(fmt::format("the picture is {}x{}, but the scene's size is {}x{}", picture.width(),
                                 picture.height(), scene.width, scene.height));
  }
}

Verdict compare(const Scene& scene, const Image& picture, const CompareOptions& options) {
  check_picture_size(scene, picture);
  return Judge(scene, picture, options).judge();
}

}  // namespace placard
