#include "placard/explain.h"

#include "base/checks.h"
#include "golden/judge/judging.h"
#include "golden/shared/srgb.h"

namespace placard {
namespace {

using envelope::Chance;

Candidate candidate_of(envelope::BillboardId id, const envelope::IntervalCard& card,
                       const envelope::Fragment& fragment, const envelope::Model& model) {
  const envelope::ModelLayer& layer = model.layers[id.layer];
  const auto pair = [](const envelope::Range& range) { return std::array{range.low, range.high}; };
  const auto depth_at = [&](double nearness) {
    return model.view.projection.perspective ? 1 / std::max(nearness, 0.0) : -nearness;
  };
  envelope::ColorRange color = fragment.color;
  for (std::size_t k = 0; k < 3 && model.conventions.linear_color; ++k) {
    color.low[k] = golden::linear_to_srgb(color.low[k]);
    color.high[k] = golden::linear_to_srgb(color.high[k]);
  }
  const Chance shows = std::min(fragment.shows, fragment.covers);
  Candidate candidate{.layer = id.layer,
                      .instance = id.instance,
                      .mode = layer.fill.alpha,
                      .cutoff = layer.fill.cutoff,
                      .on_an_edge = fragment.covers != Chance::kCertain,
                      .fate = shows == Chance::kCertain ? Candidate::Fate::kShows
                              : shows == Chance::kMaybe ? Candidate::Fate::kMayShow
                                                        : Candidate::Fate::kDiscarded,
                      .u = pair(fragment.u),
                      .v = pair(fragment.v),
                      .lod = pair(fragment.lod),
                      .alpha = {color.low[3] / 255, color.high[3] / 255},
                      .depth = {depth_at(fragment.nearness.high), depth_at(fragment.nearness.low)},
                      .color = golden::whole_levels(color.widened(envelope::Rgba::Constant(0.5F)))};
  for (int k = 0; k < card.image_count; ++k)
    candidate.images.push_back((card.first_image + k) % layer.shape.image_count);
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
  std::vector<std::pair<double, Candidate>> met;
  envelope::Envelope(subject.model, options.profile.precision, subject.workers)
      .visit(
          pixel,
          [&](int /*x*/, int /*y*/, const envelope::Outcomes& outcomes, int /*worker*/) {
            explanation.allowed = golden::allowed_ranges(outcomes);
            for (const auto& [nearest, candidate] : met) {
              if (nearest >= outcomes.occluder()) explanation.candidates.push_back(candidate);
            }
            return true;
          },
          [&](envelope::BillboardId id, const envelope::IntervalCard& card,
              const envelope::Fragment& fragment) {
            met.emplace_back(fragment.nearness.high, candidate_of(id, card, fragment, subject.model));
          });
  std::stable_sort(explanation.candidates.begin(), explanation.candidates.end(),
                   [](const Candidate& a, const Candidate& b) { return a.depth[0] < b.depth[0]; });
  return explanation;
}

}  // namespace placard
