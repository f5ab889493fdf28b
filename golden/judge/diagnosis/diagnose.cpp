#include "golden/judge/diagnosis/diagnose.h"

#include <fmt/core.h>

#include <atomic>

#include "golden/judge/diagnosis/causes.h"

namespace placard::diagnosis {
namespace {

using envelope::kTileSide;
using envelope::PixelSet;
using raster::Box;

constexpr std::size_t kOffendingTiles = 12;
constexpr std::size_t kTiles = 18;
/// Fewer offending pixels than this fit too many causes by chance.
constexpr std::uint64_t kLeastEvidence = 8;
/// A cause is tried on all of the tiles only if it mends a third of this many offending pixels.
constexpr std::uint64_t kProbes = 96;
/// A cause fits if it leaves no more than this share of the offending pixels, counting those that it adds.
constexpr double kFit = 0.15;
/// From this many instances on, only those near the tiles are tried.
constexpr std::size_t kCrowd = 500;

/// Tiles spread evenly among those with offending pixels, and a few among the others that show billboards.
std::vector<Box> choose_tiles(const Failure& failure) {
  const Image& expected = failure.subject.expected;
  std::vector<Box> offending;
  std::vector<Box> others;
  for (int top = 0; top < expected.height(); top += kTileSide) {
    for (int left = 0; left < expected.width(); left += kTileSide) {
      const Box tile = raster::intersection({left, top, left + kTileSide, top + kTileSide},
                                            {0, 0, expected.width(), expected.height()});
      std::uint32_t any = 0;
      bool is_bare = true;
      for (int y = tile.top; y < tile.bottom; ++y) {
        any |= failure.offending.word(left, y);
        const std::span row(&expected.at(left, y), tile.width());
        is_bare =
            is_bare && std::count(row.begin(), row.end(), failure.subject.model.background) == tile.width();
      }
      if (any != 0 || !is_bare) (any != 0 ? offending : others).push_back(tile);
    }
  }
  std::vector<Box> chosen;
  for (const auto& [tiles, most] : {std::pair(&offending, kOffendingTiles),
                                    {&others, kTiles - std::min(offending.size(), kOffendingTiles)}}) {
    const std::size_t count = std::min(most, tiles->size());
    for (std::size_t k = 0; k < count; ++k)
      chosen.push_back((*tiles)[(2 * k + 1) * tiles->size() / (2 * count)]);
  }
  return chosen;
}

class Inquiry {
 public:
  explicit Inquiry(const Failure& failure)
      : failure_(failure),
        model_(failure.subject.model),
        sample_(failure.picture.width(), failure.picture.height()),
        probes_(sample_) {
    const std::vector<Box> tiles = choose_tiles(failure);
    for (const Box& tile : tiles) {
      for (int y = tile.top; y < tile.bottom; ++y) {
        for (int x = tile.left; x < tile.right; ++x) sample_.add(x, y);
      }
    }
    std::vector<std::array<int, 2>> offenders;
    sample_.for_each([&](int x, int y) {
      if (!failure.offending.has(x, y)) return;
      offenders.push_back({x, y});
      if (failure.subject.expected.at(x, y) == model_.background)
        clues_.background = failure.picture.at(x, y);
    });
    offenders_ = offenders.size();
    for (std::size_t k = 0; k < offenders_; k += offenders_ / kProbes + 1)
      probes_.add(offenders[k][0], offenders[k][1]);
    keep_instances_near(tiles);
  }

  /// Tries each cause on one layer, or on all of them.
  std::string best_cause(std::optional<std::size_t> layer) {
    layer_ = layer;
    std::uint64_t best = static_cast<std::uint64_t>(kFit * static_cast<double>(offenders_)) + 1;
    std::string text;
    for (const Cause& cause : known_causes(clues_)) {
      const auto [amount, left] = best_amount(cause, cause.step > 0 ? offenders_ : best);
      if (left >= best || (cause.must_mend_all && left > 0)) continue;
      best = left;
      text = fmt::format(fmt::runtime(cause.text), amount);
      if (best == 0) break;
    }
    return text;
  }

