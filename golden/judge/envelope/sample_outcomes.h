#pragma once

#include <optional>
#include <vector>

#include "golden/judge/envelope/fragment.h"
#include "golden/judge/envelope/tolerances.h"

namespace placard::envelope {

/// Where a blended billboard comes in the order of drawing.
struct BlendOrder {
  Range key;   ///< What it is sorted by, such as the view depth of its position.
  bool exact;  ///< Whether it ties exactly with every billboard that rounding could swap it with.
};

/// How one billboard's fragments are blended.
struct Blend {
  BillboardId id;
  AlphaMode mode;
  BlendOrder order;
  bool writes_depth;
};

/// One thing that a sample may end up holding.
struct Outcome {
  ColorRange color;  ///< Premultiplied.
  Range nearness;
  std::optional<BillboardId> owner{};                ///< What wrote that depth, if that is certain.
  float rounding = 0;                                ///< What blending in eight bits may have lost.
  std::array<std::uint8_t, 2> kept_samples{0, 255};  ///< As in Fragment.
  bool is_unknown = false;
  // The blended fragments whose order is still in doubt let through at least the first, and add at most the
  // second.
  float group_clarity = 1;
  Rgba group_light = Rgba::Constant(0);
};

/// The colours that one sample may have: a range for each fragment that may win, since one range around them
/// all would accept any mix of leaf and sky. Give it tested fragments, then `end_tested`, and then blended
/// fragments in their order. `clear_depth` starts that again, over the result.
class SampleOutcomes {
 public:
  void clear(const Rgba& background);
  void clear_depth();

  /// A fragment farther than this is hidden.
  [[nodiscard]] double occluder() const { return occluder_; }
  /// Returns whether the fragment certainly hides all that was there.
  bool add_tested(const Fragment& fragment, bool must_cover, BillboardId id, const Model& model);
  void end_tested();
  /// Allows any colour that blended fragments no nearer than this could leave.
  void skip_blended(double nearest);
  /// Returns whether the fragment may show.
  bool add_blended(const Fragment& fragment, bool must_cover, const Blend& blend,
                   const Tolerances& tolerances);

  [[nodiscard]] const std::vector<Outcome>& outcomes() const { return outcomes_; }
  [[nodiscard]] bool undecided() const { return undecided_ || outcomes_.size() > 1; }

 private:
  /// The blended fragments that rounding may have put in another order.
  struct Group {
    double key = kInfinity;
    bool writes_depth = false;
    Outcome any_order{};  ///< It holds the result of any of them, drawn in any order.
  };

  void join_group(const Fragment& fragment, const Blend& blend, bool starts, const Tolerances& tolerances);

  void merge_alike();

  std::vector<Outcome> outcomes_;
  double occluder_ = -kInfinity;
  std::optional<BillboardId> certain_;  ///< The nearest that certainly shows, unless something hides it.
  bool undecided_ = false;
  Group group_;
};

}  // namespace placard::envelope
