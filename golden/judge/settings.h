#pragma once

#include "placard/profile.h"

namespace placard::golden {

/// One legal way in which engines differ: a key of a profile's `pipeline` or `conventions`.
struct Setting {
  struct Value {
    int number;             ///< As `get` and `set` have it.
    std::string_view json;  ///< As a profile has it.
    std::string_view words;
    bool is_usual = true;  ///< A profile may give any value, but only these are tried on a picture.
  };

  std::string_view key;
  bool is_convention;
  /// Whether its values but the first only add to what is allowed, so that they fit some faults too.
  bool only_widens;
  std::vector<Value> values;  ///< The default, and then the others from the narrowest.
  int (*get)(const Profile&);
  void (*set)(Profile&, int number);

  [[nodiscard]] const Value& value(int number) const;
  /// Such as `"samples": 4`.
  [[nodiscard]] std::string entry(int number) const;
};

/// Those that show in a picture.
const std::vector<Setting>& settings();
const Setting& setting_named(std::string_view key);

}  // namespace placard::golden
