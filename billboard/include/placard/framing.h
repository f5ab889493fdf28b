#pragma once

#include <optional>
#include <span>
#include <vector>

#include "placard/scene.h"

// Cameras made from a scene's data, or for a film. Each is the same on every machine.

namespace placard {

inline constexpr std::size_t kMaxFrames = 1'000'000;

struct Fit {
  Vec3 from{0, 1, 2};  ///< The direction towards the camera.
  double fov_y = 50;
  bool orthographic = false;
  double margin = 0.02;     ///< Left clear at each edge, as a share of the frame.
  bool all_around = false;  ///< Whether the fit must hold through an orbit.
};

/// As near as it can be while all the scene's instances are in the frame. Unless it is to orbit, opposite
/// margins are equal.
LookAt fit_camera(const Scene& scene, const Fit& fit = {});

/// In world units, where east is +X and north is -Z.
struct MapBounds {
  double west = 0;
  double south = 0;
  double east = 0;
  double north = 0;
};

/// What a map's camera needs to know of a scene. Finding it takes a pass over every instance.
struct MapExtent {
  double west = 0;
  double east = 0;
  double top = 0;  ///< The height that nothing rises above.
};

MapExtent map_extent(const Scene& scene);

/// Looks straight down with north up, and just holds the bounds. For many cameras, find the extent once.
LookAt map_camera(const Scene& scene, const MapBounds& bounds, const std::optional<MapExtent>& extent = {});

struct MapPoint {
  double east = 0;
  double north = 0;
  double stretch = 1;  ///< The projection's metres to one on the ground.
};

/// From degrees to the metres of EPSG:3857.
MapPoint web_mercator(double longitude, double latitude);

/// Turns the eye about the upright line through the target, counter-clockwise from above. The last frame is
/// one step short of `degrees`, so that a whole turn loops.
std::vector<Camera> orbit(const LookAt& start, std::size_t frames, double degrees = 360);

/// A smooth path from the first key to the last, with equal time between keys.
std::vector<Camera> camera_path(std::span<const LookAt> keys, std::size_t frames);

}  // namespace placard
