#include "golden/judge/diagnosis/inquiry.h"

#include "golden/judge/judging.h"
#include "placard/process.h"

namespace placard::diagnosis {
namespace {

using envelope::kTileSide;
using envelope::PixelSet;
using raster::Box;

constexpr std::size_t kOffendingTiles = 16;
constexpr std::size_t kTiles = 24;
/// The probes are this many pixels that offend, and as many that do not.
constexpr std::size_t kProbes = 96;
/// An amount that was estimated may leave this share of the offenders.
constexpr double kLeftByEstimate = 0.01;
/// A fault must rule out the expected colour at this share of the offending pixels.
constexpr double kSharp = 0.25;
/// From this many instances on, only those near the tiles are tried.
constexpr std::size_t kCrowd = 500;

bool offends(const Verdict& verdict, int x, int y) {
  return !verdict.passed && verdict.offenders.at(x, y).a != 0;
}

/// Tiles spread evenly among those with offending pixels, and a few among the others that show billboards.
std::vector<Box> choose_tiles(const Verdict& verdict, Color background) {
  const Image& expected = verdict.expected;
  std::vector<Box> offending;
  std::vector<Box> others;
  for (int top = 0; top < expected.height(); top += kTileSide) {
    for (int left = 0; left < expected.width(); left += kTileSide) {
      const Box tile = raster::intersection({left, top, left + kTileSide, top + kTileSide},
                                            {0, 0, expected.width(), expected.height()});
      bool has_offender = false;
      bool is_bare = true;
      for (int y = tile.top; y < tile.bottom; ++y) {
        for (int x = tile.left; x < tile.right; ++x) {
          has_offender = has_offender || offends(verdict, x, y);
          is_bare = is_bare && expected.at(x, y) == background;
        }
      }
      if (has_offender || !is_bare) (has_offender ? offending : others).push_back(tile);
    }
  }
  std::vector<Box> chosen = spread_among(offending, kOffendingTiles);
  for (const Box& tile : spread_among(others, kTiles - chosen.size())) chosen.push_back(tile);
  return chosen;
}

/// By how many levels a picture's pixel lies outside all that a trial allows.
float excess_under(const Trial& trial, const Image& picture, int x, int y,
                   const envelope::Outcomes& outcomes) {
  Color actual =
      picture.at(trial.mirrored ? picture.width() - 1 - x : x, trial.flipped ? picture.height() - 1 - y : y);
  if (trial.red_and_blue_swapped) std::swap(actual.r, actual.b);
  float least = std::numeric_limits<float>::max();
  for (envelope::ColorRange range : outcomes.allowed()) {
    if (trial.curve) range = envelope::curved(range, trial.curve).widened({0.5F, 0.5F, 0.5F, 0});
    if (trial.left_premultiplied) {
      const float alpha = static_cast<float>(actual.a) / 255;
      range = range * envelope::Rgba{alpha, alpha, alpha, 1};
    }
    least = std::min(least, envelope::excess(range, actual, trial.model.state.ignore_alpha));
  }
  return least;
}

}  // namespace

Inquiry::Inquiry(const Case& subject, const CompareOptions& options)
    : case_(subject),
      scene_from_files_(subject.verdict.textures_from_files
                            ? golden::with_textures_from_files(subject.scene, options.profile)
                            : std::nullopt),
      profile_(scene_from_files_ ? golden::with_generated_mips(options).profile : options.profile),
      model_(envelope::model_of(scene_from_files_ ? *scene_from_files_ : subject.scene,
                                subject.scene.cameras[options.frame], profile_,
                                base::Workers(options.threads.value_or(default_thread_count())))),
      sample_(subject.scene.width, subject.scene.height),
      offending_(sample_),
      probes_(sample_),
      glanced_(sample_),
      is_blank_(std::adjacent_find(subject.picture.pixels().begin(), subject.picture.pixels().end(),
                                   std::not_equal_to()) == subject.picture.pixels().end()) {
  golden::spell_out_linear_color(profile_.conventions, profile_.pipeline);
  const std::vector<Box> tiles = choose_tiles(subject.verdict, model_.state.background_of(model_.background));
  choose_pixels(tiles, golden::judged_pixels(subject.scene, options));
  gather_clues(tiles, base::Workers(1));
}

void Inquiry::choose_pixels(const std::vector<Box>& tiles, const PixelSet& judged) {
  std::array<std::vector<std::array<int, 2>>, 2> shown;
  const Color background = model_.state.background_of(model_.background);
  std::array<std::uint64_t, 2> too_dark_and_bright{};
  for (const Box& tile : tiles) {
    for (int y = tile.top; y < tile.bottom; ++y) {
      for (int x = tile.left; x < tile.right; ++x) {
        if (!judged.has(x, y)) continue;
        sample_.add(x, y);
        const Color expected = case_.verdict.expected.at(x, y);
        const Color actual = case_.picture.at(x, y);
        const bool is_offender = offends(case_.verdict, x, y);
        if (is_offender || expected != background) shown[is_offender ? 1 : 0].push_back({x, y});
        if (!is_offender) continue;
        offending_.add(x, y);
        ++too_dark_and_bright[actual.r + actual.g + actual.b > expected.r + expected.g + expected.b ? 1 : 0];
        if (expected == background) clues_.background = actual;
      }
    }
  }
  clues_.errors_go_both_ways = 8 * std::min(too_dark_and_bright[0], too_dark_and_bright[1]) > offenders();
  for (const auto& pixels : shown) {
    for (const auto& [x, y] : spread_among(pixels, kProbes)) probes_.add(x, y);
  }
  for (const auto& [x, y] : spread_among(shown[1], kProbes / 4)) glanced_.add(x, y);
}

void Inquiry::gather_clues(const std::vector<Box>& tiles, const base::Workers& workers) {
  std::vector<std::set<std::uint32_t>> kept(model_.layers.size());
  std::set<envelope::BillboardId> blamed;
  std::vector<std::uint64_t> blame(model_.layers.size());
  const envelope::Envelope envelope(model_, profile_.precision, workers);
  envelope.visit(offending_, [&](int /*x*/, int /*y*/, const envelope::Outcomes& outcomes, int /*worker*/) {
    if (!outcomes.suspect() || !outcomes.covered()) return true;
    blamed.insert(*outcomes.suspect());
    ++blame[outcomes.suspect()->layer];
    return true;
  });
  if (blame.size() > 1) worst_layer_ = std::max_element(blame.begin(), blame.end()) - blame.begin();
  for (const envelope::Entry& entry : envelope.entries()) {
    const int margin = std::max(entry.box.width(), entry.box.height()) + 2;
    const Box reach{entry.box.left - margin, entry.box.top - margin, entry.box.right + margin,
                    entry.box.bottom + margin};
    if (std::any_of(tiles.begin(), tiles.end(),
                    [&](const Box& tile) { return !intersection(tile, reach).empty(); }))
      kept[entry.id.layer].insert(entry.id.instance);
  }
  for (std::uint32_t k = 0; k < kept.size(); ++k) {
    envelope::ModelLayer& layer = model_.layers[k];
    auto instances = std::make_shared<std::vector<Instance>>();
    for (std::uint32_t index = 0; index < layer.instances->size(); ++index) {
      if (layer.instances->size() >= kCrowd && !kept[k].contains(index)) continue;
      if (blamed.contains({k, index}))
        clues_.blamed.insert({k, static_cast<std::uint32_t>(instances->size())});
      instances->push_back((*layer.instances)[index]);
    }
    layer.instances = instances;
  }
}

Misfit Inquiry::misfit(const Hypothesis& hypothesis, const Image& picture, const PixelSet& pixels,
                       std::uint64_t most) const {
  Trial trial{model_, profile_, clues_};
  for (const Supposition& each : hypothesis) {
    trial.faulty_layers =
        each.layer ? std::span(trial.model.layers).subspan(*each.layer, 1) : trial.model.layers;
    each.cause->apply(trial, each.amount);
  }
  if (trial.blank && is_blank_ && &picture == &case_.picture && !clues_.blamed.empty()) return {};
  if (trial.blank) return {std::numeric_limits<std::uint64_t>::max(), std::numeric_limits<double>::max()};
  const Scene plain;
  trial.model.state = {trial.ignores_scenes_srgb ? plain : *model_.scene, trial.profile.conventions,
                       trial.profile.pipeline};
  const base::Workers alone(1);
  Misfit found;
  envelope::Envelope(trial.model, profile_.precision, alone)
      .visit(pixels, [&](int x, int y, const envelope::Outcomes& outcomes, int /*worker*/) {
        const float excess = excess_under(trial, picture, x, y, outcomes);
        if (excess <= 0) return true;
        found.error += std::log2(1.5F + excess);
        return ++found.offenders <= most;
      });
  return found;
}

Misfit Inquiry::glance(const Hypothesis& hypothesis) const {
  return misfit(hypothesis, case_.picture, glanced_, kProbes);
}

Misfit Inquiry::probe(const Hypothesis& hypothesis) const {
  return misfit(hypothesis, case_.picture, probes_, probes_.size());
}

Misfit Inquiry::test(const Hypothesis& hypothesis, std::uint64_t most) const {
  return misfit(hypothesis, case_.picture, sample_, most);
}

bool Inquiry::is_explained_by(const Hypothesis& hypothesis) const {
  const bool is_estimated = std::any_of(hypothesis.begin(), hypothesis.end(),
                                        [](const Supposition& each) { return each.cause->step > 0; });
  const auto most =
      static_cast<std::uint64_t>(is_estimated ? kLeftByEstimate * static_cast<double>(offenders()) : 0);
  return misfit(hypothesis, case_.picture, probes_, most).offenders <= most &&
         test(hypothesis, most).offenders <= most;
}

bool Inquiry::would_show(const Hypothesis& hypothesis) const {
  return misfit(hypothesis, case_.verdict.expected, sample_, 0).offenders > 0;
}

bool Inquiry::is_sharp(const Hypothesis& hypothesis) const {
  const auto enough = static_cast<std::uint64_t>(kSharp * static_cast<double>(offenders()));
  return misfit(hypothesis, case_.verdict.expected, offending_, enough).offenders > enough;
}

}  // namespace placard::diagnosis
