#pragma once

#include <array>
#include <optional>
#include <variant>

#include "placard/vec3.h"

namespace placard {

struct LookAt {
  Vec3 eye{0, 0, 1};
  Vec3 target{};
  std::optional<Vec3> up{};              ///< By default +Y, or -Z when looking straight down or up.
  double fov_y = 50;                     ///< In degrees.
  std::optional<double> ortho_height{};  ///< Makes the camera orthographic.
  double near_plane = 0.1;
  std::optional<double> far_plane{};

  bool operator==(const LookAt&) const = default;
};

/// Four rows, for column vectors.
using Matrix4 = std::array<std::array<double, 4>, 4>;

enum class ClipSpace {
  kGl,      ///< Depth from -1 to 1.
  kD3d,     ///< Depth from 0 to 1.
  kVulkan,  ///< Depth from 0 to 1, and y down.
};

/// An engine's own matrices. Depth may be reversed, infinite or both.
struct CameraMatrices {
  Matrix4 view{};
  Matrix4 projection{};
  ClipSpace clip = ClipSpace::kGl;

  bool operator==(const CameraMatrices&) const = default;
};

using Camera = std::variant<LookAt, CameraMatrices>;

}  // namespace placard
