#pragma once

#include <optional>
#include <vector>

#include "golden/judge/envelope/interval_card.h"

namespace placard::envelope {

struct BillboardId {
  std::uint32_t layer, instance;

  bool operator<(const BillboardId& other) const {
    return std::pair(layer, instance) < std::pair(other.layer, other.instance);
  }
};

/// Where a blended billboard comes in the order of drawing.
struct BlendOrder {
  Range depth;  ///< The view depth of its position.
  bool exact;   ///< Whether it ties exactly with every billboard that rounding could swap it with.
};

/// The colours that one pixel may have: a range for each fragment that may win, since one range around them
/// all would accept any mix of leaf and sky. Give it tested fragments, then `end_tested`, then blended
/// fragments from far to near, and then `finish`.
class Outcomes {
 public:
  void clear();

  /// A fragment farther than this is hidden.
  [[nodiscard]] double occluder() const { return occluder_; }
  void add_tested(const Fragment& fragment, BillboardId id);
  void end_tested(const Rgba& background);
  void add_blended(const Fragment& fragment, BillboardId id, AlphaMode mode, const BlendOrder& blend_order,
                   const Tolerances& tolerances);
  void finish(const Tolerances& tolerances);
  /// Notes a fragment that cannot show, so that its billboard can be blamed.
  void note_discarded(BillboardId id);

  /// After `finish`, the allowed colours in the picture's levels, premultiplied.
  [[nodiscard]] const std::vector<ColorRange>& allowed() const { return allowed_; }
  [[nodiscard]] bool covered() const { return covered_; }
  [[nodiscard]] bool undecided() const { return undecided_ || allowed_.size() > 1; }
  /// The billboard that has most to do with the pixel.
  [[nodiscard]] std::optional<BillboardId> suspect() const { return suspect_; }
  /// The first that certainly shows, unless something hides it.
  [[nodiscard]] std::optional<BillboardId> certain() const { return certain_; }

 private:
  struct Outcome {
    ColorRange color;
    Range nearness;
    float rounding = 0;  ///< What blending in eight bits may have lost.
    // The blended fragments whose order is still in doubt let through at least the first, and add at most the
    // second.
    Rgba group_clarity = Rgba::Constant(1);
    Rgba group_light = Rgba::Constant(0);
  };

  std::vector<Outcome> outcomes_;
  std::vector<ColorRange> allowed_;
  double occluder_ = -kInfinity;
  double group_depth_ = kInfinity;
  std::optional<BillboardId> suspect_, certain_;
  bool covered_ = false;
  bool undecided_ = false;
};

/// By how many levels a pixel lies outside a range. It is allowed if this is not above 0.
float excess(const ColorRange& allowed, Color actual, bool ignore_alpha);
float excess(const Outcomes& outcomes, Color actual, bool ignore_alpha);

}  // namespace placard::envelope