 private:
  void keep_instances_near(const std::vector<Box>& tiles) {
    std::vector<std::vector<std::uint32_t>> kept(model_.layers.size());
    for (const envelope::Envelope::Entry& entry : failure_.envelope.entries()) {
      const int margin = std::max(entry.box.width(), entry.box.height()) / 2 + 2;
      const Box reach{entry.box.left - margin, entry.box.top - margin, entry.box.right + margin,
                      entry.box.bottom + margin};
      if (std::any_of(tiles.begin(), tiles.end(),
                      [&](const Box& tile) { return !intersection(tile, reach).empty(); }))
        kept[entry.id.layer].push_back(entry.id.instance);
    }
    for (std::uint32_t k = 0; k < kept.size(); ++k) {
      envelope::ModelLayer& layer = model_.layers[k];
      clues_.most_images = std::max(clues_.most_images, layer.shape.image_count);
      if (layer.instances->size() < kCrowd) {
        kept[k].resize(layer.instances->size());
        std::iota(kept[k].begin(), kept[k].end(), 0);
      }
      std::sort(kept[k].begin(), kept[k].end());
      auto instances = std::make_shared<std::vector<Instance>>();
      for (const std::uint32_t index : kept[k]) {
        if (failure_.blame.contains({k, index}))
          clues_.blamed.insert({k, static_cast<std::uint32_t>(instances->size())});
        instances->push_back((*layer.instances)[index]);
      }
      layer.instances = instances;
    }
  }

  [[nodiscard]] bool allows(const Trial& trial, int x, int y, const envelope::Outcomes& outcomes) const {
    const Image& picture = failure_.picture;
    Color actual = picture.at(trial.mirrored ? picture.width() - 1 - x : x,
                              trial.flipped ? picture.height() - 1 - y : y);
    // A fault in colour may lie in the textures, and leave the background alone.
    const bool shows_background = actual == trial.model.background;
    const Color as_found = actual;
    if (trial.red_and_blue_swapped) std::swap(actual.r, actual.b);
    return std::any_of(outcomes.allowed().begin(), outcomes.allowed().end(), [&](envelope::ColorRange range) {
      if (shows_background && envelope::excess(range, as_found, false) <= 0) return true;
      for (std::size_t k = 0; k < 3 && trial.curve != nullptr; ++k) {
        range.low[k] = trial.curve(range.low[k]) - 1;
        range.high[k] = trial.curve(range.high[k]) + 1;
      }
      return envelope::excess(range, actual, trial.model.conventions.ignore_alpha) <= 0;
    });
  }

  /// How many of the sample's pixels offend under a cause, or `limit` if no fewer than that.
  [[nodiscard]] std::uint64_t offenders_under(const Cause& cause, double amount, std::uint64_t limit) const {
    Trial trial{model_};
    trial.faulty_layers = layer_ ? std::span(trial.model.layers).subspan(*layer_, 1) : trial.model.layers;
    cause.apply(trial, amount);
    const envelope::Envelope envelope(trial.model, failure_.precision, failure_.subject.workers);
    const auto count = [&](const PixelSet& pixels, std::uint64_t most) {
      std::atomic<std::uint64_t> found = 0;
      envelope.visit(pixels, [&](int x, int y, const envelope::Outcomes& outcomes, int /*worker*/) {
        return allows(trial, x, y, outcomes) || ++found < most;
      });
      return std::min(found.load(), most);
    };
    const std::uint64_t too_many = probes_.size() * 2 / 3 + 1;
    return count(probes_, too_many) == too_many ? limit : count(sample_, limit);
  }

  [[nodiscard]] std::pair<double, std::uint64_t> best_amount(const Cause& cause, std::uint64_t limit) const {
    std::pair<double, std::uint64_t> best{0, limit};
    const auto consider = [&](double amount) {
      const std::uint64_t left = best.second == 0 ? 0 : offenders_under(cause, amount, best.second);
      if (left < best.second) best = {amount, left};
    };
    std::for_each(cause.amounts.begin(), cause.amounts.end(), consider);
    for (int halvings = 0; halvings < 3 && cause.step > 0 && best.second < limit; ++halvings) {
      const double middle = best.first;
      for (const double sign : {-1, 1}) consider(middle + sign * std::ldexp(cause.step, -halvings));
    }
    return best;
  }

  const Failure& failure_;
  envelope::Model model_;
  PixelSet sample_, probes_;
  std::uint64_t offenders_ = 0;
  Clues clues_{1, {}, {}};
  std::optional<std::size_t> layer_;
};

}  // namespace

std::string likely_cause(const Failure& failure) {
  const auto pixels = failure.picture.pixels();
  if (std::all_of(pixels.begin(), pixels.end(), [&](Color color) { return color == pixels[0]; }) &&
      failure.offending.size() > 0 && !failure.blame.empty())
    return "the picture is blank: nothing was drawn, or it was read back too early";

  if (failure.offending.size() < kLeastEvidence) return "";
  Inquiry inquiry(failure);
  std::string cause = inquiry.best_cause(std::nullopt);
  if (!cause.empty() || failure.subject.model.layers.size() == 1 || failure.blame.empty()) return cause;
  const std::size_t layer =
      std::max_element(failure.blame.begin(), failure.blame.end(), [](const auto& a, const auto& b) {
        return a.second < b.second;
      })->first.layer;
  cause = inquiry.best_cause(layer);
  return cause.empty() ? cause : fmt::format("in layer {}, {}", layer, cause);
}

}  // namespace placard::diagnosis
