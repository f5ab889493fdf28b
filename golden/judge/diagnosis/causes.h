#pragma once

#include <functional>
#include <set>
#include <span>
#include <string>

#include "golden/judge/envelope/outcomes.h"

namespace placard::diagnosis {

/// The frame as an engine with some fault would draw it.
struct Trial {
  envelope::Model model;
  std::span<envelope::ModelLayer> faulty_layers{};
  // What then becomes of the picture.
  bool flipped = false;
  bool mirrored = false;
  bool red_and_blue_swapped = false;
  float (*curve)(float) = nullptr;
};

struct Cause {
  /// With a place, as for fmt::format, for the amount.
  std::string text;
  std::function<void(Trial& trial, double amount)> apply;
  std::vector<double> amounts{0};
  double step = 0;             ///< If not 0, the best amount is refined within this distance.
  bool must_mend_all = false;  ///< For one that mends most pixels of many other faults too.
};

/// What is known of a failure, for the causes that depend on it.
struct Clues {
  int most_images;
  std::optional<Color> background;  ///< The colour of an offending pixel that should show the background.
  std::set<envelope::BillboardId> blamed;
};

/// Where two explain a picture equally well, the earlier is the likelier.
std::vector<Cause> known_causes(const Clues& clues);

}  // namespace placard::diagnosis
