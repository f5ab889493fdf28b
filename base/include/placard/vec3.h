#pragma once

namespace placard {

/// The world is right-handed, with +Y up.
struct Vec3 {
  double x = 0;
  double y = 0;
  double z = 0;

  bool operator==(const Vec3&) const = default;
};

}  // namespace placard
