#pragma once

#include "golden/judge/diagnosis/causes.h"
#include "golden/judge/diagnosis/diagnose.h"
#include "golden/judge/envelope/pixel_set.h"
#include "raster/setup/box.h"

namespace placard::diagnosis {

/// At most this many of the items, evenly spaced.
template <class Item>
std::vector<Item> spread_among(const std::vector<Item>& items, std::size_t most) {
  const std::size_t count = std::min(most, items.size());
  std::vector<Item> chosen(count);
  for (std::size_t k = 0; k < count; ++k) chosen[k] = items[(2 * k + 1) * items.size() / (2 * count)];
  return chosen;
}

struct Supposition {
  const KnownCause* cause;
  double amount = 0;
  std::optional<std::size_t> layer{};  ///< The only one that has the fault.

  bool operator==(const Supposition&) const = default;
};

/// What holds all at once.
using Hypothesis = std::vector<Supposition>;

/// How badly a hypothesis fits some of a picture's pixels.
struct Misfit {
  std::uint64_t offenders = 0;
  double error = 0;  ///< It grows slowly with each offender's excess, so a search can follow it downhill.
};

/// Judges samples of one picture as if hypotheses were meant. Any thread may use it.
class Inquiry {
 public:
  Inquiry(const Case& subject, const CompareOptions& options);
  Inquiry(const Inquiry&) = delete;
  Inquiry& operator=(const Inquiry&) = delete;

  /// On a few dozen pixels that offend.
  [[nodiscard]] Misfit glance(const Hypothesis& hypothesis) const;
  /// On a few hundred pixels, half of which offend.
  [[nodiscard]] Misfit probe(const Hypothesis& hypothesis) const;
  /// On whole tiles. It may stop once it has found more than `most` offenders.
  [[nodiscard]] Misfit test(const Hypothesis& hypothesis, std::uint64_t most) const;
  /// Whether the picture is what an engine would draw if this were so.
  [[nodiscard]] bool is_explained_by(const Hypothesis& hypothesis) const;
  /// Whether the expected picture could not be drawn if this were so.
  [[nodiscard]] bool would_show(const Hypothesis& hypothesis) const;
  /// Whether it rules out what was expected at the offending pixels, and does not just allow more there.
  [[nodiscard]] bool is_sharp(const Hypothesis& hypothesis) const;

  /// Within the tiles.
  [[nodiscard]] std::uint64_t offenders() const { return offending_.size(); }
  /// The layer with most to do with them, if there are several.
  [[nodiscard]] std::optional<std::size_t> worst_layer() const { return worst_layer_; }

 private:
  void choose_pixels(const std::vector<raster::Box>& tiles, const envelope::PixelSet& judged);
  void gather_clues(const std::vector<raster::Box>& tiles, const base::Workers& workers);
  [[nodiscard]] Misfit misfit(const Hypothesis& hypothesis, const Image& picture,
                              const envelope::PixelSet& pixels, std::uint64_t most) const;

  Case case_;
  std::optional<Scene> scene_from_files_;
  Profile profile_;
  envelope::Model model_;
  envelope::PixelSet sample_, offending_, probes_, glanced_;
  Clues clues_;
  std::optional<std::size_t> worst_layer_;
  bool is_blank_;
};

}  // namespace placard::diagnosis
