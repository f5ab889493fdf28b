#pragma once

#include <functional>

#include "golden/judge/envelope/outcomes.h"
#include "golden/judge/envelope/pixel_set.h"

namespace placard::envelope {

/// What a device of some precision may draw at each pixel of a frame.
class Envelope {
 public:
  /// A billboard that may be in view.
  struct Entry {
    raster::Box box;
    BillboardId id;
    double nearest;
    double depth;  ///< The view depth of its position.
    BlendOrder blend_order;
  };

  /// Returns false to stop early. Calls for one row of tiles come from one worker.
  using Visit = std::function<bool(int x, int y, const Outcomes& outcomes, int worker)>;
  using Trace = std::function<void(BillboardId id, const IntervalCard& card, const Fragment& fragment)>;

  /// The model and the workers must outlive it.
  Envelope(const Model& model, const Precision& precision, const base::Workers& workers);

  /// Returns whether every pixel was visited. `trace` is given each fragment that is not hidden, shown or
  /// not.
  // NOLINTNEXTLINE(modernize-use-nodiscard): most visitors never stop
  bool visit(const PixelSet& pixels, const Visit& visit, const Trace& trace = {}) const;

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

 private:
  class Tile;

  const Model& model_;
  const base::Workers& workers_;
  /// Tested ones from near to far, and then blended ones from far to near.
  std::vector<Entry> entries_;
  std::optional<Tolerances> tolerances_;
};

}  // namespace placard::envelope
