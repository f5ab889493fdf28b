#pragma once

#include <functional>

#include "golden/judge/envelope/entries.h"
#include "golden/judge/envelope/interval_card.h"
#include "golden/judge/envelope/outcomes.h"
#include "golden/judge/envelope/pixel_set.h"

namespace placard::envelope {

/// What a device of some precision may draw at each pixel of a frame.
class Envelope {
 public:
  /// Returns false to stop early. Calls for one row of tiles come from one worker.
  using Visit = std::function<bool(int x, int y, const Outcomes& outcomes, int worker)>;
  /// `card` is null for a mesh's triangle.
  using Trace = std::function<void(const Entry& entry, const IntervalCard* card, const Fragment& fragment)>;

  /// The model and the workers must outlive it.
  Envelope(const Model& model, const Precision& precision, const base::Workers& workers);

  /// Returns whether every pixel was visited. `trace` is given each fragment that is not hidden, shown or
  /// not.
  // NOLINTNEXTLINE(modernize-use-nodiscard): most visitors never stop
  bool visit(const PixelSet& pixels, const Visit& visit, const Trace& trace = {}) const;

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  [[nodiscard]] const Tolerances& tolerances() const { return tolerances_; }

 private:
  const base::Workers& workers_;
  Tolerances tolerances_;
  std::vector<Entry> entries_;
};

}  // namespace placard::envelope
