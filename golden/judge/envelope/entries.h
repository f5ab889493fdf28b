#pragma once

#include "golden/judge/envelope/sample_outcomes.h"
#include "golden/shared/cards.h"
#include "raster/setup/box.h"

namespace placard::envelope {

/// A billboard or a mesh's triangle that may be in view.
struct Entry {
  static constexpr std::uint32_t kNoPart = ~0U;

  raster::Box box;
  BillboardId id;
  double nearest;
  /// Tested, blended, tested on top or blended on top: from 0 to 3.
  std::uint32_t pass;
  std::uint32_t part = kNoPart;   ///< For a triangle, the index into the model's parts.
  std::uint32_t first_index = 0;  ///< And its place in that part.
  double key = 0;                 ///< For a blended billboard, what it is sorted by.
  BlendOrder blend_order{};

  [[nodiscard]] bool blended() const { return pass % 2 == 1; }
};

/// Returns them by pass: tested ones from near to far, and blended ones in the order of drawing. It also fits
/// the tolerances to their depths.
std::vector<Entry> entries_of(Tolerances& tolerances, const base::Workers& workers);

golden::Card card_of(BillboardId id, const Tolerances& tolerances);

}  // namespace placard::envelope
