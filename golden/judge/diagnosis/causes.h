#pragma once

#include <functional>
#include <set>
#include <span>
#include <string>

#include "golden/judge/envelope/model.h"

namespace placard::diagnosis {

/// What is known of a failure, for the causes that depend on it.
struct Clues {
  std::optional<Color> background{};  ///< The colour of an offending pixel that should show the background.
  std::set<envelope::BillboardId> blamed{};
  bool errors_go_both_ways = false;  ///< Whether pixels are about as often too bright as too dark.
};

/// The frame as an engine with some fault or setting would draw it.
struct Trial {
  envelope::Model model;
  Profile profile;  ///< The model's render state is made anew from it.
  const Clues& clues;
  std::span<envelope::ModelLayer> faulty_layers{};
  // What then becomes of the picture.
  bool flipped = false;
  bool mirrored = false;
  bool red_and_blue_swapped = false;
  bool left_premultiplied = false;
  bool blank = false;
  bool ignores_scenes_srgb = false;
  envelope::ColorCurve curve{};
};

using Apply = std::function<void(Trial& trial, double amount)>;

struct KnownCause {
  enum class Kind { kFault, kSetting, kWideningSetting };

  std::string id;
  std::string text;  ///< With a place, as for fmt::format, for the amount.
  Apply apply;
  std::vector<double> amounts{0};
  double step = 0;  ///< If not 0, the amount may be anything, and is refined from steps of this size.
  Kind kind = Kind::kFault;
};

/// Where two explain a picture equally well, the earlier is the likelier.
/// Several may share an id.
const std::vector<KnownCause>& known_causes();

const KnownCause& cause_named(std::string_view id);

// Each stage's faults.
std::vector<KnownCause> picture_causes();
std::vector<KnownCause> selection_causes();
std::vector<KnownCause> texture_causes();
std::vector<KnownCause> color_causes();
std::vector<KnownCause> fill_causes();
std::vector<KnownCause> transform_causes();

Apply on_trial(void (*change)(Trial&));
Apply on_layers(const std::function<void(envelope::ModelLayer&)>& change);
Apply on_layers_by(const std::function<void(envelope::ModelLayer&, double amount)>& change);
Apply on_instances(void (*change)(Instance&));
/// Gives the layer a copy of its instances to change.
std::vector<Instance>& own_instances(envelope::ModelLayer& layer);

struct Direction {
  int right, up;
  std::string_view name;
};

inline constexpr std::array<Direction, 8> kDirections{{{1, 1, "right and up"},
                                                       {-1, -1, "left and down"},
                                                       {1, -1, "right and down"},
                                                       {-1, 1, "left and up"},
                                                       {1, 0, "right"},
                                                       {-1, 0, "left"},
                                                       {0, 1, "up"},
                                                       {0, -1, "down"}}};

}  // namespace placard::diagnosis
