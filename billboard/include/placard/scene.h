#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "placard/asset.h"
#include "placard/camera.h"
#include "placard/mesh.h"

namespace placard {

/// The most instances in one scene.
inline constexpr std::size_t kMaxInstances = 100'000'000;

/// The most samples along one side of a pixel.
inline constexpr int kMaxSupersample = 4;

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

/// Billboards of an asset, copies of a mesh or, with both, the mesh when near and the billboard when far.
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
  bool cross_fade = false;         ///< Mixes the two nearest views.
  bool lit = true;                 ///< Whether the scene's light applies.
  bool fogged = true;
  std::shared_ptr<const TriangleMesh> mesh{};
  /// With a mesh and an asset, the distance from the eye within which the mesh is drawn. By default, where
  /// the billboard would be magnified.
  std::optional<double> mesh_within{};
  /// The point (u, v) of the billboard that lies at an instance's position, in place of the asset's `bottom`.
  std::optional<std::array<double, 2>> anchor{};
  bool on_top = false;               ///< Drawn over all the layers that are not, whatever their depth.
  bool anchors_at_pivots = false;    ///< In place of `anchor`, each image's own pivot lies at the position.
  bool tests_blended_parts = false;  ///< Whether AlphaMode::kTest also holds for a mesh's parts that blend.
  std::string name{};  ///< What messages call it. By default, it goes by its place in the scene.
  /// For instances from a table, the row that each came from. It is empty where instance k is row k.
  std::vector<std::int32_t> rows{};
  /// Moves each billboard's corner to the nearest pixel corner. It needs Units::kPixels. A scene file turns
  /// it on by default under a map camera that does not move.
  bool snap = false;
};

struct Light {
  Vec3 from{0, 1, 0};  ///< The direction towards it.
  Color color{255, 255, 255, 255};
  double intensity = 1;  ///< Multiplies the colour.
  Color ambient{64, 64, 64, 255};
};

/// It grows evenly from one view depth to another, up to its colour's alpha.
struct Fog {
  Color color{255, 255, 255, 255};
  double start = 0;
  double end = 1;
};

struct Scene {
  int width = 0;
  int height = 0;
  Color background{};
  std::vector<Camera> cameras{};  ///< One for each frame.
  std::vector<Layer> layers{};
  std::optional<Light> light{};
  std::optional<Fog> fog{};
  bool srgb = false;    ///< Colours are sRGB, and are filtered, lit and blended as light.
  int supersample = 1;  ///< Samples along each side of a pixel.
  std::shared_ptr<const Image>
      background_image{};  ///< A picture of the frame's size, in place of `background`.
  /// Renderers use no more threads than this. `load_scene` sets it to keep within a memory budget.
  /// Markers draw fastest where it is at least five times the threads used, which leaves room for a cache.
  std::optional<int> max_threads{};
};

/// For each instance number, as in `Winners::ids`, the row of its table, counting from 0. An instance that
/// came from no table gives its place in its layer.
std::vector<std::int32_t> table_rows(const Scene& scene);

}  // namespace placard
