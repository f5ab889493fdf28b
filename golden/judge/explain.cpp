#include "placard/explain.h"

#include "base/checks.h"
#include "golden/judge/judging.h"

namespace placard {
namespace {

using envelope::Chance;

Candidate candidate_of(const envelope::Entry& entry, const envelope::IntervalCard* card,
                       const envelope::Fragment& fragment, const envelope::Tolerances& tolerances) {
  const envelope::Model& model = tolerances.model;
  const envelope::ModelLayer& layer = model.layers[entry.id.layer];
  const raster::Material& fill = card != nullptr ? layer.fill : model.parts[entry.part].fill;
  const auto pair = [](const envelope::Range& range) { return std::array{range.low, range.high}; };
  const auto depth_at = [&](double nearness) {
    return model.view.projection.perspective ? 1 / std::max(nearness, 0.0) : -nearness;
  };
  const envelope::ColorRange color = fragment.is_unknown          ? envelope::ColorRange::any()
                                     : model.state.blends_light() ? fragment.color.through(envelope::encoded)
                                                                  : fragment.color;
  const bool on_an_edge = fragment.must_cover != tolerances.pattern.all;
  const Chance shows = std::min(fragment.shows, on_an_edge ? Chance::kMaybe : Chance::kCertain);
  Candidate candidate{.layer = entry.id.layer,
                      .instance = entry.id.instance,
                      .mode = fill.alpha,
                      .cutoff = fill.cutoff,
                      .on_an_edge = on_an_edge,
                      .fate = shows == Chance::kCertain ? Candidate::Fate::kShows
                              : shows == Chance::kMaybe ? Candidate::Fate::kMayShow
                                                        : Candidate::Fate::kDiscarded,
                      .lod = pair(fragment.lod),
                      .alpha = {color.low[3] / 255, color.high[3] / 255},
                      .depth = {depth_at(fragment.nearness.high), depth_at(fragment.nearness.low)},
                      .color = golden::whole_levels(color.widened(envelope::Rgba::Constant(0.5F)))};
  if (card == nullptr) return candidate;
  candidate.u = pair(card->place()[0]);
  candidate.v = pair(card->place()[1]);
  for (int k = 0; k < card->image_count; ++k)
    candidate.images.push_back((card->first_image + k) % layer.shape.image_count);
  return candidate;
}

}  // namespace

Explanation explain(const Scene& scene, int x, int y, const CompareOptions& options) {
  if (x < 0 || y < 0 || x >= scene.width || y >= scene.height)
    throw InputError(
        fmt::format("pixel ({}, {}) is outside the frame, which is {}x{}", x, y, scene.width, scene.height));
  const golden::Subject subject(scene, options, {x, y, 1, 1});
  envelope::PixelSet pixel(scene.width, scene.height);
  pixel.add(x, y);

  Explanation explanation{x, y, subject.expected.at(0, 0), options.profile.name};
  struct Met {
    bool on_top;
    double nearest;
    Candidate candidate;
  };
  std::vector<Met> met;
  double occluder = 0;
  const envelope::Envelope envelope(subject.model, options.profile.precision, subject.workers);
  envelope.visit(
      pixel,
      [&](int /*x*/, int /*y*/, const envelope::Outcomes& outcomes, int /*worker*/) {
        explanation.allowed = golden::allowed_ranges(outcomes);
        occluder = outcomes.occluder();
        return true;
      },
      [&](const envelope::Entry& entry, const envelope::IntervalCard* card,
          const envelope::Fragment& fragment) {
        met.push_back({scene.layers[entry.id.layer].on_top, fragment.nearness.high,
                       candidate_of(entry, card, fragment, envelope.tolerances())});
      });
  std::stable_sort(met.begin(), met.end(), [](const Met& a, const Met& b) {
    return std::pair(a.on_top, a.nearest) > std::pair(b.on_top, b.nearest);
  });
  for (const Met& each : met) {
    const Candidate& candidate = each.candidate;
    // The occluder is of the last depth buffer, and whatever hides all on top hides all below.
    const bool is_below = !each.on_top && met[0].on_top;
    if (is_below ? std::isinf(occluder) : each.nearest >= occluder)
      explanation.candidates.push_back(candidate);
  }
  return explanation;
}

}  // namespace placard
