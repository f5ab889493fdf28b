#include "placard/compare.h"

#include <atomic>
#include <map>
#include <numbers>

#include "base/checks.h"
#include "golden/judge/diagnosis/diagnose.h"
#include "golden/judge/envelope/winners.h"
#include "golden/judge/judging.h"

namespace placard {
namespace {

using envelope::BillboardId;
using envelope::Envelope;
using envelope::Outcomes;
using envelope::PixelSet;

/// Tightness is measured over whole tiles with about this many pixels in all.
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
  std::vector<std::tuple<int, int, Color>> marks{};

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
    marks.insert(marks.end(), other.marks.begin(), other.marks.end());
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
  const auto distance = [&](const envelope::Entry& entry) {
    return std::max({entry.box.left - x, x - entry.box.right, entry.box.top - y, y - entry.box.bottom});
  };
  const auto nearest =
      std::min_element(envelope.entries().begin(), envelope.entries().end(),
                       [&](const auto& a, const auto& b) { return distance(a) < distance(b); });
  return nearest == envelope.entries().end() ? std::nullopt : std::optional(nearest->id);
}

/// Tiles that the golden ratio spreads over the frame, so that no pattern in the picture lines up with them.
PixelSet tightness_sample(int width, int height) {
  using envelope::kTileSide;
  const double share = 1.0 * kTightnessPixels / width / height;
  PixelSet sample(width, height);
  double place = 0;
  for (int top = 0; top < height; top += kTileSide) {
    for (int left = 0; left < width; left += kTileSide) {
      place = std::fmod(place + std::numbers::phi, 1);
      if (place < share)
        sample.add({left, top, std::min(left + kTileSide, width), std::min(top + kTileSide, height)});
    }
  }
  return sample;
}

/// The colour that marks a pixel which is this many levels outside the profile. The report's legend agrees.
Color mark_of(float excess) {
  return excess <= 2    ? Color{255, 200, 0, 255}
         : excess <= 8  ? Color{255, 120, 0, 255}
         : excess <= 32 ? Color{225, 0, 40, 255}
                        : Color{110, 0, 160, 255};
}

/// The middle of the allowed range that is nearest to a colour.
Color nearest_allowed(const Outcomes& outcomes, Color color, bool ignores_alpha) {
  const auto nearest = std::min_element(
      outcomes.allowed().begin(), outcomes.allowed().end(), [&](const auto& a, const auto& b) {
        return envelope::excess(a, color, ignores_alpha) < envelope::excess(b, color, ignores_alpha);
      });
  const envelope::Rgba middle = nearest->middle();
  const float alpha = ignores_alpha ? 255 : std::clamp(std::round(middle[3]), 0.0F, 255.0F);
  envelope::Rgba straight = middle * (255 / std::max(alpha, 1.0F));
  straight[3] = alpha;
  return envelope::color_of(straight);
}

class Judge {
 public:
  Judge(const Scene& scene, const Image& picture, const CompareOptions& options)
      : picture_(picture),
        options_(options),
        subject_(scene, options, {0, 0, scene.width, scene.height}),
        judged_(golden::judged_pixels(scene, options)),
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
      for (const auto& [x, y, color] : findings.marks) verdict.offenders.at(x, y) = color;
    }
    verdict.expected = std::move(subject_.expected);
    return verdict;
  }

 private:
  [[nodiscard]] bool ignores_alpha() const { return subject_.model.state.ignore_alpha; }

  /// Whether the render state allows all that Placard's own does.
  [[nodiscard]] bool allows_placards_picture() const {
    const golden::RenderState& state = subject_.model.state;
    return state ==
           golden::RenderState(*subject_.model.scene,
                               {.reversed_depth = state.reversed_depth, .ignore_alpha = state.ignore_alpha},
                               {.anisotropy = state.anisotropy, .mips = state.mips, .dither = state.dither});
  }

  /// Returns how many pixels differ from Placard's.
  std::uint64_t find_doubt() {
    const bool trusts_placard = allows_placards_picture();
    PixelSet differing(picture_.width(), picture_.height());
    const std::uint8_t forced_alpha = ignores_alpha() ? 255 : 0;
    subject_.workers.for_each((picture_.height() + envelope::kTileSide - 1) / envelope::kTileSide,
                              [&](std::size_t band, int /*worker*/) {
                                const int top = static_cast<int>(band) * envelope::kTileSide;
                                for (int y = top; y < std::min(top + envelope::kTileSide, picture_.height());
                                     ++y) {
                                  differing.add_where(y, picture_.width(), [&](int x) {
                                    Color actual = picture_.at(x, y);
                                    actual.a |= forced_alpha;
                                    return std::bit_cast<std::uint32_t>(actual) !=
                                           std::bit_cast<std::uint32_t>(subject_.expected.at(x, y));
                                  });
                                }
                              });
    differing &= judged_;
    in_doubt_ = trusts_placard ? differing : judged_;
    return differing.size();
  }

  Findings examine(const Envelope& envelope) {
    const PixelSet measured = tightness_sample(picture_.width(), picture_.height());
    const bool trusts_placard = allows_placards_picture();
    PixelSet wanted = trusts_placard ? envelope::unsettled_by_winners(envelope, in_doubt_, subject_.winners,
                                                                      picture_, subject_.workers)
                                     : in_doubt_;
    wanted |= measured;
    wanted &= judged_;
    std::vector<Findings> found(subject_.workers.count());
    const auto total = static_cast<double>(wanted.size());
    std::atomic<std::uint64_t> reports = 0;
    envelope.visit(wanted, [&](int x, int y, const Outcomes& outcomes, int worker) {
      Findings& findings = found[worker];
      if (++findings.examined % kPixelsPerReport == 0 && options_.on_progress)
        options_.on_progress("judging", static_cast<double>(++reports * kPixelsPerReport) / total);
      if (measured.has(x, y)) findings.measure(outcomes);
      Color& expected = subject_.expected.at(x, y);
      if (!trusts_placard && envelope::excess(outcomes, expected, ignores_alpha()) > 0)
        expected = nearest_allowed(outcomes, expected, ignores_alpha());
      const float excess =
          in_doubt_.has(x, y) ? envelope::excess(outcomes, picture_.at(x, y), ignores_alpha()) : 0;
      if (excess <= 0) return true;
      offending_.add(x, y);
      findings.marks.emplace_back(x, y, mark_of(excess));
      if (outcomes.suspect()) ++findings.blame[*outcomes.suspect()];
      if (findings.is_milder_than(excess, x, y)) {
        findings.worst_excess = excess;
        findings.worst = {x, y, expected, picture_.at(x, y), golden::allowed_ranges(outcomes)};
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
  PixelSet judged_, in_doubt_, offending_;
};

}  // namespace

void check_picture_size(const Scene& scene, const Image& picture) {
  if (picture.width() != scene.width || picture.height() != scene.height) {
    throw InputError(fmt::format("the picture is {}x{}, but the scene's size is {}x{}", picture.width(),
                                 picture.height(), scene.width, scene.height));
  }
}

void check_mask(const Scene& scene, const Image& mask) {
  if (mask.width() != scene.width || mask.height() != scene.height) {
    throw InputError(fmt::format("the mask is {}x{}, but the scene's size is {}x{}", mask.width(),
                                 mask.height(), scene.width, scene.height));
  }
  if (std::all_of(mask.pixels().begin(), mask.pixels().end(), golden::is_masked_out))
    throw InputError("the mask is black all over, which leaves nothing to judge");
}

Verdict compare(const Scene& scene, const Image& picture, const CompareOptions& options) {
  check_picture_size(scene, picture);
  if (options.mask) check_mask(scene, *options.mask);
  Verdict verdict = Judge(scene, picture, options).judge();
  if (verdict.passed) return verdict;
  std::optional<Verdict> other;
  if (const auto from_files = golden::with_textures_from_files(scene, options.profile)) {
    other = Judge(*from_files, picture, golden::with_generated_mips(options)).judge();
    other->textures_from_files = true;
    // Generated mips allow more, so a few offenders less is no sign of which textures were used.
    if (2 * other->offending < verdict.offending) std::swap(verdict, *other);
  }
  if (verdict.passed || !options.diagnose) return verdict;
  if (options.on_progress) options.on_progress("looking for the cause", 1);
  diagnosis::diagnose({scene, picture, verdict}, options);
  if (!other || verdict.causes.size() == 1) return verdict;
  diagnosis::diagnose({scene, picture, *other}, options);
  const bool is_simpler =
      !other->causes.empty() && (verdict.causes.empty() || other->causes.size() < verdict.causes.size());
  return is_simpler ? std::move(*other) : std::move(verdict);
}

}  // namespace placard
