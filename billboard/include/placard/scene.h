#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "placard/asset.h"
#include "placard/camera.h"

namespace placard {

/// The most instances in one scene.
inline constexpr std::size_t kMaxInstances = 100'000'000;

enum class Facing {
  kScreen,      ///< Parallel to the view plane; rolls with the camera.
  kWorld,       ///< Parallel to the view plane; stays upright.
  kViewpoint,   ///< Turns to the camera's position.
  kAxial,       ///< Turns about the axis towards the camera's position.
  kAxialPlane,  ///< Turns about the axis towards the view plane.
  kFixed,       ///< Does not turn.
};

enum class Units { kWorld, kPixels };
enum class Geometry { kCutout, kQuad };

struct Instance {
  static constexpr int kImageByView = -1;

  Vec3 position{};
  float yaw = 0;  ///< In degrees, counter-clockwise.
  float roll = 0;
  float scale_x = 1;
  float scale_y = 1;
  int image = kImageByView;
  Color tint{255, 255, 255, 255};

  bool operator==(const Instance&) const = default;
};

struct Layer {
  std::shared_ptr<const Asset> asset{};
  std::vector<Instance> instances{};
  Facing facing = Facing::kAxial;
  Vec3 axis{0, 1, 0};
  Units units = Units::kWorld;
  Geometry geometry = Geometry::kCutout;
  Filter filter = Filter::kTrilinear;
  std::optional<double> lod{};  ///< Fixes the mip level.
  double lod_bias = 0;
  AlphaMode alpha = AlphaMode::kTest;
  std::optional<double> cutoff{};  ///< By default, the asset's.
};

struct Scene {
  int width = 0;
  int height = 0;
  Color background{};
  std::vector<Camera> cameras{};  ///< One for each frame.
  std::vector<Layer> layers{};
};

}  // namespace placard
